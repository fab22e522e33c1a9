// Every group of routes that the daemon serves.
import type { Routes } from "./http/route.ts"
import { approvalRoutes } from "./routes/approvals.ts"
import { mcpRoutes } from "./routes/mcp.ts"
import { healthRoutes, metricsRoutes } from "./routes/monitoring.ts"
import { openAiRoutes } from "./routes/openai.ts"
import { requestRoutes } from "./routes/requests.ts"

export const api: ReadonlyArray<Routes> = [
  // One to a line, in the order in which /openapi.json lists them.
  requestRoutes,
  approvalRoutes,
  openAiRoutes,
  mcpRoutes,
  healthRoutes,
  metricsRoutes,
]
