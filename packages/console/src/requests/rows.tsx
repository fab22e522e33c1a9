// A request's tree, with a bar for when each part ran. A row opens to show what it was sent and what it gave back.
import type { Timeline } from "@village/server/views/bodies"
import type { ComponentChildren, JSX } from "preact"
import { Sentence } from "../controls/states.tsx"
import { linkTo } from "../daemon/place.ts"
import { MendRoute } from "../judges/mend-route.tsx"
import { dollars, duration, figure } from "../words/figures.ts"
import { words } from "./words.ts"
import { Diff } from "./diff.tsx"
import { Arguments, CallSentence, type Row, titleOf, translated } from "./row-wording.tsx"

export function Rows({ request, rows, now }: Pick<Timeline, "request" | "rows" | "now">): JSX.Element {
  const t = words()
  const began = rows[0]?.start ?? now
  const span = Math.max(1, (rows[0]?.end ?? now) - began)
  const share = (ms: number): string => `${Math.min(100, Math.max(0, (ms / span) * 100))}%`
  /** By depth: the names of the rows that the one being drawn lies in. */
  const above: Array<string> = []
  return (
    <div class="timeline card">
      <div class="columns head" aria-hidden="true">
        <span>{t.step}</span>
        <span class="row apart">
          <span>0</span>
          {duration(span)}
        </span>
        <span class="figure">{t.duration}</span>
        <span class="figure tokens">{t.tokens}</span>
      </div>
      {rows.map((row, at) => {
        const { kind, step, depth, name, detail, failed, start, end, message, reply } = row
        above[depth] = name
        const took = (end ?? now) - start
        // Why a member failed is shown without being asked for.
        const reason = failed && (kind === "turn" || kind === "judge") && !detail.endsWith("cancelled") && reply
        const gaveBack = !reason && !row.call?.diff && reply
        const [, waiting, item] = (kind === "wait" && /^(.*waiting) \(\w+ (\S+)\)$/.exec(detail)) || []
        const hasText = Boolean(message || gaveBack)
        const [Whole, Line] = hasText ? (["details", "summary"] as const) : (["div", "div"] as const)
        return (
          <div
            key={kind === "note" ? at : `${kind} ${step}`}
            class={`step ${kind} ${failed ? "failed" : ""}`}
            style={{ "--depth": depth }}
          >
            <Whole>
              <Line class="columns">
                <span class="who">
                  <span class={`mark ${kind === "turn" ? "servant" : kind}`} />
                  <span class="clip">{titleOf(row)}</span>
                </span>
                <span class="lane">
                  <span
                    class={end === null ? "bar open" : "bar"}
                    style={{ left: share(start - began), width: share(took) }}
                  />
                </span>
                <span class="figure">{kind !== "note" && duration(took)}</span>
                <Spent row={row} />
                {kind === "tool" ? (
                  <CallSentence row={row} who={above[depth - 1] ?? ""} />
                ) : (
                  detail && kind !== "request" && <span class="detail">{translated(waiting ?? detail)}</span>
                )}
              </Line>
              {hasText && (
                <div class="texts stack">
                  {message && (
                    <Quote title={t.received}>{kind === "tool" ? <Arguments json={message} /> : message}</Quote>
                  )}
                  {gaveBack && <Quote title={t.replied}>{gaveBack}</Quote>}
                </div>
              )}
            </Whole>
            <div class="below">
              {reason && (
                <p class="text bad">
                  <Sentence text={reason} />
                </p>
              )}
              {item && <a href={linkTo("inbox", item)}>{t.openItem}</a>}
              {row.call?.diff && <Diff lines={row.call.diff} />}
              {kind === "judge" && <MendRoute key={detail} request={request} step={step} />}
            </div>
          </div>
        )
      })}
    </div>
  )
}

function Spent({ row: { inputTokens, outputTokens, cost, unpriced } }: { row: Row }): JSX.Element {
  const tokens = inputTokens + outputTokens
  return (
    <span class="figure tokens">
      {tokens > 0 && figure(tokens)}
      {cost !== undefined && (
        <span class="cost" title={unpriced && dollars(cost) + words().unpriced(unpriced)}>
          {dollars(cost)}
          {unpriced && "+"}
        </span>
      )}
    </span>
  )
}

const Quote = ({ title, children }: { title: string; children: ComponentChildren }): JSX.Element => (
  <div>
    <h4 class="label">{title}</h4>
    <div class="quote" tabIndex={0}>
      {children}
    </div>
  </div>
)
