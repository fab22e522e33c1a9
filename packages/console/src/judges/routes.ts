// The routes that judges took in a request.
import type { PastRoute, PastRoutes } from "@village/server/views/judge-bodies"
import { get } from "../daemon/client.ts"
import { linkTo } from "../daemon/place.ts"

export interface TakenRoute extends PastRoute {
  readonly request: string
}

/** All of them, or the one at `step`. */
export async function loadRoutes(request: string, step?: string): Promise<Array<TakenRoute>> {
  const { routes } = await get<PastRoutes>(`requests/${encodeURIComponent(request)}/routes`)
  return routes.flatMap((route) => (step === undefined || route.step === step ? { ...route, request } : []))
}

/** The judge's page, with the route's rule selected and its message ready to try. */
export const linkToRule = ({ judge, request, step }: TakenRoute): string => linkTo("judges", judge, { request, step })
