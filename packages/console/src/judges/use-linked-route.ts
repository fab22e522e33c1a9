// The route that the address names, when the person has come from one to mend it.
import type { Checked, Problem } from "@village/server/views/bodies"
import { useMemo } from "preact/hooks"
import { useLoaded } from "../daemon/hooks.ts"
import { place } from "../daemon/place.ts"
import { loadRoutes, type TakenRoute } from "./routes.ts"

interface LinkedRoute {
  readonly route?: TakenRoute
  /** Where its rule stood when the page opened. */
  readonly place?: Problem["place"]
  /** Its condition, if no rule had that one any more. */
  readonly lost?: string | undefined
}

export function useLinkedRoute(rules: Checked["rules"] | undefined): LinkedRoute {
  const { request, step } = place.value.query
  const { value: route } = useLoaded(
    async () => (request ? (await loadRoutes(request, step))[0] : undefined),
    [request, step],
  )
  // Found only once, since the selection must not jump back while the person types.
  return useMemo(() => {
    if (!route || !rules) return {}
    // Rules may have been added or moved since, so the condition counts before the number.
    const same = route.when === undefined ? [] : rules.filter(({ when }) => when === route.when)
    const numbered = rules.find(({ rule }) => rule === route.rule)
    const found = same.find((each) => each === numbered) ?? same[0] ?? numbered
    return { route, place: found?.place, lost: same.length === 0 && rules.length > 0 ? route.when : undefined }
  }, [route?.request, route?.step, rules === undefined])
}
