// What the bundle's entry imports. Node cannot `require` a module while an `import` elsewhere is still loading it.
import "effect/Context"
import "effect/Effect"
import "effect/Layer"
import { requireBundle } from "./bundle.js"
import { nodeIsTooOld, require } from "./node.js"

const library = requireBundle(nodeIsTooOld ? "effect-forwarded.js" : "effect.js")

export const Village = library.Village
export const villageLayer = nodeIsTooOld
  ? library.forwardingTo(require("./find-node.js").findNode)
  : library.villageLayer
