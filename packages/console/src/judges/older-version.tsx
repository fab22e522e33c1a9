import type { Judge } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Badge } from "../controls/badge.tsx"
import { Icon } from "../controls/icon.tsx"
import { Sentence } from "../controls/states.tsx"
import { words } from "./words.ts"

/** An edit on disk broke its file, and the daemon goes on with the version before. */
const servesOlder = ({ brokenOnDisk, status }: Judge): boolean => brokenOnDisk !== undefined && status === "active"

export const OlderBadge = ({ judge }: { judge: Judge }): JSX.Element | null =>
  servesOlder(judge) ? <Badge tone="warn" text={words().olderVersion} /> : null

export function OlderVersion({ judge, path }: { judge: Judge; path: string }): JSX.Element | null {
  const t = words()
  if (!servesOlder(judge)) return null
  const { place, message } = judge.brokenOnDisk!
  return (
    <div class="notice bad" role="alert">
      <Icon name="warning" />
      <div class="text">
        <p>
          <Sentence text={t.olderServing(path)} />
        </p>
        <p>
          <Sentence text={place ? `${t.line(place.line)}: ${message}` : message} />
        </p>
      </div>
    </div>
  )
}
