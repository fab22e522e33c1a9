// What came of trying a message: the route, every probability, and why each rule held or failed.
import type { Trial } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Icon } from "../controls/icon.tsx"
import { nameOf } from "../daemon/village.ts"
import { describeDestination, describeRule } from "./destination.ts"
import { words } from "./words.ts"

function routeOf({ outcome, to, then, reason = "" }: Trial["chain"][number]): string {
  const t = words()
  if (outcome === "undecided") return t.undecided(reason)
  return outcome === "accepted" ? t.accepts : outcome === "retried" ? t.retries : describeDestination(to, then)
}

export function Outcome({ trial }: { trial: Trial }): JSX.Element {
  const t = words()
  const { outcome, rule, note, reason = "", detail, answers, labels, rules } = trial
  if (outcome === "undecided") {
    return (
      <p class="notice warn text">
        {t.undecided(reason)} {detail}
      </p>
    )
  }
  return (
    <>
      {trial.wouldAsk && <p class="warn small">{t.wouldAsk(nameOf(trial.wouldAsk))}</p>}
      <div class="ruling">
        <strong>
          {describeRule(rule)} → {routeOf(trial)}
        </strong>
        {trial.chain.map((next) => (
          <p class="small">
            {nameOf(next.judge)} → {routeOf(next)}
          </p>
        ))}
        {trial.reply && <p class="text small">{trial.reply}</p>}
        {note && <p class="text small">{note}</p>}
      </div>
      {Object.entries(answers).map(([name, answer]) => (
        <Answer name={name} answer={answer} labels={labels[name] ?? []} />
      ))}
      <ol class="rules">
        {rules.map((explained) => (
          <Rule {...explained} ran={explained.rule === rule} />
        ))}
      </ol>
    </>
  )
}

function Answer(props: { name: string; answer: Trial["answers"][string]; labels: ReadonlyArray<string> }): JSX.Element {
  const { type, value, probabilities = [], margin, mean, stated } = props.answer
  const bars =
    type === "noul"
      ? [{ label: words().probability, p: Number(value), chosen: true }]
      : props.labels.map((label, at) => ({
          label: type === "score" ? `${at + 1} ${label}` : label,
          p: probabilities[at] ?? 0,
          chosen: value === (type === "score" ? at + 1 : label),
        }))
  const figures = Object.entries({ margin, mean }).flatMap(([key, n]) =>
    n === undefined ? [] : `${key} ${n.toFixed(2)}`,
  )
  return (
    <div class="answer" role="group" aria-label={props.name}>
      <div class="row apart">
        <h4 class="clip">{props.name}</h4>
        <span class="faint small">{[type, ...figures, ...(stated ? [words().stated] : [])].join(" · ")}</span>
      </div>
      {bars.map(({ label, p, chosen }) => (
        <div class={chosen ? "odds chosen" : "odds"}>
          <span class="clip" title={label}>
            {label}
          </span>
          <span class="track">
            <span style={{ width: `${p * 100}%` }} />
          </span>
          <span>{p.toFixed(2)}</span>
        </div>
      ))}
    </div>
  )
}

function Rule({ rule, when, holds, because, untried, ran }: Trial["rules"][number] & { ran: boolean }): JSX.Element {
  const t = words()
  const values = new Set(because.map(({ subject, value }) => `${subject} = ${value}`))
  return (
    <li class={ran ? "ran" : ""}>
      <Icon name={holds ? "check" : "cross"} />
      <div>
        <p class="mono">{when}</p>
        <p class="faint small">
          {t.rule(rule)} · {ran ? t.matched : holds ? t.shadowed : untried ? t.untried : [...values].join(", ")}
        </p>
      </div>
    </li>
  )
}
