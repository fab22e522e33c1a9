import type { JSX } from "preact"
import { Badge } from "../controls/badge.tsx"
import { words } from "./words.ts"

/** Marks a result that is not of what the page now shows. */
export const Stale = ({ why = words().outdated }: { why?: string }): JSX.Element => (
  <p class="warn small">
    <Badge tone="warn" text={words().stale} /> {why}
  </p>
)
