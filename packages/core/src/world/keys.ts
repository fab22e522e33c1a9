// Keys are kept out of the files that servants can read and the journal may store.
import * as Result from "effect/Result"
import { Invalid, placeOf } from "../problems/problem.ts"

/** `apiKey` with any value, or a setting that names a variable with a value that is no variable's name. */
const HOLDS_A_KEY = /"api[-_]?key"\s*:\s*"[^"]|"(apiKeyEnv|secretEnv|tokenEnv)"\s*:\s*"(?:\w*[^\w"]|\d|whsec_\w{20})/i

/** Comes before any other check of a file, and gives no excerpt: any line that a problem quotes might hold the key. */
export function withoutKeys(path: string, text: string): Result.Result<void, Invalid> {
  const key = HOLDS_A_KEY.exec(text)
  if (!key) return Result.void
  const { line } = placeOf(text, { start: key.index, end: key.index })
  const message = `line ${line} seems to hold a key, which cannot be kept here`
  const fix = `keep it in .env or the environment, and give \`${key[1] ?? "apiKeyEnv"}\` the name of a variable, such as MY_API_KEY`
  return Result.fail(new Invalid({ problems: [{ path, message, fix }] }))
}
