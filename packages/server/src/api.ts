// Every group of routes that the daemon serves.
import type { Routes } from "./routes/route.ts"
import { approvalRoutes } from "./routes/approvals.ts"
import { consoleRoutes } from "./routes/console.ts"
import { historyRoutes } from "./routes/history.ts"
import { judgeRoutes } from "./routes/judges.ts"
import { mcpRoutes } from "./routes/mcp.ts"
import { healthRoutes, metricsRoutes } from "./routes/monitoring.ts"
import { openAiRoutes } from "./routes/openai.ts"
import { requestRoutes } from "./routes/requests.ts"
import { villageRoutes } from "./routes/village.ts"

export const api: ReadonlyArray<Routes> = [
  // One to a line, in the order in which /openapi.json lists them.
  requestRoutes,
  historyRoutes,
  approvalRoutes,
  villageRoutes,
  judgeRoutes,
  openAiRoutes,
  mcpRoutes,
  healthRoutes,
  metricsRoutes,
  consoleRoutes,
]
