import { requireBundle } from "./bundle.js"
import { nodeIsTooOld, require } from "./node.js"

const library = requireBundle(nodeIsTooOld ? "library-forwarded.js" : "library.js")

export const Invalid = library.Invalid
export const openVillage = nodeIsTooOld ? library.forwardingTo(require("./find-node.js").findNode) : library.openVillage
