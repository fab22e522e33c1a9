import { findBundle } from "./bundle.js"
import { findNode, nodeIsTooOld, require } from "./node.js"

const { fileURLToPath } = process.getBuiltinModule("node:url")

process.getBuiltinModule("node:module").enableCompileCache?.()

// Required, not awaited, so that CommonJS can require this module in turn.
const library = require(fileURLToPath(findBundle(nodeIsTooOld ? "library-forwarded.js" : "library.js")))

export const Invalid = library.Invalid
export const openVillage = nodeIsTooOld ? library.forwardingTo(findNode) : library.openVillage
