import { requireBundle } from "./bundle.js"
import { findNode, nodeIsTooOld } from "./node.js"

const library = requireBundle(nodeIsTooOld ? "library-forwarded.js" : "library.js")

export const Invalid = library.Invalid
export const openVillage = nodeIsTooOld ? library.forwardingTo(findNode) : library.openVillage
