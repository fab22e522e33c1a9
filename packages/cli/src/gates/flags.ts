import { toggle } from "../program/flags.ts"

export const checkFlags = {
  requireChecks: toggle("require-checks", "Exit 0 or 1 on the required checks alone, with no decision model"),
  staged: toggle("staged", "As --require-checks, on what git would commit"),
}
