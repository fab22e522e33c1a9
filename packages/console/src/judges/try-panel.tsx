import type { Trial } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { nameOf } from "../daemon/village.ts"
import { words } from "./words.ts"

/** `amount=1500 tier=gold`. A name with no value is sent too, so that the daemon says what is wrong. */
const factsIn = (typed: string): Record<string, string> =>
  Object.fromEntries(
    Array.from(typed.matchAll(/([^\s=]+)(?:\s*=\s*(\S*))?/g), ([, name, value = ""]) => [name!, value]),
  )

export function TryPanel({ id, text }: { id: string; text: string }): JSX.Element {
  const t = words()
  const [message, setMessage] = useState("")
  const [typedFacts, setTypedFacts] = useState("")
  const [last, setLast] = useState<{ readonly text: string; readonly trial?: Trial }>()
  const attempt = useAction(async () => {
    setLast({ text })
    setLast({
      text,
      trial: await call<Trial>("POST", `judges/${id}/try`, { message, text, facts: factsIn(typedFacts) }),
    })
  })
  const ready = message.trim() !== "" && !attempt.busy
  return (
    <section class="try stack" aria-label={t.tryTitle}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault()
          if (ready) attempt.run(undefined)
        }}
      >
        <h3 class="label">{t.tryTitle}</h3>
        <MessageBox label={t.sample} value={message} onChange={setMessage} />
        {/\bfacts\b|\bnow\.|\battempt\b/.test(text) && (
          <input
            class="field mono"
            aria-label={t.facts}
            placeholder={t.factsHint}
            value={typedFacts}
            onInput={({ currentTarget }) => setTypedFacts(currentTarget.value)}
          />
        )}
        <div class="row apart">
          <p class="faint small">{t.tryHelp}</p>
          <button class="button" aria-disabled={!ready}>
            {attempt.busy && <span class="spinner" />}
            {t.try}
          </button>
        </div>
      </form>
      <Failure error={last?.text === text && attempt.error} />
      <div class="stack" aria-live="polite">
        {last?.trial && last.text !== text && <p class="warn small">{t.outdated}</p>}
        {last?.trial?.wouldAsk && <p class="warn small">{t.wouldAsk(nameOf(last.trial.wouldAsk))}</p>}
        {last?.trial && <Outcome trial={last.trial} />}
      </div>
    </section>
  )
}

function routeOf({ outcome, to, then = [], reason = "" }: Trial["chain"][number]): string {
  const t = words()
  if (outcome === "undecided") return t.undecided(reason)
  if (to.length === 0) return outcome === "accepted" ? t.accepts : outcome === "retried" ? t.retries : t.returns
  return [to.map(nameOf).join(", "), ...then.map(nameOf)].join(" → ")
}

function Outcome({ trial }: { trial: Trial }): JSX.Element {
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
      <div class="ruling">
        <strong>
          {typeof rule === "number" ? t.rule(rule) : t.otherwise} → {routeOf(trial)}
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
