// This list is on the start-up path, so it holds only what a model is told. The work is loaded on first use.
import type { ToolOutput } from "@village/core/chat/tool-result"
import type { TurnCall } from "@village/runtime/state/turn"
import { defineTool, type Tool, type ToolAction } from "@village/runtime/tools/tool"
import type { Fence } from "@village/sandbox/fence/fence"
import * as Schema from "effect/Schema"
import * as Semaphore from "effect/Semaphore"
import { diskWork, failure } from "./disk-work.ts"
import { asEditList, withUsualNames } from "./other-spellings.ts"
import { type SeenFiles, seenFiles } from "./seen-files.ts"

export interface FileCall {
  readonly workspaceDir: string
  readonly fence: Fence
  readonly seen: SeenFiles
  readonly signal: AbortSignal
}

// A call may take a thread or a process, and a wide fan-out can make hundreds at once.
const slots = Semaphore.makeUnsafe(16)

/** No file tool writes anywhere but at these. */
const pathsIn = ({ path, to }: { readonly path?: unknown; readonly to?: unknown }): Array<string> =>
  [path, to].filter((given) => typeof given === "string")

const fileTool = <Args extends object>(tool: {
  readonly name: string
  readonly description: string
  readonly args: Schema.Codec<Args, unknown>
  readonly nullable?: string
  readonly respell?: Tool["respell"]
  readonly access: (args: Args) => ToolAction["access"]
  readonly cumulative?: (args: Args) => boolean
  readonly load: () => Promise<(args: Args, call: FileCall) => Promise<string | ToolOutput>>
}): Tool<TurnCall> =>
  defineTool({
    respell: withUsualNames,
    ...tool,
    action: (args, call: TurnCall) => {
      const { workspace, workDir } = call
      const seen = seenFiles(call)
      return {
        access: tool.access(args),
        touches: pathsIn(args),
        cumulative: tool.cumulative?.(args),
        run: diskWork(async (signal) => {
          if (workDir === undefined) throw failure("You have no work folder, so you cannot use files.")
          const [{ fenceOf }, { withNamesOnDisk }, run] = await Promise.all([
            import("@village/sandbox/fence/fence"),
            import("./name-on-disk.ts"),
            tool.load(),
          ])
          const fence = withNamesOnDisk(fenceOf({ ...call, workDir }))
          return run(args, { workspaceDir: workspace.dir, fence, seen, signal })
        }).pipe(slots.withPermits(1)),
      }
    },
  })

const optional = <S extends Schema.Top>(schema: S, description: string) =>
  Schema.optionalKey(schema.annotate({ description }))

const Path = Schema.String.check(Schema.isMaxLength(4096))
const Positive = Schema.Int.check(Schema.isGreaterThan(0))
const offset = optional(Schema.Natural, "Where to read on, as the last result said")
const apply = optional(Schema.Boolean, "Write the change. Without it, you only see the diff.")

const FileArgs = Schema.Struct({
  op: Schema.Literals(["read", "write", "append", "mkdir", "move", "copy", "remove"]),
  path: Path,
  content: optional(Schema.String, "For write and append"),
  to: optional(Path, "For move and copy: the whole new path"),
  overwrite: optional(Schema.Boolean, "Replace a file that exists"),
  line: optional(Positive, "For read: the first line, counted from 1"),
  limit: optional(Positive, "For read: how many lines"),
  numbered: optional(Schema.Boolean, "For read: put each line's number and a tab before it"),
  offset: optional(Schema.Natural, "For read: the byte to start at, as the last result said. For lines, use line."),
})
export type FileArgs = typeof FileArgs.Type

const EditArgs = Schema.Struct({
  path: Path,
  edits: Schema.Array(
    Schema.Struct({
      old: Schema.String.annotate({ description: "The text to replace, exactly as the file has it" }),
      new: Schema.String,
      all: optional(Schema.Boolean, "Replace every occurrence"),
    }),
  ).check(Schema.isMinLength(1)),
})
export type EditArgs = typeof EditArgs.Type

const SdArgs = Schema.Struct({
  path: Path,
  pattern: Schema.NonEmptyString,
  replacement: Schema.String,
  literal: optional(Schema.Boolean, "Take pattern and replacement as plain text"),
  apply,
})
export type SdArgs = typeof SdArgs.Type

const YqArgs = Schema.Struct({
  path: Path,
  op: Schema.Literals(["get", "set", "remove"]),
  key: optional(Schema.String, 'Such as a.b[0].c or a["x.y"]. Leave it out to get everything.'),
  value: Schema.optionalKey(Schema.Unknown),
  apply,
})
export type YqArgs = typeof YqArgs.Type

const SearchArgs = Schema.Struct({
  pattern: Schema.String,
  path: optional(Path, "Where to look; the whole work folder by default"),
  all: optional(Schema.Boolean, "Include files that git ignores"),
  offset,
})
export type SearchArgs = typeof SearchArgs.Type

const GrepArgs = Schema.Struct({
  ...SearchArgs.fields,
  glob: optional(Schema.String, "Only files that match, such as *.{ts,tsx} or src/**/*.py. !*.md leaves files out."),
  context: optional(Schema.Natural, "Lines to show before and after each match"),
  ignoreCase: Schema.optionalKey(Schema.Boolean),
})
export type GrepArgs = typeof GrepArgs.Type

const DiffArgs = Schema.Struct({ old_path: Path, new_path: Path, offset })
export type DiffArgs = typeof DiffArgs.Type

export const editTool: Tool<TurnCall> = fileTool({
  name: "edit",
  description:
    "Change a file by replacing exact text, and show the diff. Each `old` must occur exactly once, so quote enough " +
    "around it, without line numbers. The edits apply in order, and if one fails nothing is written.",
  args: EditArgs,
  respell: asEditList,
  access: () => "write",
  load: async () => (await import("./edit.ts")).edit,
})

export const fileTools: ReadonlyArray<Tool<TurnCall>> = [
  fileTool({
    name: "file",
    description:
      "Read, write, append to, move, copy or remove a file, or make a folder. Paths are relative to your work folder. " +
      "Reading a folder lists it, and reading an image shows it. Missing parent folders are made. What is removed goes to a trash folder.",
    args: FileArgs,
    access: ({ op }) => (op === "read" ? "read" : "write"),
    cumulative: ({ op }) => op === "append",
    load: async () => (await import("./file.ts")).runFileOp,
  }),
  fileTool({
    name: "sd",
    description:
      "Replace every match of a regular expression in a file, and show the diff. RE2 syntax: no lookaround or " +
      "backreferences; ^ and $ match at each line. In the replacement, $1 or ${name} is a group and $$ is a $.",
    args: SdArgs,
    access: ({ apply }) => (apply ? "write" : "read"),
    load: async () => (await import("./edit.ts")).sd,
  }),
  fileTool({
    name: "yq",
    description:
      "Get, set or remove one key in a JSON, TOML or YAML file, keeping its comments and layout. " +
      "For set, `value` is any JSON value, in the type that it should have.",
    args: YqArgs,
    nullable: "value",
    access: ({ op, apply }) => (apply && op !== "get" ? "write" : "read"),
    load: async () => (await import("./edit.ts")).yq,
  }),
  fileTool({
    name: "grep",
    description: "Find the lines that match a regular expression (ripgrep's syntax). Gives path:line:text.",
    args: GrepArgs,
    access: () => "read",
    load: async () => (await import("./search.ts")).grep,
  }),
  fileTool({
    name: "fd",
    description:
      "Find files and folders whose name matches a glob or a regular expression. " +
      "A pattern with a / is matched against the path. An empty one lists everything.",
    args: SearchArgs,
    access: () => "read",
    load: async () => (await import("./search.ts")).fd,
  }),
  fileTool({
    name: "diff",
    description: "Compare two text files, as a unified diff.",
    args: DiffArgs,
    access: () => "read",
    load: async () => (await import("./edit.ts")).diff,
  }),
]
