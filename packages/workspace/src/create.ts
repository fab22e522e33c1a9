// A new workspace, from the example or a template that ships with the package.
import fs from "node:fs"
import path from "node:path"
import { fileProblem } from "@village/core/problems/file-problem"
import { didYouMean } from "@village/core/problems/nearest"
import { type Invalid, invalid, quoted } from "@village/core/problems/problem"
import { editorSchemaFiles, withSchemaLink } from "@village/core/workspace/editor-schemas"
import { WORLD_PATH } from "@village/core/world/layout"
import type { Language } from "@village/core/world/world"
import * as Effect from "effect/Effect"
import { CODING, fittedTo, type Project, projectAround } from "./project.ts"
import { readText, writeTextAtomically } from "./text-file.ts"

/** The user's own keys and data. They are never committed, nor copied from an example that has been run in place. */
const PRIVATE = [".env", ".village"]

export interface StartingPoint {
  /** Without one, it is the example. */
  readonly template: string | undefined
  readonly language: Language
}

export interface Created {
  readonly written: ReadonlyArray<string>
  /** Files of the template that `dir` had already. */
  readonly kept: ReadonlyArray<string>
  /** The lines that .gitignore lacked. */
  readonly ignored: ReadonlyArray<string>
  /** What the `coding` template was fitted to. */
  readonly project: Project | undefined
}

export const createWorkspace = Effect.fnUntraced(function* (
  dir: string,
  packageRoot: string,
  start: StartingPoint,
): Effect.fn.Return<Created, Invalid> {
  const source = yield* find(packageRoot, start)
  if (fs.existsSync(dir) && !fs.existsSync(`${dir}/.`)) return yield* invalid(`${dir} is a file`, "name a folder")
  if (fs.existsSync(path.join(dir, WORLD_PATH))) {
    return yield* invalid(`${path.resolve(dir)} holds a village already`, "name another folder: village init DIR")
  }

  const project = start.template === CODING ? projectAround(path.resolve(dir)) : undefined
  const ignored = yield* keepOutOfGit(dir)
  const files = new Map(Object.entries(editorSchemaFiles()))
  for (const name of filesUnder(source)) {
    const text = yield* readText(path.join(source, name))
    files.set(name, withSchemaLink(name, project ? fittedTo(project, text) : text))
  }

  // world.json comes last: until it is there, the command can simply be run again.
  const names = [...files.keys()].sort((a, b) => Number(a === WORLD_PATH) - Number(b === WORLD_PATH))
  const kept = names.filter((name) => fs.existsSync(path.join(dir, name)))
  const written = names.filter((name) => !kept.includes(name))
  for (const name of written) yield* writeTextAtomically(path.join(dir, name), files.get(name) ?? "")
  return { written: written.sort(), kept, ignored, project }
})

/** Only appends, so a .gitignore keeps its bytes in any encoding. npm leaves one out of a package, so no template has one. */
function keepOutOfGit(dir: string): Effect.Effect<ReadonlyArray<string>, Invalid> {
  const file = path.join(dir, ".gitignore")
  return Effect.try({
    try: () => {
      fs.mkdirSync(dir, { recursive: true })
      const text = fs.existsSync(file) ? fs.readFileSync(file, "latin1") : ""
      const missing = PRIVATE.filter((name) => !ignores(text, name))
      const lineEnd = text.includes("\r\n") ? "\r\n" : "\n"
      const start = text === "" || text.endsWith("\n") ? "" : lineEnd
      if (missing.length > 0) fs.appendFileSync(file, start + missing.join(lineEnd) + lineEnd)
      return missing
    },
    catch: (cause) => fileProblem(file, "written", cause),
  })
}

/** Whether a line names it, and no later `!` line could take that back. In doubt, a second line does no harm. */
function ignores(gitignore: string, name: string): boolean {
  const lines = gitignore.split("\n").map((line) => line.trimEnd())
  const last = lines.findLastIndex((line) => line === name || line === `/${name}`)
  return last !== -1 && !lines.slice(last).some((line) => line.startsWith("!"))
}

function find(packageRoot: string, { template, language }: StartingPoint): Effect.Effect<string, Invalid> {
  const names = fs.readdirSync(path.join(packageRoot, "templates"))
  if (template !== undefined && !names.includes(template)) {
    const fix = didYouMean(template, names) ?? `use ${names.join(" or ")}`
    return Effect.fail(invalid(`there is no template ${quoted(template)}`, fix))
  }
  const original = template === undefined ? "workspace-example" : path.join("templates", template)
  if (language === "en") return Effect.succeed(path.join(packageRoot, original))

  // A translation is a whole folder, since every file has words in it. A test keeps its rules the same as the original's.
  const name = template ?? "example"
  const translation = path.join(packageRoot, "translations", language, name)
  if (fs.existsSync(translation)) return Effect.succeed(translation)
  const fix = `leave out --language, and set "language": "${language}" in its world.json for replies in that language`
  return Effect.fail(invalid(`the template ${quoted(name)} is not translated into ${quoted(language)}`, fix))
}

const filesUnder = (root: string, folder = ""): Array<string> =>
  fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (PRIVATE.includes(entry.name)) return []
    const name = path.posix.join(folder, entry.name)
    return entry.isDirectory() ? filesUnder(root, name) : [name]
  })
