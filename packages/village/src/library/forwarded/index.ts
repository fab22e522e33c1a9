// The package's main export on a Node that is too old for the runtime.
import type { openVillage } from "../index.ts"
import { withPromises } from "../promises.ts"
import { serviceInChild } from "./engine.ts"

export { Invalid } from "../api.ts"

export const forwardingTo =
  (findNode: () => string): typeof openVillage =>
  (dir, options) =>
    withPromises(serviceInChild(findNode)(dir, options))
