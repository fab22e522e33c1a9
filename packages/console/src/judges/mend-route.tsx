// A route where it is seen: the rule that chose it, a way to try its message again, and a way to correct it.
import type { Trial } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { nameOf, revision } from "../daemon/village.ts"
import { Correction } from "./correction.tsx"
import { describeDestination, describeRule } from "./destination.ts"
import { Outcome } from "./outcome.tsx"
import { linkToRule, loadRoutes, type TakenRoute } from "./routes.ts"
import { Stale } from "./stale.tsx"
import { words } from "./words.ts"

/** The route at `step`, for a row that already says where it went. Without that, each of the request's, with its judge. */
export function MendRoute({ request, step }: { request: string; step?: string }): JSX.Element {
  const routes = useLoaded(() => loadRoutes(request, step), [request, step, revision.value])
  return (
    <>
      {routes.value?.map((route) => (
        <Route key={route.step} route={route} standsAlone={step === undefined} />
      ))}
      <Failure error={routes.error} />
    </>
  )
}

function Route({ route, standsAlone }: { route: TakenRoute; standsAlone: boolean }): JSX.Element {
  const t = words()
  const { judge, request, rule, when, taken, then, message, choices } = route
  const [isCorrecting, setCorrecting] = useState(false)
  const [last, setLast] = useState<{ readonly trial: Trial; readonly revision: string | undefined }>()
  const attempt = useAction(async () => {
    const inPlaceOf = { request, call: route.call }
    setLast({ revision: revision.value, trial: await call("POST", `judges/${judge}/try`, { message, inPlaceOf }) })
  })
  const isStale = last && last.revision !== revision.value

  return (
    <div class="mend-route stack" role="group" aria-label={`${nameOf(judge)}: ${describeRule(rule)}`}>
      <div class="row wrap">
        <p>
          {standsAlone && `${nameOf(judge)} → ${taken ? describeDestination(taken, then) : t.noRoute} · `}
          <a href={linkToRule(route)}>
            {describeRule(rule)} {when && <code>{when}</code>}
          </a>
        </p>
        {message !== undefined && choices.length > 0 && (
          <div class="row">
            <button class="button" aria-disabled={attempt.busy} onClick={attempt.run}>
              {attempt.busy && <span class="spinner" />}
              {t.tryMessage}
            </button>
            <button class="button" aria-expanded={isCorrecting} onClick={() => setCorrecting(!isCorrecting)}>
              {t.wrongRoute}
            </button>
          </div>
        )}
      </div>
      {isCorrecting && <Correction route={route} />}
      <Failure error={attempt.error} />
      <div class="result" aria-live="polite">
        {last && (
          <details class="panel" open>
            <summary class="label">{t.today}</summary>
            <div class={isStale ? "outcome stack stale" : "outcome stack"}>
              {isStale && <Stale />}
              <Outcome trial={last.trial} />
            </div>
          </details>
        )}
      </div>
    </div>
  )
}
