import type { JSX } from "preact"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { words } from "./words.ts"

export function CancelButton({ request }: { request: string }): JSX.Element {
  const cancel = useAction(() => call("POST", `requests/${request}/cancel`))
  return (
    <>
      <button class="button" aria-disabled={cancel.busy} onClick={cancel.run}>
        {words().cancel}
      </button>
      <Failure error={cancel.error} />
    </>
  )
}
