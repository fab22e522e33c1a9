// A publisher's own weights are fetched once, and compiled to an 8-bit ONNX model in the user's cache.
import { randomUUID } from "node:crypto"
import { existsSync, statSync } from "node:fs"
import { glob, mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises"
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
  readonly token: string | undefined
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
      const { config, weights } = await fetchModel(source, architecture, { draft, folder }, installing)
      compile(architecture, config, weights, draft)
      await rename(draft, folder)
      await rm(weights, { force: true })
    } catch (error) {
      // Another process may have installed it meanwhile.
      if (!existsSync(folder)) throw error
    } finally {
      await rm(draft, { recursive: true, force: true })
    }
  }
  return { folder, config: await readConfig(folder, architecture) }
}

/** What a failed or killed process left. Anything younger may be under way in another, or be worth resuming. */
async function removeAbandoned(folder: string): Promise<void> {
  const cwd = path.dirname(folder)
  for await (const name of glob(`${path.basename(folder)}.partial-*`, { cwd })) {
    const draft = path.join(cwd, name)
    const changed = statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - changed > DAY_MS) await rm(draft, { recursive: true, force: true })
  }
}

/** The small files go into the draft. The weights are kept beside it under their digest, where the next run can resume them. */
async function fetchModel<Config>(
  { hub, name, token }: ModelSource,
  architecture: Architecture<Config>,
  { draft, folder }: { readonly draft: string; readonly folder: string },
  { signal, onProgress }: Installing,
): Promise<{ config: Config; weights: string }> {
  if (!URL.canParse(hub)) throw new Error("HF_ENDPOINT is not a URL")
  const { download } = await import("./download.ts")
  const from = (file: string) => ({ url: new URL(`${hub}/${name}/resolve/main/${file}`), token, signal })
  const intoDraft = (file: string) => download({ ...from(file), fileFor: () => path.join(draft, file) })

  await intoDraft("config.json")
  const config = await readConfig(draft, architecture)
  await intoDraft("tokenizer.json")
  await intoDraft("tokenizer_config.json")
  const fileFor = (digest: string = randomUUID()) => `${folder}.partial-${digest}`
  return { config, weights: await download({ ...from("model.safetensors"), fileFor, onProgress }) }
}

function compile<Config>(architecture: Architecture<Config>, config: Config, weights: string, folder: string): void {
  const checkpoint = openCheckpoint(weights)
  try {
    const net = new Network(checkpoint, folder)
    architecture.describe(net, config)
    net.save()
  } finally {
    checkpoint.close()
  }
}

async function readConfig<Config>(folder: string, { kind, config }: Architecture<Config>): Promise<Config> {
  const read = Schema.decodeUnknownOption(config)(await readJson(folder, "config.json"))
  return Option.getOrThrowWith(read, () => new Error(`it is not ${kind}`))
}
