// `village/effect` on a Node that is too old for the runtime.
import { layerOver, type villageLayer } from "../effect.ts"

export { Village } from "../effect.ts"

export const forwardingTo = (findNode: () => string): typeof villageLayer =>
  layerOver(async () => (await import("./engine.ts")).serviceInChild(findNode))
