// The package's main export: the runtime that the command uses, behind promises.
import type { OpenVillage, VillageOptions } from "./api.ts"
import { openService } from "./engine.ts"
import { withPromises } from "./promises.ts"

export { Invalid } from "./api.ts"

/** Opens the village in `dir`. Edits to its files apply to the next request. */
export function openVillage<Tools>(dir: string, options?: VillageOptions<Tools>): Promise<OpenVillage> {
  return withPromises(openService(dir, options))
}
