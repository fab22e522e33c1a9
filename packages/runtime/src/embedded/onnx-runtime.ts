// ONNX Runtime is a quarter of a gigabyte, so it is an optional peer: people who use only hosted models never get it.
import { existsSync } from "node:fs"
import path from "node:path"
import manifest from "../../../../package.json" with { type: "json" }

const RUNTIME = "onnxruntime-node"

/** The command that installs it beside this package, or nothing if it is there. */
export function runtimeInstallCommand(): string | undefined {
  try {
    import.meta.resolve(RUNTIME)
    return undefined
  } catch {
    const [owner = ""] = import.meta.dirname.split(`${path.sep}node_modules${path.sep}`)
    const scope = existsSync(path.join(owner, "package.json")) ? "" : " -g"
    // Its install script only fetches libraries for GPUs.
    return `npm install${scope} --ignore-scripts ${RUNTIME}@${manifest.peerDependencies[RUNTIME]}`
  }
}
