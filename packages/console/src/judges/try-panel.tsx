import type { Trial } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks"
import { keepInView } from "../controls/in-view.ts"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { Outcome } from "./outcome.tsx"
import type { TakenRoute } from "./routes.ts"
import { Stale } from "./stale.tsx"
import { words } from "./words.ts"

/** `amount=1500 tier=gold`. A name with no value is sent too, so that the daemon says what is wrong. */
const factsIn = (typed: string): Record<string, string> =>
  Object.fromEntries(
    Array.from(typed.matchAll(/([^\s=]+)(?:\s*=\s*(\S*))?/g), ([, name, value = ""]) => [name!, value]),
  )

interface Inputs {
  readonly text: string
  readonly message: string
  readonly facts: string
}

function whyStale(tried: Inputs, now: Inputs): string | undefined {
  const t = words()
  if (tried.message !== now.message) return t.otherMessage
  if (tried.text !== now.text) return t.outdated
  return tried.facts === now.facts ? undefined : t.otherFacts
}

/** With `route`, it starts with that route's message. */
export function TryPanel({
  id,
  text,
  route,
}: {
  id: string
  text: string
  route: TakenRoute | undefined
}): JSX.Element {
  const t = words()
  const [message, setMessage] = useState("")
  const [facts, setFacts] = useState("")
  useEffect(() => setMessage((typed) => route?.message ?? typed), [route?.message])
  const inPlaceOf = route?.message === message ? { request: route.request, call: route.call } : undefined

  const [last, setLast] = useState<Inputs & { readonly trial: Trial }>()
  const attempt = useAction(async () => {
    setLast(undefined)
    const trial = await call<Trial>("POST", `judges/${id}/try`, { message, text, facts: factsIn(facts), inPlaceOf })
    setLast({ text, message, facts, trial })
  }, [text, message, facts])
  const ready = message.trim() !== "" && !attempt.busy
  const stale = last && whyStale(last, { text, message, facts })

  const panel = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (last || attempt.error) keepInView(panel.current)
  }, [last, attempt.error])

  return (
    <section ref={panel} class="try stack" aria-label={t.tryTitle}>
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
            value={facts}
            onInput={({ currentTarget }) => setFacts(currentTarget.value)}
          />
        )}
        <div class="row apart">
          <p class="faint small">
            {t.tryHelp} {inPlaceOf && t.asInRequest}
          </p>
          <button class="button" aria-disabled={!ready}>
            {attempt.busy && <span class="spinner" />}
            {t.try}
          </button>
        </div>
      </form>
      <Failure error={attempt.error} />
      <div class={stale ? "outcome stack stale" : "outcome stack"} aria-live="polite">
        {stale && <Stale why={stale} />}
        {last && <Outcome trial={last.trial} />}
      </div>
    </section>
  )
}
