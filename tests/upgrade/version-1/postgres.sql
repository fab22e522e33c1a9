SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA village;
CREATE FUNCTION village.hold_epoch(held text, expected bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM FROM epochs WHERE conversation = held AND epoch = expected FOR SHARE;
    IF NOT FOUND THEN RAISE 'another daemon has taken the conversation'; END IF;
    RETURN TRUE;
  END $$;
CREATE FUNCTION village.join_line() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('village conversation'), hashtext(NEW.conversation));
    -- A command that takes requests over deposes the daemon that had them.
    IF TG_OP = 'UPDATE' THEN DELETE FROM epochs WHERE conversation = NEW.conversation; END IF;
    NEW.n = nextval('requests_n_seq');
    RETURN NEW;
  END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE village.approvals (
    digest text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    "time" bigint NOT NULL,
    request text NOT NULL COLLATE pg_catalog."C",
    asked text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.blackboard (
    conversation text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.cancellations (
    request text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.cluster_locks (
    shard_id character varying(50) NOT NULL,
    address character varying(255) NOT NULL,
    acquired_at timestamp without time zone NOT NULL
);
CREATE TABLE village.cluster_messages (
    id bigint NOT NULL,
    rowid bigint NOT NULL,
    message_id character varying(255),
    shard_id character varying(50) NOT NULL,
    entity_type character varying(150) NOT NULL,
    entity_id character varying(255) NOT NULL,
    kind integer NOT NULL,
    tag character varying(50),
    payload text,
    headers text,
    trace_id character varying(32),
    span_id character varying(16),
    sampled boolean,
    processed boolean DEFAULT false NOT NULL,
    request_id bigint NOT NULL,
    reply_id bigint,
    last_reply_id bigint,
    last_read timestamp without time zone,
    deliver_at bigint
);
CREATE SEQUENCE village.cluster_messages_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE village.cluster_messages_rowid_seq OWNED BY village.cluster_messages.rowid;
CREATE TABLE village.cluster_migrations (
    migration_id integer NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    name text NOT NULL
);
CREATE TABLE village.cluster_replies (
    id bigint NOT NULL,
    rowid bigint NOT NULL,
    kind integer,
    request_id bigint NOT NULL,
    payload text NOT NULL,
    sequence integer,
    acked boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE village.cluster_replies_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE village.cluster_replies_rowid_seq OWNED BY village.cluster_replies.rowid;
CREATE TABLE village.cluster_runner_migrations (
    migration_id integer NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    name text NOT NULL
);
CREATE TABLE village.cluster_runners (
    machine_id integer NOT NULL,
    address character varying(255) NOT NULL,
    runner text NOT NULL,
    healthy boolean DEFAULT true NOT NULL,
    last_heartbeat timestamp without time zone DEFAULT now() NOT NULL
);
CREATE SEQUENCE village.cluster_runners_machine_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE village.cluster_runners_machine_id_seq OWNED BY village.cluster_runners.machine_id;
CREATE TABLE village.daily_spend (
    day text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    tokens double precision NOT NULL,
    version bigint NOT NULL
);
CREATE TABLE village.entries (
    request text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.epochs (
    conversation text NOT NULL,
    epoch bigint NOT NULL
);
CREATE VIEW village.events AS
 SELECT entries.request,
    entries.seq,
    entries.value AS lines
   FROM village.entries
  WHERE (entries.kind = 'events'::text);
CREATE TABLE village.exchanges (
    conversation text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    start bigint NOT NULL,
    tokens bigint NOT NULL,
    request text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    message text NOT NULL COLLATE pg_catalog."C",
    reply text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.forks (
    conversation text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE village.format (
    version integer NOT NULL
);
CREATE SEQUENCE village.next_epoch
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE village.questions (
    id text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C",
    "time" bigint NOT NULL,
    asked text NOT NULL COLLATE pg_catalog."C",
    answer text COLLATE pg_catalog."C"
);
CREATE TABLE village.requests (
    n bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    conversation text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    workspace text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    result text COLLATE pg_catalog."C",
    submission text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE village.requests ALTER COLUMN n ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME village.requests_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE village.schedules (
    id text NOT NULL COLLATE pg_catalog."C",
    rule text NOT NULL COLLATE pg_catalog."C",
    due bigint NOT NULL,
    fired bigint,
    owner text COLLATE pg_catalog."C",
    outcome text COLLATE pg_catalog."C"
);
CREATE VIEW village.steps AS
 SELECT entries.request,
    entries.seq,
    entries.step,
    entries.kind,
    entries.value
   FROM village.entries
  WHERE (entries.kind <> 'events'::text);
CREATE TABLE village.workspaces (
    digest text NOT NULL COLLATE pg_catalog."C",
    stored bigint NOT NULL,
    files text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY village.cluster_messages ALTER COLUMN rowid SET DEFAULT nextval('village.cluster_messages_rowid_seq'::regclass);
ALTER TABLE ONLY village.cluster_replies ALTER COLUMN rowid SET DEFAULT nextval('village.cluster_replies_rowid_seq'::regclass);
ALTER TABLE ONLY village.cluster_runners ALTER COLUMN machine_id SET DEFAULT nextval('village.cluster_runners_machine_id_seq'::regclass);
COPY village.approvals (digest, status, "time", request, asked) FROM stdin;
07200eaa2261457b666f5ae89b670f67911c2839fb115b891d0de1d2002d8600	pending	1798885910001	0myea83ib0066e002f	{"agent":"luna","kind":"command","subject":["echo","pending"]}
bcaa25ab097d6a9ae3825b83c518ee300284bd162d2ebeafdb207b66543786a0	once	1798885910067	0myea83kn0076e002f	{"agent":"luna","kind":"command","subject":["echo","once"]}
8d255104ff90a1abc34a35c04e7aefc116bcac818805e871dd9246778ffabf29	always	1798885910151	0myea83mo0086e002f	{"agent":"luna","kind":"command","subject":["echo","always"]}
2ced90fd1fdcb4a47f51eefdcc67a07a395faaae0152e81c6011c9481ece0349	always	1798885910218	0myea83ot0096e002f	{"agent":"luna","kind":"command","subject":["sh","-c","echo begun >> effects; sleep 3"]}
\.
COPY village.blackboard (conversation, name, agent, content) FROM stdin;
room	plan	luna	Go north
fork	plan	luna	Go north
\.
COPY village.cancellations (request) FROM stdin;
\.
COPY village.cluster_locks (shard_id, address, acquired_at) FROM stdin;
\.
COPY village.cluster_messages (id, rowid, message_id, shard_id, entity_type, entity_id, kind, tag, payload, headers, trace_id, span_id, sampled, processed, request_id, reply_id, last_reply_id, last_read, deliver_at) FROM stdin;
265064532513132544	1	\N	default:57	Conversation	1f1c5b2fad778434024f153798634692	0	Run	{"request":"0myea82xk0016e002f","conversation":"room","relayed":"nothing"}	{}	e21ff69f5b08f21bf4e0f89b87190251	f521190dfc00db1c	t	t	265064532513132544	\N	265064533200998400	2027-01-02 10:31:49.219047	\N
265064533263912960	2	\N	default:57	Conversation	1f1c5b2fad778434024f153798634692	0	Run	{"request":"0myea832k0026e002f","conversation":"room","relayed":"nothing"}	{}	9e62912e10014ee4c66c6c900dd819b7	bb2ec8e12ee05b30	t	t	265064533263912960	\N	265064533582680064	2027-01-02 10:31:49.396246	\N
265064533641400320	3	\N	default:57	Conversation	1f1c5b2fad778434024f153798634692	0	Run	{"request":"0myea83530036e002f","conversation":"room","relayed":"nothing"}	{}	97d854048176a670e00555edbd3cb7b8	bca4bbc32075fe43	t	t	265064533641400320	\N	265064533985333248	2027-01-02 10:31:49.486141	\N
265064534895497216	4	\N	default:57	Conversation	1f1c5b2fad778434024f153798634692	0	Run	{"request":"0myea83db0046e002f","conversation":"room","relayed":"nothing"}	{}	78e589c8e7a86d7ebd0658444dc6462e	3ef2859c235c9ea0	t	t	265064534895497216	\N	265064535356870656	2027-01-02 10:31:49.782544	\N
265064535365259264	5	\N	default:33	Conversation	ef842f9b8bb7dda0dcb98aedd69775cb	0	Run	{"request":"0myea83gj0056e002f","conversation":"0myea83gj0056e002f","relayed":"nothing"}	{}	ea6e79ef7566bf78654ccdf4b1da7b43	9a16a29d0a196043	t	t	265064535365259264	\N	265064535608528896	2027-01-02 10:31:49.900675	\N
265064535633694720	6	\N	default:95	Conversation	9d1fdee09841408ec1d47cdc25684fc1	0	Run	{"request":"0myea83ib0066e002f","conversation":"0myea83ib0066e002f","relayed":"nothing"}	{}	8cbf0239217be74fdf0726e52bb821ab	30c275880aeae423	t	t	265064535633694720	\N	265064535965044736	2027-01-02 10:31:49.962311	\N
265064535986016256	7	\N	default:30	Conversation	4517a8f224f3f889317a057e9e8fd599	0	Run	{"request":"0myea83kn0076e002f","conversation":"0myea83kn0076e002f","relayed":"nothing"}	{}	130d8a5293f44914ea2220d5d61add5f	812d3b7aa7529de0	t	t	265064535986016256	\N	265064536262840320	2027-01-02 10:31:50.042002	\N
265064536292200448	8	\N	default:86	Conversation	f8e1e96b28de377d81cd6e2907617788	0	Run	{"request":"0myea83mo0086e002f","conversation":"0myea83mo0086e002f","relayed":"nothing"}	{}	f0790dacf0fe8b4f34097869ca01a41d	86a60cf16854b249	t	t	265064536292200448	\N	265064536594190336	2027-01-02 10:31:50.119567	\N
265064536615161856	9	\N	default:35	Conversation	383edc272a21b40b923602693f04d65a	0	Run	{"request":"0myea83ot0096e002f","conversation":"0myea83ot0096e002f","relayed":"nothing"}	{}	ecf77a0451afa3aae2e86cbf7ee25bc1	9b50937cba4f44bf	t	t	265064536615161856	\N	265064536787128320	2027-01-02 10:31:50.195484	\N
265064536900374528	10	\N	default:31	Conversation	ceb8d6c5f95e1ab4aa91324eb51902e6	0	Run	{"request":"0myea83qp00a6e002f","conversation":"0myea83qp00a6e002f","relayed":"nothing"}	{}	4dc6d4d9f804f01f80b76e6af757c71f	fdd7f1146760d6db	t	f	265064536900374528	\N	\N	2027-01-02 10:31:50.264209	\N
265064537110089728	11	\N	default:68	Conversation	06b97e2f9cb1a2003513bfa6b8dc9ad7	0	Run	{"request":"0myea83s300b6e002f","conversation":"0myea83s300b6e002f","relayed":"nothing"}	{}	084815250027b6de8be7df0734c1ab7e	caf5d8ebb9402c8e	t	f	265064537110089728	\N	\N	2027-01-02 10:31:50.311808	\N
265064537227530240	12	\N	default:5	Conversation	fccadf3224b1192519502ddf71660e6c	0	Run	{"request":"0myea83sw00c6e002f","conversation":"0myea83sw00c6e002f","relayed":"nothing"}	{}	d3387f416daf0a0fd40712d5fd673c89	cbec69c51e156651	t	f	265064537227530240	\N	\N	2027-01-02 10:31:50.339395	\N
265064537370136576	13	\N	default:22	Conversation	48f0f33646badbab9fa1d24b1433de2a	0	Run	{"request":"0myea83tt00d6e002f","conversation":"0myea83tt00d6e002f","relayed":"nothing"}	{}	5b02691d0380b08d07a606be5c5d92b0	f35de7514933b1cc	t	f	265064537370136576	\N	\N	2027-01-02 10:31:50.375891	\N
265064537579851776	14	\N	default:61	Conversation	0f2d25b2fbe246f58504d2e79f2c9fa9	0	Run	{"request":"0myea83v700e6e002f","conversation":"0myea83v700e6e002f","relayed":"nothing"}	{}	2d1dbfb0a1b7051d039d751e97ba806b	0533d722f1caeec6	t	f	265064537579851776	\N	\N	2027-01-02 10:31:50.421867	\N
\.
COPY village.cluster_migrations (migration_id, created_at, name) FROM stdin;
1	2027-01-02 10:31:49.130026+00	create_tables
2	2027-01-02 10:31:49.130026+00	entity_type_size
3	2027-01-02 10:31:49.130026+00	pg_messages_rowid_index
4	2027-01-02 10:31:49.130026+00	mssql_lookup_indexes
5	2027-01-02 10:31:49.130026+00	retention_index
6	2027-01-02 10:31:49.130026+00	address_index
\.
COPY village.cluster_replies (id, rowid, kind, request_id, payload, sequence, acked) FROM stdin;
265064533200998400	1	0	265064532513132544	{"_tag":"Success","value":null}	\N	f
265064533582680064	2	0	265064533263912960	{"_tag":"Success","value":null}	\N	f
265064533985333248	3	0	265064533641400320	{"_tag":"Success","value":null}	\N	f
265064535356870656	4	0	265064534895497216	{"_tag":"Success","value":null}	\N	f
265064535608528896	5	0	265064535365259264	{"_tag":"Success","value":null}	\N	f
265064535965044736	6	0	265064535633694720	{"_tag":"Success","value":null}	\N	f
265064536262840320	7	0	265064535986016256	{"_tag":"Success","value":null}	\N	f
265064536594190336	8	0	265064536292200448	{"_tag":"Success","value":null}	\N	f
265064536787128320	9	0	265064536615161856	{"_tag":"Success","value":null}	\N	f
\.
COPY village.cluster_runner_migrations (migration_id, created_at, name) FROM stdin;
1	2027-01-02 10:31:49.130701+00	create_tables
\.
COPY village.daily_spend (day, owner, tokens, version) FROM stdin;
2027-01-02	25393c6a7384	69805	86
2027-01-02	514572504fad	70	3
\.
COPY village.entries (request, seq, step, kind, value) FROM stdin;
0myea82xk0016e002f	1		events	{"event":"request start","to":"luna","chars":508,"time":1798885909236,"request":"0myea82xk0016e002f","step":"0","seq":1}\n
0myea82xk0016e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"routed $text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","via":"ask","answers":"user"},"place":1}
0myea82xk0016e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":508,"time":1798885909243,"request":"0myea82xk0016e002f","step":"0","seq":3}\n
0myea82xk0016e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":10,"time":1798885909268,"request":"0myea82xk0016e002f","step":"0.1","seq":4}\n
0myea82xk0016e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"judge_desk","arguments":"{\\"message\\":\\"$text:村\\\\u0000🏡\\\\n[From Ix]\\\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea82xk0016e002f	7	0.1.0	decision	{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.85,0.05,0.05,0.05],"type":"choice","value":"billing","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}
0myea82xk0016e002f	8	0.1.0	route	{"caller":"luna","judge":"desk","rule":2,"outcome":"routed","to":["ix"],"verdict":"[Judgment: Desk → topic=billing(0.85) angry=0.10]"}
0myea82xk0016e002f	10	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \\n\\n[Judgment: Desk → topic=billing(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}
0myea82xk0016e002f	11		events	{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":2,"time":1798885909275,"request":"0myea82xk0016e002f","step":"0.1.0","seq":6}\n{"event":"judge","caller":"luna","judge":"desk","rule":2,"outcome":"routed","answers":"topic:billing/0.85/0.80,angry:0.10","to":["ix"],"input_tokens":400,"output_tokens":40,"time":1798885909276,"request":"0myea82xk0016e002f","step":"0.1.0","seq":9}\n{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":552,"time":1798885909276,"request":"0myea82xk0016e002f","step":"0.1.0.0","seq":11}\n
0myea82xk0016e002f	12		events	{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885909294,"request":"0myea82xk0016e002f","step":"0.1.0.0.1","seq":12}\n
0myea82xk0016e002f	13	0.1.0.0.1	reply	{"message":{"role":"assistant","text":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea82xk0016e002f	14	0.1.0.0	end	{"status":"answered","from":"ix","text":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}
0myea82xk0016e002f	17	0.1.0	result	{"ok":true,"text":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}
0myea82xk0016e002f	18		events	{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":511,"time":1798885909301,"request":"0myea82xk0016e002f","step":"0.1.0.0","seq":15}\n{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885909301,"request":"0myea82xk0016e002f","step":"0.1.0.0","seq":16}\n{"event":"tool","agent":"luna","round":1,"name":"judge_desk","ok":true,"args_chars":522,"body_chars":511,"time":1798885909301,"request":"0myea82xk0016e002f","step":"0.1.0","seq":18}\n
0myea82xk0016e002f	19		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":6,"time":1798885909316,"request":"0myea82xk0016e002f","step":"0.2","seq":19}\n
0myea82xk0016e002f	20	0.2	reply	{"message":{"role":"assistant","text":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea82xk0016e002f	21	0	end	{"status":"answered","from":"luna","text":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. "}
0myea82xk0016e002f	23		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":511,"time":1798885909318,"request":"0myea82xk0016e002f","step":"0","seq":22}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885909318,"request":"0myea82xk0016e002f","step":"0","seq":23}\n
0myea82xk0016e002f	24	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[]}
0myea82xk0016e002f	25		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885909340,"request":"0myea82xk0016e002f","step":"1.0","seq":25}\n
0myea832k0026e002f	1		events	{"event":"request start","to":"luna","chars":5,"time":1798885909412,"request":"0myea832k0026e002f","step":"0","seq":1}\n
0myea832k0026e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"noted","via":"ask","answers":"user"},"place":1}
0myea832k0026e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":5,"time":1798885909414,"request":"0myea832k0026e002f","step":"0","seq":3}\n
0myea832k0026e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_4_0","name":"blackboard","arguments":"{\\"op\\":\\"write\\",\\"name\\":\\"plan\\",\\"content\\":\\"Go north\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea832k0026e002f	8		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885909439,"request":"0myea832k0026e002f","step":"0.2","seq":8}\n
0myea832k0026e002f	9	0.2	reply	{"message":{"role":"assistant","text":"Wrote plan.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea832k0026e002f	10	0	end	{"status":"answered","from":"luna","text":"Wrote plan."}
0myea832k0026e002f	12		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":11,"time":1798885909443,"request":"0myea832k0026e002f","step":"0","seq":11}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885909443,"request":"0myea832k0026e002f","step":"0","seq":12}\n
0myea832k0026e002f	13	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[]}
0myea832k0026e002f	14		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885909446,"request":"0myea832k0026e002f","step":"1.0","seq":14}\n
0myea83530036e002f	1		events	{"event":"request start","to":"luna","chars":11,"time":1798885909496,"request":"0myea83530036e002f","step":"0","seq":1}\n
0myea83530036e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"transferred","via":"ask","answers":"user"},"place":1}
0myea83530036e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":11,"time":1798885909500,"request":"0myea83530036e002f","step":"0","seq":3}\n
0myea83530036e002f	13		events	{"event":"model","agent":"zari","model":"zari","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":4,"time":1798885909539,"request":"0myea83530036e002f","step":"0.1.0.0.1","seq":13}\n
0myea83530036e002f	14	0.1.0.0.1	reply	{"message":{"role":"assistant","text":"zari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83530036e002f	15	0.1.0.0	end	{"status":"answered","from":"zari","text":"zari answers"}
0myea83530036e002f	17		events	{"event":"reply","agent":"zari","to":"user","hop":1,"chars":12,"time":1798885909543,"request":"0myea83530036e002f","step":"0.1.0.0","seq":16}\n{"event":"turn","agent":"zari","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885909543,"request":"0myea83530036e002f","step":"0.1.0.0","seq":17}\n
0myea83530036e002f	18	1.0	review	{"status":"evaluating","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[]}
0myea83530036e002f	19		events	{"event":"review","agent":"zari","status":"evaluating","findings":[],"time":1798885909548,"request":"0myea83530036e002f","step":"1.0","seq":19}\n
0myea83db0046e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885909815,"request":"0myea83db0046e002f","step":"0.1","seq":4}\n
0myea83db0046e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_8_0","name":"judge_desk","arguments":"{\\"message\\":\\"fanned\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83db0046e002f	7	0.1.0	decision	{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.05,0.05,0.85,0.05],"type":"choice","value":"both","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}
0myea83db0046e002f	8	0.1.0	route	{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}
0myea83db0046e002f	10	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"fanned\\n\\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}
0myea83db0046e002f	12	0.1.0.1	admitted	{"delivery":{"step":"0.1.0.1","from":"luna","to":"zari","body":"fanned\\n\\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":3}
0myea83ib0066e002f	10		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910013,"request":"0myea83ib0066e002f","step":"0.2","seq":10}\n
0myea83ot0096e002f	1		events	{"event":"request start","to":"luna","chars":6,"time":1798885910203,"request":"0myea83ot0096e002f","step":"0","seq":1}\n
0myea82xk0016e002f	27	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea82xk0016e002f	28	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea82xk0016e002f	30		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":6,"time":1798885909361,"request":"0myea82xk0016e002f","step":"1.0.0","seq":26}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885909361,"request":"0myea82xk0016e002f","step":"1","seq":29}\n{"event":"request end","status":"answered","elapsed_ms":153,"time":1798885909361,"request":"0myea82xk0016e002f","step":"0","seq":30}\n
0myea832k0026e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885909423,"request":"0myea832k0026e002f","step":"0.1","seq":4}\n
0myea832k0026e002f	6	0.1.0	result	{"ok":true,"text":"Wrote plan."}
0myea832k0026e002f	7		events	{"event":"tool","agent":"luna","round":1,"name":"blackboard","ok":true,"args_chars":49,"body_chars":11,"time":1798885909430,"request":"0myea832k0026e002f","step":"0.1.0","seq":7}\n
0myea832k0026e002f	16	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea832k0026e002f	17	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea832k0026e002f	19		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":2,"time":1798885909455,"request":"0myea832k0026e002f","step":"1.0.0","seq":15}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885909455,"request":"0myea832k0026e002f","step":"1","seq":18}\n{"event":"request end","status":"answered","elapsed_ms":67,"time":1798885909455,"request":"0myea832k0026e002f","step":"0","seq":19}\n
0myea83530036e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885909513,"request":"0myea83530036e002f","step":"0.1","seq":4}\n
0myea83530036e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_6_0","name":"transfer_to_zari","arguments":"{\\"message\\":\\"transferred\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83530036e002f	6	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred","hop":1,"via":"transfer","answers":"user"},"place":2}
0myea83530036e002f	7	0.1.0	result	{"ok":true,"text":"Transferred to Zari."}
0myea83530036e002f	9	0	end	{"status":"transferred","next":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred","hop":1,"via":"transfer","answers":"user"}}
0myea83530036e002f	12		events	{"event":"tool","agent":"luna","round":1,"name":"transfer_to_zari","ok":true,"args_chars":25,"body_chars":20,"time":1798885909525,"request":"0myea83530036e002f","step":"0.1.0","seq":8}\n{"event":"handoff","agent":"luna","to":"zari","hop":1,"time":1798885909525,"request":"0myea83530036e002f","step":"0","seq":10}\n{"event":"turn","agent":"luna","rounds":1,"stop":"transfer","prompt":50,"cached":0,"total":55,"time":1798885909525,"request":"0myea83530036e002f","step":"0","seq":11}\n{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":11,"time":1798885909525,"request":"0myea83530036e002f","step":"0.1.0.0","seq":12}\n
0myea83530036e002f	21	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83530036e002f	22	1	review	{"status":"finished","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83530036e002f	24		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885909553,"request":"0myea83530036e002f","step":"1.0.0","seq":20}\n{"event":"review","agent":"zari","status":"finished","reason":"no_findings","findings":[],"time":1798885909553,"request":"0myea83530036e002f","step":"1","seq":23}\n{"event":"request end","status":"answered","elapsed_ms":74,"time":1798885909553,"request":"0myea83530036e002f","step":"0","seq":24}\n
0myea83db0046e002f	1		events	{"event":"request start","to":"luna","chars":6,"time":1798885909797,"request":"0myea83db0046e002f","step":"0","seq":1}\n
0myea83db0046e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"fanned","via":"ask","answers":"user"},"place":1}
0myea83db0046e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885909801,"request":"0myea83db0046e002f","step":"0","seq":3}\n
0myea83db0046e002f	14		events	{"event":"model","agent":"zari","model":"zari","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885909839,"request":"0myea83db0046e002f","step":"0.1.0.1.1","seq":14}\n
0myea83db0046e002f	15		events	{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885909839,"request":"0myea83db0046e002f","step":"0.1.0.0.1","seq":15}\n
0myea83db0046e002f	16	0.1.0.1.1	reply	{"message":{"role":"assistant","text":"zari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83db0046e002f	17	0.1.0.1	end	{"status":"answered","from":"zari","text":"zari answers"}
0myea83db0046e002f	20	0.1.0.0.1	reply	{"message":{"role":"assistant","text":"ix answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83db0046e002f	21	0.1.0.0	end	{"status":"answered","from":"ix","text":"ix answers"}
0myea83db0046e002f	25	0.1.0	result	{"ok":true,"text":"## ix (Ix)\\nix answers\\n\\n## zari (Zari)\\nzari answers"}
0myea83db0046e002f	26		events	{"event":"reply","agent":"zari","to":"luna","hop":1,"chars":12,"time":1798885909844,"request":"0myea83db0046e002f","step":"0.1.0.1","seq":18}\n{"event":"turn","agent":"zari","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885909844,"request":"0myea83db0046e002f","step":"0.1.0.1","seq":19}\n{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":10,"time":1798885909845,"request":"0myea83db0046e002f","step":"0.1.0.0","seq":22}\n{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885909845,"request":"0myea83db0046e002f","step":"0.1.0.0","seq":23}\n{"event":"judge","caller":"luna","judge":"desk","rule":4,"outcome":"fanned","answers":"topic:both/0.85/0.80,angry:0.10","to":["ix","zari"],"input_tokens":400,"output_tokens":40,"bundle_chars":50,"time":1798885909845,"request":"0myea83db0046e002f","step":"0.1.0","seq":24}\n{"event":"tool","agent":"luna","round":1,"name":"judge_desk","ok":true,"args_chars":20,"body_chars":50,"time":1798885909845,"request":"0myea83db0046e002f","step":"0.1.0","seq":26}\n
0myea83db0046e002f	35	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83db0046e002f	36	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83db0046e002f	38		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":4,"time":1798885909876,"request":"0myea83db0046e002f","step":"1.0.0","seq":34}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885909876,"request":"0myea83db0046e002f","step":"1","seq":37}\n{"event":"request end","status":"answered","elapsed_ms":101,"time":1798885909876,"request":"0myea83db0046e002f","step":"0","seq":38}\n
0myea83kn0076e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910063,"request":"0myea83kn0076e002f","step":"0.1","seq":4}\n
0myea83kn0076e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\\"command\\":\\"echo\\",\\"args\\":[\\"once\\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83db0046e002f	13		events	{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":8,"time":1798885909831,"request":"0myea83db0046e002f","step":"0.1.0","seq":6}\n{"event":"judge fanout","caller":"luna","judge":"desk","to":["ix","zari"],"time":1798885909831,"request":"0myea83db0046e002f","step":"0.1.0","seq":9}\n{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":54,"time":1798885909831,"request":"0myea83db0046e002f","step":"0.1.0.0","seq":11}\n{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":54,"time":1798885909831,"request":"0myea83db0046e002f","step":"0.1.0.1","seq":13}\n
0myea83db0046e002f	27		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":5,"time":1798885909858,"request":"0myea83db0046e002f","step":"0.2","seq":27}\n
0myea83db0046e002f	28	0.2	reply	{"message":{"role":"assistant","text":"## ix (Ix)\\nix answers\\n\\n## zari (Zari)\\nzari answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83db0046e002f	29	0	end	{"status":"answered","from":"luna","text":"## ix (Ix)\\nix answers\\n\\n## zari (Zari)\\nzari answers"}
0myea83db0046e002f	31		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":50,"time":1798885909863,"request":"0myea83db0046e002f","step":"0","seq":30}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885909863,"request":"0myea83db0046e002f","step":"0","seq":31}\n
0myea83db0046e002f	32	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[]}
0myea83db0046e002f	33		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885909871,"request":"0myea83db0046e002f","step":"1.0","seq":33}\n
0myea83gj0056e002f	1		events	{"event":"request start","to":"luna","chars":5,"time":1798885909911,"request":"0myea83gj0056e002f","step":"0","seq":1}\n
0myea83gj0056e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"keyed","via":"ask","answers":"user"},"place":1}
0myea83gj0056e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":5,"time":1798885909915,"request":"0myea83gj0056e002f","step":"0","seq":3}\n
0myea83gj0056e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885909928,"request":"0myea83gj0056e002f","step":"0.1","seq":4}\n
0myea83gj0056e002f	5	0.1	reply	{"message":{"role":"assistant","text":"luna answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83gj0056e002f	6	0	end	{"status":"answered","from":"luna","text":"luna answers"}
0myea83gj0056e002f	8		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":12,"time":1798885909931,"request":"0myea83gj0056e002f","step":"0","seq":7}\n{"event":"turn","agent":"luna","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885909931,"request":"0myea83gj0056e002f","step":"0","seq":8}\n
0myea83gj0056e002f	9	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[]}
0myea83gj0056e002f	10		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885909939,"request":"0myea83gj0056e002f","step":"1.0","seq":10}\n
0myea83gj0056e002f	12	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83gj0056e002f	13	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83gj0056e002f	15		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885909944,"request":"0myea83gj0056e002f","step":"1.0.0","seq":11}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885909944,"request":"0myea83gj0056e002f","step":"1","seq":14}\n{"event":"request end","status":"answered","elapsed_ms":53,"time":1798885909944,"request":"0myea83gj0056e002f","step":"0","seq":15}\n
0myea83ib0066e002f	1		events	{"event":"request start","to":"luna","chars":14,"time":1798885909972,"request":"0myea83ib0066e002f","step":"0","seq":1}\n
0myea83ib0066e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed pending","via":"ask","answers":"user"},"place":1}
0myea83ib0066e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":14,"time":1798885909973,"request":"0myea83ib0066e002f","step":"0","seq":3}\n
0myea83ib0066e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":5,"time":1798885909992,"request":"0myea83ib0066e002f","step":"0.1","seq":4}\n
0myea83ib0066e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\\"command\\":\\"echo\\",\\"args\\":[\\"pending\\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83ib0066e002f	6	0.1.0	approved	"pending"
0myea83ib0066e002f	8	0.1.0	result	{"ok":false,"text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`."}
0myea83ib0066e002f	9		events	{"event":"approval","agent":"luna","kind":"command","id":"07200eaa22","answer":"pending","time":1798885910003,"request":"0myea83ib0066e002f","step":"0.1.0","seq":7}\n{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":37,"body_chars":138,"time":1798885910004,"request":"0myea83ib0066e002f","step":"0.1.0","seq":9}\n
0myea83ib0066e002f	11	0.2	reply	{"message":{"role":"assistant","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83ib0066e002f	12	0	end	{"status":"answered","from":"luna","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`."}
0myea83ib0066e002f	14		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885910019,"request":"0myea83ib0066e002f","step":"0","seq":13}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885910019,"request":"0myea83ib0066e002f","step":"0","seq":14}\n
0myea83ib0066e002f	15	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[]}
0myea83ib0066e002f	16		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885910024,"request":"0myea83ib0066e002f","step":"1.0","seq":16}\n
0myea83kn0076e002f	10		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885910082,"request":"0myea83kn0076e002f","step":"0.2","seq":10}\n
0myea83kn0076e002f	11	0.2	reply	{"message":{"role":"assistant","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83kn0076e002f	12	0	end	{"status":"answered","from":"luna","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`."}
0myea83kn0076e002f	14		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885910087,"request":"0myea83kn0076e002f","step":"0","seq":13}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885910087,"request":"0myea83kn0076e002f","step":"0","seq":14}\n
0myea83kn0076e002f	15	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[]}
0myea83kn0076e002f	16		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885910096,"request":"0myea83kn0076e002f","step":"1.0","seq":16}\n
0myea83kn0076e002f	18	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83kn0076e002f	19	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83kn0076e002f	21		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885910100,"request":"0myea83kn0076e002f","step":"1.0.0","seq":17}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885910100,"request":"0myea83kn0076e002f","step":"1","seq":20}\n{"event":"request end","status":"answered","elapsed_ms":61,"time":1798885910100,"request":"0myea83kn0076e002f","step":"0","seq":21}\n
0myea83mo0086e002f	1		events	{"event":"request start","to":"luna","chars":13,"time":1798885910131,"request":"0myea83mo0086e002f","step":"0","seq":1}\n
0myea83mo0086e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed always","via":"ask","answers":"user"},"place":1}
0myea83mo0086e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":13,"time":1798885910135,"request":"0myea83mo0086e002f","step":"0","seq":3}\n
0myea83mo0086e002f	6	0.1.0	approved	"pending"
0myea83mo0086e002f	8	0.1.0	result	{"ok":false,"text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`."}
0myea83mo0086e002f	9		events	{"event":"approval","agent":"luna","kind":"command","id":"8d255104ff","answer":"pending","time":1798885910152,"request":"0myea83mo0086e002f","step":"0.1.0","seq":7}\n{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":36,"body_chars":138,"time":1798885910152,"request":"0myea83mo0086e002f","step":"0.1.0","seq":9}\n
0myea83mo0086e002f	10		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910156,"request":"0myea83mo0086e002f","step":"0.2","seq":10}\n
0myea83mo0086e002f	11	0.2	reply	{"message":{"role":"assistant","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83mo0086e002f	12	0	end	{"status":"answered","from":"luna","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`."}
0myea83mo0086e002f	14		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885910159,"request":"0myea83mo0086e002f","step":"0","seq":13}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885910159,"request":"0myea83mo0086e002f","step":"0","seq":14}\n
0myea83mo0086e002f	15	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[]}
0myea83mo0086e002f	16		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885910166,"request":"0myea83mo0086e002f","step":"1.0","seq":16}\n
0myea83ib0066e002f	18	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83ib0066e002f	19	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83ib0066e002f	21		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":0,"time":1798885910028,"request":"0myea83ib0066e002f","step":"1.0.0","seq":17}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885910029,"request":"0myea83ib0066e002f","step":"1","seq":20}\n{"event":"request end","status":"answered","elapsed_ms":74,"time":1798885910029,"request":"0myea83ib0066e002f","step":"0","seq":21}\n
0myea83kn0076e002f	1		events	{"event":"request start","to":"luna","chars":11,"time":1798885910051,"request":"0myea83kn0076e002f","step":"0","seq":1}\n
0myea83kn0076e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"echoed once","via":"ask","answers":"user"},"place":1}
0myea83kn0076e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":11,"time":1798885910053,"request":"0myea83kn0076e002f","step":"0","seq":3}\n
0myea83kn0076e002f	6	0.1.0	approved	"pending"
0myea83kn0076e002f	8	0.1.0	result	{"ok":false,"text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`."}
0myea83kn0076e002f	9		events	{"event":"approval","agent":"luna","kind":"command","id":"bcaa25ab09","answer":"pending","time":1798885910071,"request":"0myea83kn0076e002f","step":"0.1.0","seq":7}\n{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":34,"body_chars":138,"time":1798885910071,"request":"0myea83kn0076e002f","step":"0.1.0","seq":9}\n
0myea83mo0086e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885910144,"request":"0myea83mo0086e002f","step":"0.1","seq":4}\n
0myea83mo0086e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\\"command\\":\\"echo\\",\\"args\\":[\\"always\\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83mo0086e002f	18	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83mo0086e002f	19	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83mo0086e002f	21		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":2,"time":1798885910175,"request":"0myea83mo0086e002f","step":"1.0.0","seq":17}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885910175,"request":"0myea83mo0086e002f","step":"1","seq":20}\n{"event":"request end","status":"answered","elapsed_ms":63,"time":1798885910175,"request":"0myea83mo0086e002f","step":"0","seq":21}\n
0myea83ot0096e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":3,"time":1798885910216,"request":"0myea83ot0096e002f","step":"0.1","seq":4}\n
0myea83ot0096e002f	6	0.1.0	approved	"pending"
0myea83ot0096e002f	8	0.1.0	result	{"ok":false,"text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`."}
0myea83ot0096e002f	9		events	{"event":"approval","agent":"luna","kind":"command","id":"2ced90fd1f","answer":"pending","time":1798885910219,"request":"0myea83ot0096e002f","step":"0.1.0","seq":7}\n{"event":"tool","agent":"luna","round":1,"name":"run","ok":false,"args_chars":63,"body_chars":138,"time":1798885910220,"request":"0myea83ot0096e002f","step":"0.1.0","seq":9}\n
0myea83ot0096e002f	10		events	{"event":"model","agent":"luna","model":"luna","round":2,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910223,"request":"0myea83ot0096e002f","step":"0.2","seq":10}\n
0myea83ot0096e002f	18	1.0.0	decision	{"decided":true,"answers":[{"question":"request_fit","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"grounding","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1},{"question":"verification","p":1,"margin":1,"probabilities":[1,0,0,0],"type":"choice","value":"satisfied","confidence":1}],"inputTokens":400,"outputTokens":40}
0myea83tt00d6e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"transferred stall zari","via":"ask","answers":"user"},"place":1}
0myea83tt00d6e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":22,"time":1798885910385,"request":"0myea83tt00d6e002f","step":"0","seq":3}\n
0myea83v700e6e002f	1		events	{"event":"request start","to":"luna","chars":7,"time":1798885910426,"request":"0myea83v700e6e002f","step":"0","seq":1}\n
0myea83ot0096e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"effect","via":"ask","answers":"user"},"place":1}
0myea83ot0096e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885910207,"request":"0myea83ot0096e002f","step":"0","seq":3}\n
0myea83ot0096e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\\"command\\":\\"sh\\",\\"args\\":[\\"-c\\",\\"echo begun >> effects; sleep 3\\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83ot0096e002f	11	0.2	reply	{"message":{"role":"assistant","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83ot0096e002f	12	0	end	{"status":"answered","from":"luna","text":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`."}
0myea83ot0096e002f	14		events	{"event":"reply","agent":"luna","to":"user","hop":0,"chars":138,"time":1798885910225,"request":"0myea83ot0096e002f","step":"0","seq":13}\n{"event":"turn","agent":"luna","rounds":2,"stop":"reply","prompt":100,"cached":0,"total":110,"time":1798885910225,"request":"0myea83ot0096e002f","step":"0","seq":14}\n
0myea83ot0096e002f	15	1.0	review	{"status":"evaluating","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[]}
0myea83ot0096e002f	16		events	{"event":"review","agent":"luna","status":"evaluating","findings":[],"time":1798885910227,"request":"0myea83ot0096e002f","step":"1.0","seq":16}\n
0myea83qp00a6e002f	1		events	{"event":"request start","to":"luna","chars":19,"time":1798885910271,"request":"0myea83qp00a6e002f","step":"0","seq":1}\n
0myea83qp00a6e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"recalled stall luna","via":"ask","answers":"user"},"place":1}
0myea83qp00a6e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":19,"time":1798885910273,"request":"0myea83qp00a6e002f","step":"0","seq":3}\n
0myea83qp00a6e002f	6	0.1.0	result	{"ok":false,"text":"There is no note `plan`. Use op=list."}
0myea83qp00a6e002f	7		events	{"event":"tool","agent":"luna","round":1,"name":"blackboard","ok":false,"args_chars":27,"body_chars":37,"time":1798885910292,"request":"0myea83qp00a6e002f","step":"0.1.0","seq":7}\n
0myea83s300b6e002f	1		events	{"event":"request start","to":"luna","chars":18,"time":1798885910319,"request":"0myea83s300b6e002f","step":"0","seq":1}\n
0myea83s300b6e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"delegated stall ix","via":"ask","answers":"user"},"place":1}
0myea83s300b6e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":18,"time":1798885910320,"request":"0myea83s300b6e002f","step":"0","seq":3}\n
0myea83s300b6e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"ask_ix","arguments":"{\\"message\\":\\"delegated stall ix\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83s300b6e002f	6	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"delegated stall ix","hop":1,"via":"ask","answers":"sender"},"place":2}
0myea83s300b6e002f	7		events	{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":18,"time":1798885910324,"request":"0myea83s300b6e002f","step":"0.1.0.0","seq":7}\n
0myea83sw00c6e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885910352,"request":"0myea83sw00c6e002f","step":"0.1","seq":4}\n
0myea83sw00c6e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"judge_desk","arguments":"{\\"message\\":\\"fanned stall zari\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83sw00c6e002f	7	0.1.0	decision	{"decided":true,"answers":[{"question":"topic","p":0.85,"margin":0.8,"probabilities":[0.05,0.05,0.85,0.05],"type":"choice","value":"both","confidence":0.85},{"question":"angry","type":"noul","value":0.1}],"inputTokens":400,"outputTokens":40}
0myea83sw00c6e002f	8	0.1.0	route	{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}
0myea83sw00c6e002f	10	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"ix","body":"fanned stall zari\\n\\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":2}
0myea83sw00c6e002f	12	0.1.0.1	admitted	{"delivery":{"step":"0.1.0.1","from":"luna","to":"zari","body":"fanned stall zari\\n\\n[Judgment: Desk → topic=both(0.85) angry=0.10]","hop":1,"via":"judge","answers":"sender"},"place":3}
0myea83sw00c6e002f	13		events	{"event":"decision","by":"desk","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885910355,"request":"0myea83sw00c6e002f","step":"0.1.0","seq":6}\n{"event":"judge fanout","caller":"luna","judge":"desk","to":["ix","zari"],"time":1798885910356,"request":"0myea83sw00c6e002f","step":"0.1.0","seq":9}\n{"event":"turn start","agent":"ix","hop":1,"from":"luna","chars":65,"time":1798885910356,"request":"0myea83sw00c6e002f","step":"0.1.0.0","seq":11}\n{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":65,"time":1798885910356,"request":"0myea83sw00c6e002f","step":"0.1.0.1","seq":13}\n
0myea83sw00c6e002f	14		events	{"event":"model","agent":"ix","model":"ix","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885910360,"request":"0myea83sw00c6e002f","step":"0.1.0.0.1","seq":14}\n
0myea83sw00c6e002f	15	0.1.0.0.1	reply	{"message":{"role":"assistant","text":"ix answers","calls":[]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83sw00c6e002f	16	0.1.0.0	end	{"status":"answered","from":"ix","text":"ix answers"}
0myea83sw00c6e002f	18		events	{"event":"reply","agent":"ix","to":"luna","hop":1,"chars":10,"time":1798885910367,"request":"0myea83sw00c6e002f","step":"0.1.0.0","seq":17}\n{"event":"turn","agent":"ix","rounds":1,"stop":"reply","prompt":50,"cached":0,"total":55,"time":1798885910367,"request":"0myea83sw00c6e002f","step":"0.1.0.0","seq":18}\n
0myea83tt00d6e002f	1		events	{"event":"request start","to":"luna","chars":22,"time":1798885910382,"request":"0myea83tt00d6e002f","step":"0","seq":1}\n
0myea83ot0096e002f	19	1	review	{"status":"finished","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}
0myea83ot0096e002f	21		events	{"event":"decision","by":"review","ok":true,"input_tokens":400,"output_tokens":40,"cost":0.0000168,"elapsed_ms":1,"time":1798885910229,"request":"0myea83ot0096e002f","step":"1.0.0","seq":17}\n{"event":"review","agent":"luna","status":"finished","reason":"no_findings","findings":[],"time":1798885910229,"request":"0myea83ot0096e002f","step":"1","seq":20}\n{"event":"request end","status":"answered","elapsed_ms":40,"time":1798885910229,"request":"0myea83ot0096e002f","step":"0","seq":21}\n
0myea83qp00a6e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":2,"time":1798885910285,"request":"0myea83qp00a6e002f","step":"0.1","seq":4}\n
0myea83qp00a6e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"blackboard","arguments":"{\\"op\\":\\"read\\",\\"name\\":\\"plan\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83s300b6e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910322,"request":"0myea83s300b6e002f","step":"0.1","seq":4}\n
0myea83sw00c6e002f	1		events	{"event":"request start","to":"luna","chars":17,"time":1798885910348,"request":"0myea83sw00c6e002f","step":"0","seq":1}\n
0myea83sw00c6e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"fanned stall zari","via":"ask","answers":"user"},"place":1}
0myea83sw00c6e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":17,"time":1798885910349,"request":"0myea83sw00c6e002f","step":"0","seq":3}\n
0myea83tt00d6e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910388,"request":"0myea83tt00d6e002f","step":"0.1","seq":4}\n
0myea83tt00d6e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"transfer_to_zari","arguments":"{\\"message\\":\\"transferred stall zari\\"}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83tt00d6e002f	6	0.1.0.0	admitted	{"delivery":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred stall zari","hop":1,"via":"transfer","answers":"user"},"place":2}
0myea83tt00d6e002f	7	0.1.0	result	{"ok":true,"text":"Transferred to Zari."}
0myea83tt00d6e002f	9	0	end	{"status":"transferred","next":{"step":"0.1.0.0","from":"luna","to":"zari","body":"transferred stall zari","hop":1,"via":"transfer","answers":"user"}}
0myea83tt00d6e002f	12		events	{"event":"tool","agent":"luna","round":1,"name":"transfer_to_zari","ok":true,"args_chars":36,"body_chars":20,"time":1798885910390,"request":"0myea83tt00d6e002f","step":"0.1.0","seq":8}\n{"event":"handoff","agent":"luna","to":"zari","hop":1,"time":1798885910390,"request":"0myea83tt00d6e002f","step":"0","seq":10}\n{"event":"turn","agent":"luna","rounds":1,"stop":"transfer","prompt":50,"cached":0,"total":55,"time":1798885910390,"request":"0myea83tt00d6e002f","step":"0","seq":11}\n{"event":"turn start","agent":"zari","hop":1,"from":"luna","chars":22,"time":1798885910390,"request":"0myea83tt00d6e002f","step":"0.1.0.0","seq":12}\n
0myea83v700e6e002f	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":1,"time":1798885910430,"request":"0myea83v700e6e002f","step":"0.1","seq":4}\n
0myea83v700e6e002f	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"plan","arguments":"{\\"tasks\\":[{\\"to\\":\\"ix\\",\\"message\\":\\"look\\"},{\\"to\\":\\"zari\\",\\"message\\":\\"look\\"}]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea83v700e6e002f	6		events	{"event":"approval waiting","agent":"luna","kind":"plan","id":"78f95d78cd111af8","time":1798885910433,"request":"0myea83v700e6e002f","step":"0.1.0","seq":6}\n
0myea83v700e6e002f	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"planned","via":"ask","answers":"user"},"place":1}
0myea83v700e6e002f	3		events	{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":7,"time":1798885910427,"request":"0myea83v700e6e002f","step":"0","seq":3}\n
0myea840e0011c3858	2	0	admitted	{"delivery":{"step":"0","hop":0,"to":"luna","body":"effect","via":"ask","answers":"user"},"place":1}
0myea840e0011c3858	3		events	{"event":"request start","to":"luna","chars":6,"time":1798885910606,"request":"0myea840e0011c3858","step":"0","seq":1}\n{"event":"turn start","agent":"luna","hop":0,"from":"user","chars":6,"time":1798885910607,"request":"0myea840e0011c3858","step":"0","seq":3}\n
0myea840e0011c3858	4		events	{"event":"model","agent":"luna","model":"luna","round":1,"outcome":"ok","prompt":50,"cached":0,"output":5,"spend":70,"cost":0.00006,"elapsed_ms":10,"time":1798885910630,"request":"0myea840e0011c3858","step":"0.1","seq":4}\n
0myea840e0011c3858	5	0.1	reply	{"message":{"role":"assistant","text":"","calls":[{"id":"call_2_0","name":"run","arguments":"{\\"command\\":\\"sh\\",\\"args\\":[\\"-c\\",\\"echo begun >> effects; sleep 3\\"]}"}]},"cutOff":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5}}
0myea840e0011c3858	6	0.1.0	approved	"earlier"
0myea840e0011c3858	8	0.1.0	started	true
0myea840e0011c3858	7		events	{"event":"approval","agent":"luna","kind":"command","id":"2ced90fd1f","answer":"earlier","time":1798885910641,"request":"0myea840e0011c3858","step":"0.1.0","seq":7}\n
\.
COPY village.epochs (conversation, epoch) FROM stdin;
0myea83qp00a6e002f	10
0myea83s300b6e002f	11
0myea83sw00c6e002f	12
0myea83tt00d6e002f	13
0myea83v700e6e002f	14
\.
COPY village.exchanges (conversation, agent, start, tokens, request, seq, sender, message, reply) FROM stdin;
room	ix	0	385	0myea82xk0016e002f	14	luna	[Sender: Luna]\n$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \n\n[Judgment: Desk → topic=billing(0.85) angry=0.10]\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 
room	luna	0	365	0myea82xk0016e002f	21	user	routed $text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 
room	luna	365	28	0myea832k0026e002f	10	user	noted\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Wrote plan.
room	luna	393	36	0myea83530036e002f	9	user	transferred\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	(I handed this over to zari.)
room	zari	0	35	0myea83530036e002f	15	luna	[Sender: Luna]\ntransferred\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	zari answers
fork	ix	0	385	0myea82xk0016e002f	14	luna	[Sender: Luna]\n$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \n\n[Judgment: Desk → topic=billing(0.85) angry=0.10]\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 
fork	luna	0	365	0myea82xk0016e002f	21	user	routed $text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. \n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers$text:村￿0🏡\n[From Ix]\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. 
fork	luna	365	28	0myea832k0026e002f	10	user	noted\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Wrote plan.
fork	luna	393	36	0myea83530036e002f	9	user	transferred\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	(I handed this over to zari.)
fork	zari	0	35	0myea83530036e002f	15	luna	[Sender: Luna]\ntransferred\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	zari answers
room	zari	35	50	0myea83db0046e002f	17	luna	[Sender: Luna]\nfanned\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	zari answers
room	ix	385	50	0myea83db0046e002f	21	luna	[Sender: Luna]\nfanned\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers
room	luna	429	41	0myea83db0046e002f	29	user	fanned\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	## ix (Ix)\nix answers\n\n## zari (Zari)\nzari answers
0myea83gj0056e002f	luna	0	28	0myea83gj0056e002f	6	user	keyed\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	luna answers
0myea83ib0066e002f	luna	0	73	0myea83ib0066e002f	12	user	echoed pending\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.
0myea83kn0076e002f	luna	0	72	0myea83kn0076e002f	12	user	echoed once\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.
0myea83mo0086e002f	luna	0	72	0myea83mo0086e002f	12	user	echoed always\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.
0myea83ot0096e002f	luna	0	70	0myea83ot0096e002f	12	user	effect\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.
0myea83tt00d6e002f	luna	0	39	0myea83tt00d6e002f	9	user	transferred stall zari\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	(I handed this over to zari.)
0myea83sw00c6e002f	ix	0	53	0myea83sw00c6e002f	16	luna	[Sender: Luna]\nfanned stall zari\n\n[Judgment: Desk → topic=both(0.85) angry=0.10]\n\n[Time: Sat Jan 02 2027 10:31 UTC+00:00]	ix answers
\.
COPY village.forks (conversation) FROM stdin;
fork
\.
COPY village.format (version) FROM stdin;
1
\.
COPY village.questions (id, request, "time", asked, answer) FROM stdin;
78f95d78cd111af8	0myea83v700e6e002f	1798885910433	{"kind":"plan","subject":["ix: look","zari: look"],"request":"0myea83v700e6e002f","agent":"luna"}	\N
\.
COPY village.requests (n, id, conversation, created, origin, owner, workspace, idempotency_key, result, submission) FROM stdin;
2	0myea82xk0016e002f	room	1798885909208	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea82xk0016e002f","conversation":"room","status":"answered","answer":"ix answers$text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","from":"luna","routes":[{"caller":"luna","judge":"desk","rule":2,"outcome":"routed","to":["ix"],"verdict":"[Judgment: Desk → topic=billing(0.85) angry=0.10]"}],"partial":false,"truncated":false,"usage":{"inputTokens":150,"cachedTokens":0,"outputTokens":15,"spend":210,"decisionTokens":880,"cost":0.0002136},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"ce1b5ea21fe713bc65fc5730a64b13a50264f641d02fb48fc9242c7d57aa5144","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"routed $text:村\\u0000🏡\\n[From Ix]\\nA long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. A long message. ","conversation":"room","to":"luna"}
4	0myea832k0026e002f	room	1798885909388	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea832k0026e002f","conversation":"room","status":"answered","answer":"Wrote plan.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"1a81fa4e02164ef3fa0da73515891d85220dd4c3ff43947fe4a51986e5942a25","calls":["call_4_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"noted","conversation":"room","to":"luna"}
6	0myea83530036e002f	room	1798885909479	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83530036e002f","conversation":"room","status":"answered","answer":"zari answers","from":"zari","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"zari","turn":"0.1.0.0","answerDigest":"4fa91cc6dfbc0443db72bc40f6297744f29f29d07da3bcc2b60887e6a1cd60e7","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"transferred","conversation":"room","to":"luna"}
8	0myea83db0046e002f	room	1798885909775	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83db0046e002f","conversation":"room","status":"answered","answer":"## ix (Ix)\\nix answers\\n\\n## zari (Zari)\\nzari answers","from":"luna","routes":[{"caller":"luna","judge":"desk","rule":4,"outcome":"fanned","to":["ix","zari"],"verdict":"[Judgment: Desk → topic=both(0.85) angry=0.10]"}],"partial":false,"truncated":false,"usage":{"inputTokens":200,"cachedTokens":0,"outputTokens":20,"spend":280,"decisionTokens":880,"cost":0.0002736},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"be4b3d9e46bc7bcf528cb10a6d8d949dc4a0568225f3d14eeeb3393ee7ea09ce","calls":["call_8_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"fanned","conversation":"room","to":"luna"}
9	0myea83gj0056e002f	0myea83gj0056e002f	1798885909891	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	key	{"request":"0myea83gj0056e002f","conversation":"0myea83gj0056e002f","status":"answered","answer":"luna answers","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":50,"cachedTokens":0,"outputTokens":5,"spend":70,"decisionTokens":440,"cost":0.0000768},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"0b0124784ed2c553df369605fe6dff2dde43410770ec359e4fef91f4fd68638e","calls":[],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"keyed","idempotencyKey":"key","to":"luna"}
10	0myea83ib0066e002f	0myea83ib0066e002f	1798885909955	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83ib0066e002f","conversation":"0myea83ib0066e002f","status":"answered","answer":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 07200eaa22`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"07755b1e06946e8e723ccb1d40329fdc018d6249ced07a26f38a62c1dae881f5","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"echoed pending","to":"luna"}
11	0myea83kn0076e002f	0myea83kn0076e002f	1798885910039	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83kn0076e002f","conversation":"0myea83kn0076e002f","status":"answered","answer":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow bcaa25ab09`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"d96ad84a51e52f99675beee908231b904997b19102f3e6da18f01bd6a6dcc368","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"echoed once","to":"luna"}
12	0myea83mo0086e002f	0myea83mo0086e002f	1798885910112	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83mo0086e002f","conversation":"0myea83mo0086e002f","status":"answered","answer":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 8d255104ff`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"3ef003febb64c02bc13c93cc25446d271ffc9d4c3113fc8f8fbdb301fca7a284","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"echoed always","to":"luna"}
13	0myea83ot0096e002f	0myea83ot0096e002f	1798885910189	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	{"request":"0myea83ot0096e002f","conversation":"0myea83ot0096e002f","status":"answered","answer":"Refused: this needs a person's approval, and nobody is here to give it. They can allow it later with `village approvals allow 2ced90fd1f`.","from":"luna","routes":[],"partial":false,"truncated":false,"usage":{"inputTokens":100,"cachedTokens":0,"outputTokens":10,"spend":140,"decisionTokens":440,"cost":0.0001368},"review":{"status":"finished","agent":"luna","turn":"0","answerDigest":"e3439a3fd84a8061b2638bb7b99673d45fbf0033c6043057c48c104fc804ab67","calls":["call_2_0"],"questions":[{"question":"request_fit","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"grounding","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}},{"question":"verification","outcome":"satisfied","answer":{"choice":"satisfied","p":1,"margin":1,"probabilities":{"satisfied":1,"finding":0,"not_applicable":0,"abstain":0}}}],"reason":"no_findings"}}	{"message":"effect","to":"luna"}
14	0myea83qp00a6e002f	0myea83qp00a6e002f	1798885910257	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"message":"recalled stall luna","to":"luna"}
15	0myea83s300b6e002f	0myea83s300b6e002f	1798885910307	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"message":"delegated stall ix","to":"luna"}
16	0myea83sw00c6e002f	0myea83sw00c6e002f	1798885910336	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"message":"fanned stall zari","to":"luna"}
17	0myea83tt00d6e002f	0myea83tt00d6e002f	1798885910369	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"message":"transferred stall zari","to":"luna"}
18	0myea83v700e6e002f	0myea83v700e6e002f	1798885910419	daemon	cluster	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"message":"planned","attended":true,"to":"luna"}
19	0myea840e0011c3858	0myea840e0011c3858	1798885910606	direct	514572504fad	1b0c4e03f8eaa493c95aae103ef05bf3	\N	\N	{"to":"luna","message":"effect","requireComplete":false}
\.
COPY village.schedules (id, rule, due, fired, owner, outcome) FROM stdin;
rare	every 1000000 min	1858885909205	\N	\N	\N
\.
COPY village.workspaces (digest, stored, files) FROM stdin;
1b0c4e03f8eaa493c95aae103ef05bf3	1798885909201	{"world.json":"{\\n  \\"modelTemplates\\": [\\n    {\\n      \\"id\\": \\"luna\\",\\n      \\"baseUrl\\": \\"http://models.invalid/v1\\",\\n      \\"model\\": \\"luna\\",\\n      \\"inputPerMtok\\": 1,\\n      \\"outputPerMtok\\": 2\\n    },\\n    {\\n      \\"id\\": \\"ix\\",\\n      \\"baseUrl\\": \\"http://models.invalid/v1\\",\\n      \\"model\\": \\"ix\\",\\n      \\"inputPerMtok\\": 1,\\n      \\"outputPerMtok\\": 2\\n    },\\n    {\\n      \\"id\\": \\"zari\\",\\n      \\"baseUrl\\": \\"http://models.invalid/v1\\",\\n      \\"model\\": \\"zari\\",\\n      \\"inputPerMtok\\": 1,\\n      \\"outputPerMtok\\": 2\\n    }\\n  ],\\n  \\"agents\\": [\\n    {\\n      \\"id\\": \\"luna\\",\\n      \\"name\\": \\"Luna\\",\\n      \\"modelTemplateId\\": \\"luna\\",\\n      \\"connectedAgents\\": [\\n        \\"desk\\",\\n        \\"ix\\",\\n        \\"zari\\"\\n      ],\\n      \\"workDir\\": \\"work\\",\\n      \\"enabledTools\\": [\\n        \\"run\\",\\n        \\"blackboard\\",\\n        \\"room_log\\"\\n      ],\\n      \\"sandbox\\": false,\\n      \\"planReview\\": true\\n    },\\n    {\\n      \\"id\\": \\"ix\\",\\n      \\"name\\": \\"Ix\\",\\n      \\"modelTemplateId\\": \\"ix\\"\\n    },\\n    {\\n      \\"id\\": \\"zari\\",\\n      \\"name\\": \\"Zari\\",\\n      \\"modelTemplateId\\": \\"zari\\"\\n    }\\n  ],\\n  \\"judges\\": [\\n    {\\n      \\"id\\": \\"desk\\",\\n      \\"name\\": \\"Desk\\"\\n    }\\n  ],\\n  \\"dailyTokenBudget\\": 1000000,\\n  \\"answerReview\\": {}\\n}\\n","judges/desk/judge.toml":"[questions.topic]\\ntype = \\"choice\\"\\nask = \\"What is `message` about?\\"\\noptions = { billing = \\"Invoices and refunds\\", outage = \\"Something is down\\", both = \\"Each of those\\", other = \\"Neither\\" }\\n\\n[questions.angry]\\ntype = \\"noul\\"\\nask = \\"Is the sender angry?\\"\\ntrue_if = \\"They complain or threaten to leave\\"\\nfalse_if = \\"They are calm\\"\\n\\n[[rules]]\\nwhen = \\"angry >= 0.8\\"\\ndo = \\"return\\"\\nnote = \\"A person should answer this one.\\"\\n\\n[[rules]]\\nwhen = \\"topic == billing\\"\\nto = [\\"ix\\"]\\n\\n[[rules]]\\nwhen = \\"topic == outage\\"\\nto = [\\"zari\\"]\\n\\n[[rules]]\\nwhen = \\"topic == both\\"\\nto = [\\"ix\\", \\"zari\\"]\\n\\n[otherwise]\\ndo = \\"return\\"\\n"}
\.
SELECT pg_catalog.setval('village.cluster_messages_rowid_seq', 14, true);
SELECT pg_catalog.setval('village.cluster_replies_rowid_seq', 9, true);
SELECT pg_catalog.setval('village.cluster_runners_machine_id_seq', 1, true);
SELECT pg_catalog.setval('village.next_epoch', 14, true);
SELECT pg_catalog.setval('village.requests_n_seq', 19, true);
ALTER TABLE ONLY village.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY village.blackboard
    ADD CONSTRAINT blackboard_pkey PRIMARY KEY (conversation, name);
ALTER TABLE ONLY village.cancellations
    ADD CONSTRAINT cancellations_pkey PRIMARY KEY (request);
ALTER TABLE ONLY village.cluster_locks
    ADD CONSTRAINT cluster_locks_pkey PRIMARY KEY (shard_id);
ALTER TABLE ONLY village.cluster_messages
    ADD CONSTRAINT cluster_messages_message_id_key UNIQUE (message_id);
ALTER TABLE ONLY village.cluster_messages
    ADD CONSTRAINT cluster_messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY village.cluster_migrations
    ADD CONSTRAINT cluster_migrations_pkey PRIMARY KEY (migration_id);
ALTER TABLE ONLY village.cluster_replies
    ADD CONSTRAINT cluster_replies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY village.cluster_replies
    ADD CONSTRAINT cluster_replies_request_id_kind_key UNIQUE (request_id, kind);
ALTER TABLE ONLY village.cluster_replies
    ADD CONSTRAINT cluster_replies_request_id_sequence_key UNIQUE (request_id, sequence);
ALTER TABLE ONLY village.cluster_runner_migrations
    ADD CONSTRAINT cluster_runner_migrations_pkey PRIMARY KEY (migration_id);
ALTER TABLE ONLY village.cluster_runners
    ADD CONSTRAINT cluster_runners_address_key UNIQUE (address);
ALTER TABLE ONLY village.cluster_runners
    ADD CONSTRAINT cluster_runners_pkey PRIMARY KEY (machine_id);
ALTER TABLE ONLY village.daily_spend
    ADD CONSTRAINT daily_spend_pkey PRIMARY KEY (day, owner);
ALTER TABLE ONLY village.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (request, seq);
ALTER TABLE ONLY village.epochs
    ADD CONSTRAINT epochs_pkey PRIMARY KEY (conversation);
ALTER TABLE ONLY village.exchanges
    ADD CONSTRAINT exchanges_pkey PRIMARY KEY (conversation, agent, start);
ALTER TABLE ONLY village.forks
    ADD CONSTRAINT forks_pkey PRIMARY KEY (conversation);
ALTER TABLE ONLY village.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY village.requests
    ADD CONSTRAINT requests_id_key UNIQUE (id);
ALTER TABLE ONLY village.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (n);
ALTER TABLE ONLY village.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY village.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (digest);
CREATE INDEX cluster_messages_address_idx ON village.cluster_messages USING btree (entity_type, entity_id, tag);
CREATE INDEX cluster_messages_request_id_idx ON village.cluster_messages USING btree (request_id);
CREATE INDEX cluster_messages_retention_idx ON village.cluster_messages USING btree (entity_type, processed, last_reply_id);
CREATE INDEX cluster_messages_rowid_idx ON village.cluster_messages USING btree (rowid);
CREATE INDEX cluster_messages_shard_idx ON village.cluster_messages USING btree (shard_id, processed, last_read, deliver_at);
CREATE INDEX cluster_replies_request_lookup_idx ON village.cluster_replies USING btree (request_id, kind, acked);
CREATE UNIQUE INDEX requests_keyed ON village.requests USING btree (idempotency_key) WHERE (idempotency_key IS NOT NULL);
CREATE INDEX requests_named ON village.requests USING btree (conversation) WHERE (conversation <> id);
CREATE INDEX requests_unfinished ON village.requests USING btree (conversation) WHERE (result IS NULL);
CREATE TRIGGER join_line BEFORE INSERT ON village.requests FOR EACH ROW WHEN ((new.conversation <> new.id)) EXECUTE FUNCTION village.join_line();
CREATE TRIGGER rejoin_line BEFORE UPDATE OF n ON village.requests FOR EACH ROW EXECUTE FUNCTION village.join_line();
