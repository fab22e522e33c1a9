import type { Judge } from "@village/runtime/daemon/bodies"
import { words } from "../words/language.ts"

/** Empty for an active judge. */
export function whyInactive({ status, missingTargets, problem }: Judge): string {
  const t = words()
  if (status === "disabled") return t.whyDisabled
  if (status === "no_file") return t.whyNoFile
  if (status === "missing_targets") return t.whyMissing(missingTargets.map((id) => `\`${id}\``).join(", "))
  return problem?.message ?? ""
}
