/** A database's version is the number of these that it has had. One that has been released never changes. */
export const migrations: ReadonlyArray<string> = [
  `
  CREATE TABLE workspaces (digest TEXT PRIMARY KEY, stored BIGINT NOT NULL, files TEXT NOT NULL);

  -- n is the order in which processes get their turn at a conversation.
  -- A request that names no conversation starts one with its own id.
  CREATE TABLE requests (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL,
    created BIGINT NOT NULL,
    origin TEXT NOT NULL,
    owner TEXT NOT NULL,
    workspace TEXT NOT NULL,
    idempotency_key TEXT,
    result TEXT,
    submission TEXT NOT NULL
  );
  CREATE INDEX requests_unfinished ON requests (conversation) WHERE result IS NULL;
  CREATE INDEX requests_named ON requests (conversation) WHERE conversation <> id;
  CREATE UNIQUE INDEX requests_keyed ON requests (idempotency_key) WHERE idempotency_key IS NOT NULL;

  -- Left for the process that runs the request.
  CREATE TABLE cancellations (request TEXT PRIMARY KEY);

  -- A step holds what a model or a tool said. Events hold no text, and those of one commit share a row, as JSON Lines
  -- under the seq of the last. Both are in one table because a commit costs by the pages that it touches.
  CREATE TABLE entries (
    request TEXT NOT NULL, seq INTEGER NOT NULL, step TEXT NOT NULL, kind TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (request, seq)
  );
  CREATE VIEW steps AS SELECT * FROM entries WHERE kind <> 'events';
  CREATE VIEW events AS SELECT request, seq, value AS lines FROM entries WHERE kind = 'events';

  -- start counts the estimated tokens of the servant's earlier exchanges.
  CREATE TABLE exchanges (
    conversation TEXT NOT NULL, agent TEXT NOT NULL, start BIGINT NOT NULL, tokens INTEGER NOT NULL,
    request TEXT NOT NULL, seq INTEGER NOT NULL, sender TEXT NOT NULL, message TEXT NOT NULL, reply TEXT NOT NULL,
    PRIMARY KEY (conversation, agent, start)
  ) WITHOUT ROWID;

  -- A fork exists before it has had a request.
  CREATE TABLE forks (conversation TEXT PRIMARY KEY);

  CREATE TABLE blackboard (
    conversation TEXT NOT NULL, name TEXT NOT NULL, agent TEXT NOT NULL, content TEXT NOT NULL,
    PRIMARY KEY (conversation, name)
  );

  -- What people have allowed, and what awaits them. asked is the call as it was first made.
  CREATE TABLE approvals (
    digest TEXT PRIMARY KEY, status TEXT NOT NULL, time BIGINT NOT NULL, request TEXT NOT NULL, asked TEXT NOT NULL
  );

  -- The approvals that attended requests are waiting for.
  CREATE TABLE questions (
    id TEXT PRIMARY KEY, request TEXT NOT NULL, time BIGINT NOT NULL, asked TEXT NOT NULL, answer TEXT
  );

  -- owner is set while a run is under way. fired and outcome are the latest run's.
  CREATE TABLE schedules (
    id TEXT PRIMARY KEY, rule TEXT NOT NULL, due BIGINT NOT NULL, fired BIGINT, owner TEXT, outcome TEXT
  );

  CREATE TABLE daily_spend (
    day TEXT NOT NULL, owner TEXT NOT NULL, tokens DOUBLE PRECISION NOT NULL, version BIGINT NOT NULL,
    PRIMARY KEY (day, owner)
  );
  `,
]
