// What stands in a view's place while it is loading, empty or broken.
import type { ComponentChildren, JSX } from "preact"
import { Refused } from "../daemon/client.ts"
import type { Loaded } from "../daemon/hooks.ts"
import { words } from "./words.ts"
import { Icon, type IconName } from "./icon.tsx"

/** A sentence of ours or of the daemon's, in which backticks mark code. */
export const Sentence = ({ text }: { text: string }): JSX.Element => (
  <>{text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>
)

export function Failure({ error, children }: { error: unknown; children?: ComponentChildren }): JSX.Element | null {
  if (!error) return null
  return (
    <div class="notice bad" role="alert">
      <Icon name="warning" />
      <p class="text">
        <Sentence text={error instanceof Refused ? error.message : words().unreachable} />
      </p>
      {children}
    </div>
  )
}

/** For a value that has not come. */
export function Pending({ of: { error, reload } }: { of: Pick<Loaded<unknown>, "error" | "reload"> }): JSX.Element {
  return (
    <div class="blank">
      {error ? (
        <Failure error={error}>
          <button class="button" onClick={reload}>
            {words().retry}
          </button>
        </Failure>
      ) : (
        <span class="spinner" role="status" aria-label={words().loading} />
      )}
    </div>
  )
}

export const Empty = ({ icon, title, help }: { icon: IconName; title: string; help: string }): JSX.Element => (
  <div class="blank">
    <Icon name={icon} />
    <h3>{title}</h3>
    <p>
      <Sentence text={help} />
    </p>
  </div>
)
