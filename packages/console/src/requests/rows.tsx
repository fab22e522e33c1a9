// A request's tree, with a bar for when each part ran. A row opens to show what it was sent and what it gave back.
import type { Timeline } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { nameOf } from "../daemon/village.ts"
import { dollars, duration, figure } from "../words/figures.ts"
import { words } from "./words.ts"

type Row = Timeline["rows"][number]

const translated = (text: string): string => text.replaceAll(/\S+/g, (word) => words().terms.get(word) ?? word)

function titleOf({ kind, name }: Row): string {
  if (kind === "request") return words().request
  return kind === "turn" || kind === "judge" || kind === "wait"
    ? nameOf(name)
    : kind === "tool"
      ? name
      : translated(name)
}

export function Rows({ rows, now }: Pick<Timeline, "rows" | "now">): JSX.Element {
  const t = words()
  const began = rows[0]?.start ?? now
  const span = Math.max(1, (rows[0]?.end ?? now) - began)
  const share = (ms: number): string => `${Math.min(100, Math.max(0, (ms / span) * 100))}%`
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
        const { kind, step, depth, detail, failed, start, end, cost, message, reply } = row
        const took = (end ?? now) - start
        const tokens = row.inputTokens + row.outputTokens
        const hasText = Boolean(message || reply)
        const [Whole, Line] = hasText ? (["details", "summary"] as const) : (["div", "div"] as const)
        return (
          <Whole key={kind === "note" ? at : `${kind} ${step}`} class={`step ${kind} ${failed ? "failed" : ""}`}>
            <Line class="columns">
              <span class="who" style={{ "--depth": depth }}>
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
              <span class="figure tokens">
                {tokens > 0 && figure(tokens)}
                {cost !== undefined && <span class="cost">{dollars(cost)}</span>}
                {cost !== undefined && row.unpriced && (
                  <span class="cost" title={row.unpriced.join(", ")}>
                    {t.unpriced([])}
                  </span>
                )}
              </span>
              {detail && kind !== "request" && (
                <span class="detail" style={{ "--depth": depth }}>
                  {translated(detail)}
                </span>
              )}
            </Line>
            {hasText && (
              <div class="texts stack">
                <Quote title={t.received} text={message} />
                <Quote title={t.replied} text={reply} />
              </div>
            )}
          </Whole>
        )
      })}
    </div>
  )
}

const Quote = ({ title, text }: { title: string; text: string | undefined }): JSX.Element | null =>
  text ? (
    <div>
      <h4 class="label">{title}</h4>
      <pre class="quote">{text}</pre>
    </div>
  ) : null
