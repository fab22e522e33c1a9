import type { Judge } from "@village/server/views/bodies"
import { words } from "./words.ts"

/** Empty for an active judge. */
export function whyInactive({ status, missingTargets, problem }: Judge): string {
  const t = words()
  if (status === "disabled") return t.whyDisabled
  if (status === "no_file") return t.whyNoFile
  if (status === "missing_targets") return t.whyMissing(missingTargets.map((id) => `\`${id}\``).join(", "))
  // The status already says that there is none, so say what to set.
  if (status === "no_decision_model") return problem?.fix ?? problem?.message ?? ""
  return problem?.message ?? ""
}
