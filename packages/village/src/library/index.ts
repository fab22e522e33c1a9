// The package's main export: the runtime that the command uses, behind promises.
import { openEngine } from "./engine.ts"
import { openingWith } from "./open-village.ts"

export { Invalid } from "@village/core/problems/problem"

export const openVillage: ReturnType<typeof openingWith> = openingWith(openEngine)
