// Week by week: who decided the judge's calls, and how right it was when it decided alone.
import type { Weeks } from "@village/server/views/judge-bodies"
import type { JSX } from "preact"
import { Pending, Sentence } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { inSight, nameOf, revision } from "../daemon/village.ts"
import { day, figure, percent } from "../words/figures.ts"
import { words } from "./words.ts"

type Week = Weeks["weeks"][number]

const DECIDERS = ["alone", "byPerson", "byModel", "onFacts"] as const

export function Learning({ id }: { id: string }): JSX.Element {
  const t = words()
  const loaded = useLoaded(() => get<Weeks>(`judges/${id}/weeks`), [revision.value, inSight.value])
  const { value } = loaded
  return (
    <section class="report card stack" aria-label={t.learningCurve}>
      <h3>{t.learningCurve}</h3>
      {value ? <Figures {...value} /> : <Pending of={loaded} />}
      {value && (value.weeks.length > 0 ? <Curve weeks={value.weeks} /> : <p class="faint">{t.noWeeks}</p>)}
    </section>
  )
}

function Figures({ weeks, audited, learning }: Weeks): JSX.Element {
  const t = words()
  const last = weeks.findLast(({ calls }) => calls > 0)
  // Only an interval that lies wholly below the promise shows it to be broken.
  const breaksPromise = audited && learning && audited.interval[1] < learning.precision
  return (
    <>
      <dl class="figures">
        <div>
          <dt>{t.decidedAlone}</dt>
          <dd class="headline">{last ? percent(last.alone) : "–"}</dd>
          {last && <dd>{t.inWeekOf(day(last.week))}</dd>}
        </div>
        <div>
          <dt>{t.auditedPrecision}</dt>
          <dd class={breaksPromise ? "headline bad" : "headline"}>{audited ? percent(audited.precision) : "–"}</dd>
          <dd>{audited ? t.agreed(audited.agreed, audited.audits) : t.noAudits}</dd>
          {audited && <dd>{t.interval(percent(audited.interval[0]), percent(audited.interval[1]))}</dd>}
        </div>
        {learning && (
          <div>
            <dt>{t.promised}</dt>
            <dd class="headline">{percent(learning.precision)}</dd>
            <dd>{learning.ask === "decisionModel" ? t.modelTeaches : t.teacher(nameOf(learning.ask))}</dd>
          </div>
        )}
      </dl>
      {!learning && (
        <p class="faint small">
          <Sentence text={t.doesNotLearn} />
        </p>
      )}
    </>
  )
}

/** A table whose bars make the curve, so it reads the same by eye and by screen reader. */
function Curve({ weeks }: { weeks: ReadonlyArray<Week> }): JSX.Element {
  const t = words()
  return (
    <>
      <table class="curve">
        <thead>
          <tr>
            <th>{t.week}</th>
            <th>{t.callsHeading}</th>
            <th class="shares">{t.whoDecided}</th>
            <th>{t.deciders.alone}</th>
            <th>{t.auditedPrecision}</th>
          </tr>
        </thead>
        <tbody>
          {weeks.map((week) => (
            <tr>
              <th scope="row">{day(week.week)}</th>
              <td>{figure(week.calls)}</td>
              <td class="shares">
                <Shares week={week} />
              </td>
              <td>{percent(week.alone)}</td>
              <td>{week.audited ? `${percent(week.audited.precision)} (${figure(week.audited.audits)})` : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="deciders row wrap faint small" aria-hidden="true">
        {DECIDERS.filter((by) => weeks.some((week) => week[by] > 0)).map((by) => (
          <li class="row">
            <span class="share" data-by={by} />
            {t.deciders[by]}
          </li>
        ))}
      </ul>
    </>
  )
}

function Shares({ week }: { week: Week }): JSX.Element {
  const deciders = DECIDERS.filter((by) => week[by] > 0)
  const label = deciders.map((by) => `${words().deciders[by]} ${percent(week[by])}`).join(", ") || "–"
  return (
    <div role="img" aria-label={label} title={label}>
      {deciders.map((by) => (
        <span class="share" data-by={by} style={{ flexGrow: week[by] * 100 }} />
      ))}
    </div>
  )
}
