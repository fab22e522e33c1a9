import type { ServantEntry } from "./world.ts"

const ONLY_READING = new Set(["grep", "fd", "diff", "rag", "room_log", "blackboard", "ask_user", "explorer_gate"])

/** Whether a servant could change its work folder. One that names only tools that read cannot, `readOnly` or not. */
export const mayWrite = ({ readOnly, command, enabledTools }: typeof ServantEntry.Type): boolean =>
  !readOnly && (command !== undefined || !enabledTools?.every((name) => ONLY_READING.has(name)))
