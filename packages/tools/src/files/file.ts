import * as fs from "node:fs/promises"
import path from "node:path"
import type { ToolOutput } from "@village/core/chat/tool-result"
import { limits } from "@village/core/limits"
import { withBomOf, withCrlfOf } from "@village/core/text/encoding"
import { entryAt, isWithin } from "@village/sandbox/fence/disk"
import { trashFolder } from "@village/sandbox/fence/fenced-paths"
import { failure } from "./disk-work.ts"
import type { FileArgs, FileCall } from "./file-tools.ts"
import { page } from "./page.ts"
import { readPart } from "./read-part.ts"
import { expectVersion } from "./seen-files.ts"
import { expectFile, startOf } from "./text-file.ts"
import { appendText, putInPlace, writeText } from "./write.ts"

type Op = (args: FileArgs, call: FileCall) => Promise<string | ToolOutput>

export const runFileOp: Op = (args, call) => ops[args.op](args, call)

const ops: Record<FileArgs["op"], Op> = {
  async read(args, { fence, seen, signal }) {
    const file = fence.admit("read", args.path)
    if (!entryAt(file)?.isDirectory()) {
      // To read on in a file that has changed does not bring the earlier parts up to date.
      const readsOn = Boolean(args.offset) || (args.line ?? 1) > 1
      if (!readsOn || seen.versionOf(file) === undefined) seen.note(file)
      return readPart(file, args, signal)
    }
    const names = (await fs.readdir(file, { withFileTypes: true }))
      .filter((entry) => fence.isReadable(path.join(file, entry.name)))
      .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name))
    const shown = page(names.sort(), args.offset)
    return shown.text ? shown : `[${args.path} is an empty folder.]`
  },

  async write(args, { fence, seen }) {
    const file = fence.admit("write", args.path)
    const given = required(args, "content")
    expectRoom(file, args.path, args.overwrite)
    const start = await startOf(file, args.path)
    const content = withBomOf(start, withCrlfOf(start, given))
    await seen.whileWriting(file, () => writeText(file, args.path, content, seen.versionOf(file)))
    return `Wrote ${Buffer.byteLength(content)} bytes to ${args.path}.`
  },

  async append(args, { fence, seen }) {
    const file = fence.admit("write", args.path)
    const content = withCrlfOf(await startOf(file, args.path), required(args, "content"))
    await seen.whileWriting(file, () => appendText(file, args.path, content))
    return `Appended ${Buffer.byteLength(content)} bytes to ${args.path}.`
  },

  async mkdir(args, { fence }) {
    const made = await fs.mkdir(fence.admit("mkdir", args.path), { recursive: true })
    return made ? `Made the folder ${args.path}.` : `The folder ${args.path} was already there.`
  },

  async move(args, call) {
    const from = call.fence.admit("remove", args.path)
    const to = await admitDestination(from, args, call, (entry) => call.fence.admitEntry("remove", entry))
    await call.seen.whileWriting(to, () => relocate(from, to, call.signal))
    return `Moved ${args.path} to ${args.to}.`
  },

  async copy(args, call) {
    const from = call.fence.admit("read", args.path)
    const to = await admitDestination(from, args, call, (entry) => expectCopyable(entry, call.fence.root))
    await call.seen.whileWriting(to, () => copyTree(from, to, call.signal))
    return `Copied ${args.path} to ${args.to}.`
  },

  async remove(args, { fence, workspaceDir, signal }) {
    const file = fence.admit("remove", args.path)
    for await (const entry of tree(file, args.path, signal)) fence.admitEntry("remove", entry)
    const trash = path.join(workspaceDir, trashFolder)
    await fs.mkdir(trash, { recursive: true, mode: 0o700 })
    const bin = await fs.mkdtemp(path.join(trash, `${new Date().toISOString().slice(0, 19).replaceAll(":", "")}Z-`))
    await relocate(file, path.join(bin, path.relative(fence.root, file)), signal)
    return `Moved ${args.path} to the trash. A person can get it back from ${path.relative(workspaceDir, bin)}.`
  },
}

function required(args: FileArgs, key: "content" | "to"): string {
  const value = args[key]
  if (value === undefined) throw failure(`${args.op} needs \`${key}\`.`)
  return value
}

function expectRoom(file: string, name: string, overwrite: boolean | undefined): void {
  const entry = entryAt(file)
  if (entry?.isDirectory() || name.endsWith("/")) throw failure(`${name} is a folder. Give the whole new path.`)
  if (!entry) return
  expectFile(file, name)
  if (!overwrite) throw failure(`${name} already exists. Pass overwrite: true to replace it.`)
  if (entry.size > limits.snapshotFileBytes)
    throw failure(
      `${name} is too large to be put back once it is replaced. Remove it first, which keeps it in the trash.`,
    )
}

function expectCopyable(file: string, root: string): void {
  const entry = entryAt(file)
  if (!entry?.isDirectory() && !entry?.isSymbolicLink()) expectFile(file, path.relative(root, file))
}

/** Checks all that a move or copy would carry, at both ends, before any of it is touched. */
async function admitDestination(from: string, args: FileArgs, call: FileCall, checkSource: (entry: string) => void) {
  const name = required(args, "to")
  const to = call.fence.admit("write", name)
  for await (const entry of tree(from, args.path, call.signal)) {
    // Under its new name, an unreadable file could be read.
    call.fence.admitEntry("read", entry)
    call.fence.admitEntry("write", to + entry.slice(from.length))
    checkSource(entry)
  }
  if (isWithin(from, to)) throw failure(`${name} is ${args.path} itself, or lies inside it.`)
  expectRoom(to, name.replace(/\/$/, entryAt(from)?.isDirectory() ? "" : "/"), args.overwrite)
  expectVersion(to, name, call.seen.versionOf(to))
  return to
}

/** An entry and everything under it. Links are not followed. */
async function* tree(top: string, name: string, signal: AbortSignal): AsyncGenerator<string> {
  const found = entryAt(top)
  if (!found) throw failure(`${name} does not exist.`)
  yield top
  const folders = found.isDirectory() ? [top] : []
  for (const folder of folders) {
    signal.throwIfAborted()
    for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name)
      yield file
      if (entry.isDirectory()) folders.push(file)
    }
  }
}

const copyTree = (from: string, to: string, signal: AbortSignal): Promise<void> =>
  putInPlace(to, async (draft) => {
    await fs.cp(from, draft, { recursive: true, verbatimSymlinks: true, filter: () => !signal.aborted })
    signal.throwIfAborted()
  })

async function relocate(from: string, to: string, signal: AbortSignal): Promise<void> {
  await fs.mkdir(path.dirname(to), { recursive: true })
  await fs.rename(from, to).catch(async (error: NodeJS.ErrnoException) => {
    // A rename cannot cross from one file system to another.
    if (error.code !== "EXDEV") throw error
    for await (const entry of tree(from, from, signal)) expectCopyable(entry, path.dirname(from))
    await copyTree(from, to, signal)
    await fs.rm(from, { recursive: true })
  })
}
