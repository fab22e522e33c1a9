import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Sentence } from "../controls/states.tsx"
import { token, tokenWasRefused } from "../daemon/client.ts"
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
            token.value = typed.trim()
          }}
        >
          <h2>{t.signInTitle}</h2>
          <p class="faint">
            <Sentence text={t.signInHelp} />
          </p>
          {tokenWasRefused.value && (
            <p class="notice bad" role="alert">
              {t.tokenRefused}
            </p>
          )}
          <input
            class="field"
            type="password"
            autocomplete="off"
            autofocus
            required
            aria-label={t.token}
            placeholder={t.token}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          <button class="button primary">{t.signIn}</button>
        </form>
      </main>
    </>
  )
}
