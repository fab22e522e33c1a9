// What a draft would have done to past requests.
import type { Replayed } from "@village/server/views/judge-bodies"
import type { JSX, Ref } from "preact"
import { Failure, Sentence } from "../controls/states.tsx"
import type { Loaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { describeDestination } from "./destination.ts"
import { Stale } from "./stale.tsx"
import type { Draft } from "./use-draft.ts"
import type { Report } from "./use-report.ts"
import { words } from "./words.ts"

export function summaryOf({ total, changed, skipped }: Replayed): string {
  const t = words()
  const parts = [total > 0 && t.wouldChange(changed, total), skipped > 0 && t.skipped(skipped)]
  return parts.filter(Boolean).join(" · ") || t.noPast
}

interface Props {
  readonly draft: Draft
  readonly replay: Loaded<Report<Replayed> | undefined>
  readonly sectionRef: Ref<HTMLElement>
}

export function PastRequests({ draft, replay, sectionRef }: Props): JSX.Element {
  const t = words()
  const report = draft.unsaved ? replay.value : undefined
  return (
    <section ref={sectionRef} class="report card stack" aria-label={t.pastRequests} tabIndex={-1}>
      <h3>{t.pastRequests}</h3>
      <Failure error={replay.error} />
      {report && report.text !== draft.text && <Stale />}
      {report ? <Moves {...report} /> : <p class="faint">{draft.unsaved && draft.valid ? t.checking : t.pastHelp}</p>}
    </section>
  )
}

function Moves(report: Replayed): JSX.Element {
  const t = words()
  return (
    <>
      <div>
        <p class={report.changed > 0 ? "headline warn" : "headline"}>{summaryOf(report)}</p>
        <p class="faint small">{t.replayHelp}</p>
      </div>
      {report.skipped > 0 && (
        <p class="warn small">
          <Sentence text={t.whySkipped(report.reworded.map((name) => `\`${name}\``).join(", "))} />
        </p>
      )}
      <ul class="entries">
        {report.moves.map((move) => (
          <li>
            <dl class="pairs">
              <dt>{t.was}</dt>
              <dd>{describeDestination(move.old, move.oldThen)}</dd>
              <dt>{t.wouldBe}</dt>
              <dd>
                <strong>{describeDestination(move.new, move.newThen)}</strong> · {t.calls(move.calls)}
              </dd>
            </dl>
            {move.latest.map(({ request, message }) => (
              <a class="clip example" href={linkTo("requests", request)}>
                {message || request}
              </a>
            ))}
          </li>
        ))}
      </ul>
    </>
  )
}
