import type { Requester } from "@village/runtime/state/requester"
import { approveAtTerminal } from "../approvals/prompt.ts"
import { warn } from "../terminal/output.ts"

/** The person who typed the command: they see warnings, and are asked for approvals if they are at a terminal. */
export const personAtCommand: Requester = { approve: approveAtTerminal, onWarning: warn }
