import { getSystemErrorMessage } from "node:util"
import { Invalid } from "./problem.ts"

/** What the system said of a file, such as "permission denied". */
export function fileProblem(path: string, verb: "read" | "written", cause: unknown): Invalid {
  const { errno, message } = cause as NodeJS.ErrnoException
  return new Invalid({
    problems: [{ path, message: `cannot be ${verb}: ${errno ? getSystemErrorMessage(errno) : message}` }],
  })
}
