import type { Approval } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Failure } from "../controls/states.tsx"
import { call, get } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { linkTo } from "../daemon/place.ts"
import { nameOf, waitingApprovals } from "../daemon/village.ts"
import { words } from "./words.ts"

/** `query` picks those that are loaded, and `show` those of them that are shown. */
export function Approvals({ query, show }: { query: string; show: (approval: Approval) => boolean }): JSX.Element {
  const { value, reload } = useLoaded(() => get<Array<Approval>>(`approvals?${query}`), [query, waitingApprovals.value])
  return (
    <div class="approvals" aria-live="polite">
      {value?.filter(show).map((approval) => (
        <Question key={approval.id} approval={approval} onAnswered={reload} />
      ))}
    </div>
  )
}

function Question({ approval, onAnswered }: { approval: Approval; onAnswered: () => void }): JSX.Element {
  const t = words()
  const { id, status, request, agent, kind, lines } = approval
  const wish = t.wishes[kind](nameOf(agent))
  const { run, error } = useAction((answer: string) => call("POST", `approvals/${id}`, { answer }).then(onAnswered))
  return (
    <section class="approval stack" aria-label={wish}>
      <div class="row apart">
        <h3>{wish}</h3>
        {status === "waiting" && (
          <a class="small" href={linkTo("requests", request)}>
            {t.request}
          </a>
        )}
      </div>
      {status === "pending" && <p class="small">{t.wasRefused}</p>}
      <pre class="quote">{lines.join("\n")}</pre>
      <div class="row wrap">
        <button class="button primary" onClick={() => run("once")}>
          {t.once}
        </button>
        <button class="button" onClick={() => run("no")}>
          {t.refuse}
        </button>
        <button class="button quiet" onClick={() => run("always")}>
          {t.always[kind]}
        </button>
      </div>
      <Failure error={error} />
    </section>
  )
}
