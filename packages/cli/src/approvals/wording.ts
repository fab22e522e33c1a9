import type { ApprovalRequest } from "@village/core/requests/approval"

export const wording = {
  command: { wish: "run a command", always: "this exact command" },
  mcp: { wish: "call an MCP tool", always: "this tool, with any arguments" },
  plan: { wish: "start a plan", always: "any plan" },
} as const satisfies Record<ApprovalRequest["kind"], object>
