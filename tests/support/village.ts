// A scratch village whose models are scripted, and the built command and library to drive it with.
import { type Launch, LIBRARY, type Outcome, type Running, startCommand, startNode } from "./command.ts"
import { type Files, type Folder, scratchFolder } from "./folder.ts"
import { journalOf } from "./journal.ts"
import { type Decide, type ModelServer, startModelServer } from "./model-server.ts"
import type { ChatCall, Script } from "./replies.ts"

export interface VillageSpec {
  /** By id: the servant's keys in world.json, and its model's script. Each has a model template of the same id. */
  readonly servants?: Record<string, { readonly script?: Script; readonly [key: string]: unknown }>
  /** By id: the text of judge.toml. */
  readonly judges?: Record<string, string>
  /** Without it the village has no decision model. */
  readonly decide?: Decide
  /** Keys for the top of world.json, and for every model template. */
  readonly world?: object
  readonly model?: object
  readonly files?: Files
  readonly env?: Launch["env"]
}

export interface TestVillage extends Folder, ModelServer {
  /** The variables that its processes get. */
  readonly env: NonNullable<Launch["env"]>
  readonly start: (args: ReadonlyArray<string>, launch?: Launch) => Running
  /** Runs `village …` in the workspace, to its end. */
  readonly cli: (...args: ReadonlyArray<string>) => Promise<Outcome>
  /** Runs a module in the workspace, with `openVillage` imported. */
  readonly library: (source: string, launch?: Launch) => Promise<Outcome>
  readonly chatsOf: (servant: string) => Array<ChatCall>
}

/** Call it inside a test, which cleans up after it. */
export async function makeVillage(spec: VillageSpec = {}): Promise<TestVillage> {
  const servants = Object.entries(spec.servants ?? { luna: {} })
  const judges = Object.entries(spec.judges ?? {})
  const server = await startModelServer(
    Object.fromEntries(servants.map(([id, { script }]) => [id, script])),
    spec.decide,
  )

  const named = (id: string) => ({ id, name: id.replace(/^./, (first) => first.toUpperCase()) })
  const folder = scratchFolder({
    "world.json": {
      modelTemplates: servants.map(([id]) => ({ id, baseUrl: `${server.url}/v1`, model: id, ...spec.model })),
      agents: servants.map(([id, keys]) => ({ ...named(id), modelTemplateId: id, ...keys, script: undefined })),
      judges: judges.map(([id]) => named(id)),
      ...spec.world,
    },
    ...Object.fromEntries(judges.map(([id, text]) => [`judges/${id}/judge.toml`, text])),
    ...spec.files,
  })

  const env = {
    ...journalOf.variables(),
    ...(spec.decide && { TYPESAFE_BASE_URL: server.url, TYPESAFE_API_KEY: "decision-key" }),
    ...spec.env,
  }
  const inVillage = (launch?: Launch): Launch => ({ cwd: folder.dir, ...launch, env: { ...env, ...launch?.env } })
  const start = (args: ReadonlyArray<string>, launch?: Launch) => startCommand(args, inVillage(launch))
  return {
    ...folder,
    ...server,
    env,
    start,
    cli: (...args) => start(args).done,
    library: (source, launch) =>
      startNode(["--input-type=module", "-e", `import { openVillage } from "${LIBRARY}"\n${source}`], inVillage(launch))
        .done,
    chatsOf: (servant) => server.chats.filter(({ model }) => model === servant),
  }
}

/** The log lines of one event, out of what `run --log` or `logs` printed. */
export const linesOf = (text: string, event: string): Array<string> =>
  text.split("\n").filter((line) => line.replace(/^\d\S* /, "").startsWith(`${event}: `))
