// Calls every route of the daemon with each kind of token.
import { expect, test } from "vitest"
import { api } from "../packages/server/src/app.ts"
import { TOKENS, withCallers } from "./support/callers.ts"
import { serve, TOKEN } from "./support/daemon.ts"
import { makeVillage } from "./support/village.ts"

const CREDENTIALS = { nobody: "", stranger: "x".repeat(32), owner: TOKEN, caller: TOKENS.shop, person: TOKENS.duty }

const ANYONE = Object.keys(CREDENTIALS)
const OWNER = ["owner"]
const CALLERS = ["owner", "caller"]
const PEOPLE = ["owner", "person"]

/** Written out apart from the routes' own declarations, so that opening a route takes two deliberate edits. */
const WHO: Record<string, Array<string>> = {
  "GET /": ANYONE,
  "GET /console/:name": ANYONE,
  "GET /healthz": ANYONE,
  "POST /hooks/:id": ANYONE,
  "GET /.well-known/agent-card.json": ANYONE,
  "GET /v1/me": ["owner", "caller", "person"],

  "POST /v1/requests": CALLERS,
  "GET /v1/requests/:id": CALLERS,
  "GET /v1/requests/:id/events": CALLERS,
  "POST /v1/requests/:id/messages": CALLERS,
  "POST /v1/requests/:id/cancel": CALLERS,
  "DELETE /v1/customers/:id": CALLERS,
  "DELETE /v1/conversations/:name": CALLERS,
  "POST /v1/chat/completions": CALLERS,
  "GET /v1/models": CALLERS,
  "GET /v1/models/:model": CALLERS,
  "POST /v1/responses": CALLERS,
  "GET /v1/responses/:id": CALLERS,
  "POST /v1/responses/:id/cancel": CALLERS,
  "POST /a2a": CALLERS,
  "POST /mcp": CALLERS,
  "GET /mcp": CALLERS,
  "DELETE /mcp": CALLERS,

  "GET /v1/inbox": PEOPLE,
  "GET /v1/inbox/:id": PEOPLE,
  "GET /v1/inbox/:id/attachments": PEOPLE,
  "POST /v1/inbox/:id": PEOPLE,

  "GET /v1/requests": OWNER,
  "GET /v1/conversations": OWNER,
  "GET /v1/requests/:id/timeline": OWNER,
  "GET /v1/requests/:id/exchange": OWNER,
  "POST /v1/requests/:id/retry": OWNER,
  "GET /v1/requests/:id/diff": OWNER,
  "GET /v1/stats": OWNER,
  "GET /v1/approvals": OWNER,
  "POST /v1/approvals/:id": OWNER,
  "GET /v1/village": OWNER,
  "GET /v1/map": OWNER,
  "GET /v1/activity": OWNER,
  "GET /v1/judges/:id": OWNER,
  "PUT /v1/judges/:id": OWNER,
  "PATCH /v1/judges/:id": OWNER,
  "POST /v1/judges/:id/check": OWNER,
  "POST /v1/judges/:id/try": OWNER,
  "POST /v1/judges/:id/cases": OWNER,
  "POST /v1/judges/:id/test": OWNER,
  "POST /v1/judges/:id/replay": OWNER,
  "GET /v1/judges/:id/weeks": OWNER,
  "GET /v1/requests/:id/routes": OWNER,
  "GET /metrics": OWNER,
  "GET /openapi.json": OWNER,
}

test("each route takes the tokens that it is for, and no others", async () => {
  const routes = Object.values(api.groups).flatMap(({ endpoints }) => Object.values(endpoints))
  expect(routes.map(({ method, path }) => `${method} ${path}`).sort()).toEqual(Object.keys(WHO).sort())

  const daemon = await serve(await makeVillage(withCallers()))
  for (const { method, path } of routes) {
    for (const [kind, token] of Object.entries(CREDENTIALS)) {
      const body = method === "GET" ? undefined : {}
      const response = await daemon.as(token).fetch(path.replaceAll(/:\w+/g, "none"), body, { method })
      await response.body?.cancel()
      const refusal = [401, 403].includes(response.status) ? response.status : undefined
      const expected = kind === "nobody" || kind === "stranger" ? 401 : 403
      const line = `${method} ${path}`
      expect.soft(refusal, `${line} as ${kind}`).toBe(WHO[line].includes(kind) ? undefined : expected)
    }
  }
})
