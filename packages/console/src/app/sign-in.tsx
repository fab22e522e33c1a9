import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Sentence } from "../controls/states.tsx"
import { refusal, signIn } from "../daemon/client.ts"
import { tokenIn } from "../daemon/place.ts"
import { words } from "./words.ts"
import { TopBar } from "./top-bar.tsx"

export function SignIn(): JSX.Element {
  const t = words()
  const [typed, setTyped] = useState("")
  return (
    <>
      <TopBar />
      <main class="sign-in">
        <form
          onSubmit={(event) => {
            event.preventDefault()
            signIn(tokenIn(typed.trim()) ?? typed.trim())
          }}
        >
          <h2>{t.signInTitle}</h2>
          <p class="faint">
            <Sentence text={t.signInHelp} />
          </p>
          {refusal.value && (
            <div class={refusal.value === "wrong" ? "notice bad" : "notice warn"} role="alert">
              <p>
                <Sentence text={t.refusals[refusal.value]} />
              </p>
            </div>
          )}
          <input
            class="field"
            type="password"
            autocomplete="off"
            autofocus
            required
            aria-label={t.token}
            placeholder={t.token}
            onInput={({ currentTarget }) => {
              setTyped(currentTarget.value)
              if (refusal.value === "wrong") refusal.value = undefined
            }}
          />
          <button class="button primary">{t.signIn}</button>
        </form>
      </main>
    </>
  )
}
