import type { Trial } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { nameOf } from "../daemon/village.ts"
import { words } from "../words/language.ts"

export function TryPanel({ id, text }: { id: string; text: string }): JSX.Element {
  const t = words()
  const [message, setMessage] = useState("")
  const [last, setLast] = useState<{ readonly text: string; readonly trial?: Trial }>()
  const attempt = useAction(async () => {
    setLast({ text })
    setLast({ text, trial: await call<Trial>("POST", `judges/${id}/try`, { message, text }) })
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
        {last?.trial && <Outcome trial={last.trial} />}
      </div>
    </section>
  )
}

function Outcome({ trial }: { trial: Trial }): JSX.Element {
  const t = words()
  const { outcome, rule, to, note, reason = "", detail, answers, labels, rules } = trial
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
          {typeof rule === "number" ? t.rule(rule) : t.otherwise} → {to.map(nameOf).join(", ") || t.returns}
        </strong>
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
  const { type, value, probabilities = [], margin, mean } = props.answer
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
        <span class="faint small">{[type, ...figures].join(" · ")}</span>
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

function Rule({ rule, when, holds, because, ran }: Trial["rules"][number] & { ran: boolean }): JSX.Element {
  const t = words()
  const values = new Set(because.map(({ subject, value }) => `${subject} = ${value}`))
  return (
    <li class={ran ? "ran" : ""}>
      <Icon name={holds ? "check" : "cross"} />
      <div>
        <p class="mono">{when}</p>
        <p class="faint small">
          {t.rule(rule)} · {ran ? t.matched : holds ? t.shadowed : [...values].join(", ")}
        </p>
      </div>
    </li>
  )
}
