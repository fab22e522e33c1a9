// A publisher's own weights are fetched once, and compiled to an 8-bit ONNX model in the user's cache.
import { existsSync } from "node:fs"
import { glob, mkdir, mkdtemp, readFile, rename, rm, stat } from "node:fs/promises"
import path from "node:path"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { DownloadProgress } from "./download.ts"
import { Network } from "./network.ts"
import { openCheckpoint } from "./safetensors.ts"

export interface ModelSource {
  /** As the hub knows it: `owner/name`. */
  readonly name: string
  readonly hub: string
  readonly cacheDir: string
}

export interface Architecture<Config> {
  /** For a message that ends "it is not …". */
  readonly kind: string
  readonly config: Schema.Codec<Config>
  readonly describe: (net: Network, config: Config) => void
  /** For one step of inference. Zero means one for each core. */
  readonly threads: number
}

export interface Installing {
  readonly signal: AbortSignal
  readonly onProgress: (progress: DownloadProgress) => void
}

/** Raise it when the compiled form changes. */
const FORMAT = "v1"
const DAY_MS = 86_400_000
const CHECKPOINT_FILE = "model.safetensors"

export const readJson = async (folder: string, file: string): Promise<object> =>
  JSON.parse(await readFile(path.join(folder, file), "utf8"))

/** Gives the model's folder, which is there whole or not at all. */
export async function install<Config>(
  source: ModelSource,
  architecture: Architecture<Config>,
  installing: Installing,
): Promise<{ folder: string; config: Config }> {
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(source.name)) throw new Error("its name is not of the form `owner/name`")
  const folder = path.join(source.cacheDir, "models", FORMAT, source.name)
  if (!existsSync(folder)) {
    await mkdir(path.dirname(folder), { recursive: true })
    await removeAbandoned(folder)
    const draft = await mkdtemp(`${folder}.partial-`)
    try {
      await compile(source, architecture, draft, installing)
      await rename(draft, folder)
    } catch (error) {
      // Another process may have installed it meanwhile.
      if (!existsSync(folder)) throw error
    } finally {
      await rm(draft, { recursive: true, force: true })
    }
  }
  return { folder, config: await readConfig(folder, architecture) }
}

/** What a killed process left. A younger draft may be another's download, still under way. */
async function removeAbandoned(folder: string): Promise<void> {
  const cwd = path.dirname(folder)
  for await (const name of glob(`${path.basename(folder)}.partial-*`, { cwd })) {
    const draft = path.join(cwd, name)
    if (Date.now() - (await stat(draft)).mtimeMs > DAY_MS) await rm(draft, { recursive: true, force: true })
  }
}

async function compile<Config>(
  { hub, name }: ModelSource,
  architecture: Architecture<Config>,
  folder: string,
  { signal, onProgress }: Installing,
): Promise<void> {
  const { download } = await import("./download.ts")
  const get = (file: string, report?: typeof onProgress): Promise<void> =>
    download(`${hub}/${name}/resolve/main/${file}`, path.join(folder, file), signal, report)

  await get("config.json")
  const config = await readConfig(folder, architecture)
  await get("tokenizer.json")
  await get("tokenizer_config.json")
  await get(CHECKPOINT_FILE, onProgress)

  const checkpoint = openCheckpoint(path.join(folder, CHECKPOINT_FILE))
  try {
    const net = new Network(checkpoint, folder)
    architecture.describe(net, config)
    net.save()
  } finally {
    checkpoint.close()
  }
  await rm(path.join(folder, CHECKPOINT_FILE))
}

async function readConfig<Config>(folder: string, { kind, config }: Architecture<Config>): Promise<Config> {
  const read = Schema.decodeUnknownOption(config)(await readJson(folder, "config.json"))
  return Option.getOrThrowWith(read, () => new Error(`it is not ${kind}`))
}
