// What the local model has worked out, on disk. It is a cache: any fault is only a miss.
import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs"
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises"
import path from "node:path"
import { deserialize, serialize } from "node:v8"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type * as Option from "effect/Option"

/** Each edit of the cases leaves one more, so those used least lately are dropped. */
const MAX_BYTES = 512 * 1024 * 1024

export const readCached = <Value>(file: string): Effect.Effect<Option.Option<Value>> =>
  Effect.tryPromise(async (): Promise<Value> => {
    await utimes(file, new Date(), new Date())
    return deserialize(await readFile(file))
  }).pipe(Effect.option)

export const writeCached = (file: string, value: unknown): Effect.Effect<void> =>
  Effect.tryPromise(async () => {
    // A classifier holds words from the cases.
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 })
    const draft = `${file}.${crypto.randomUUID()}`
    await writeFile(draft, serialize(value))
    await rename(draft, file)
    await prune(path.dirname(file))
  }).pipe(Effect.ignore)

async function prune(folder: string): Promise<void> {
  const names = (await readdir(folder)).map((name) => path.join(folder, name))
  const files = await Promise.all(names.map(async (file) => ({ file, stats: await stat(file) })))
  let bytes = 0
  for (const { file, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    if ((bytes += stats.size) > MAX_BYTES) await rm(file)
  }
}

/** The classifiers that one of a village's judges was last served by. */
export interface LastFit {
  readonly village: string
  readonly file: string
}

const filesIn = (folder: string): Array<string> =>
  existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : []

/** A file's name does not say whose cases it is of, so all go but the classifiers that serve other villages' judges. */
export const dropFitted = Effect.fnUntraced(function* (cacheDir: string, village: string): Effect.fn.Return<void> {
  const read = yield* Effect.forEach(filesIn(path.join(cacheDir, "last-fits")), readCached<LastFit>)
  // A village that is gone may be this one, before it was moved.
  const isOthers = (fit: LastFit): boolean =>
    existsSync(fit.village) && realpathSync(fit.village) !== realpathSync(village)
  const kept = new Set(
    Arr.getSomes(read)
      .filter(isOthers)
      .map(({ file }) => file),
  )
  for (const folder of ["classifiers", "vectors"])
    for (const file of filesIn(path.join(cacheDir, folder))) if (!kept.has(file)) rmSync(file, { force: true })
})
