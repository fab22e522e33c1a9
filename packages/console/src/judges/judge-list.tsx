import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { JudgeBadge } from "../controls/badge.tsx"
import { Empty } from "../controls/states.tsx"
import { linkTo } from "../daemon/place.ts"
import { OlderBadge } from "./older-version.tsx"
import { words } from "./words.ts"

export function JudgeList({ village: { judges, reception } }: { village: Village }): JSX.Element {
  const t = words()
  if (judges.length === 0) return <Empty icon="map" title={t.noJudges} help={t.noJudgesHelp} />
  return (
    <div class="page">
      <h2>{t.views.judges}</h2>
      <ul class="judge-list card">
        {judges.map((judge) => (
          <li key={judge.id}>
            <a class="row wrap" href={linkTo("judges", judge.id)}>
              <span class="mark judge" />
              <strong class="clip">{judge.name}</strong>
              <JudgeBadge status={judge.status} />
              <OlderBadge judge={judge} />
              {judge.id === reception && <span class="faint small">{t.reception}</span>}
              {judge.outline && (
                <span class="outline faint small">
                  {t.outline(judge.outline.questions.length, judge.outline.rules)}
                </span>
              )}
            </a>
          </li>
        ))}
      </ul>
    </div>
  )
}
