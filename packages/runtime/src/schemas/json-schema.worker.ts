// Checks values against schemas, away from the main thread and within a time limit.
import vm from "node:vm"
import { errorMessage } from "@village/core/problems/error-message"
import { serveJobs } from "@village/core/threads/worker-thread"
import { type Validate, compileSchema } from "./json-schema-compile.ts"
import { formats } from "./json-schema-formats.ts"
import { compilePattern } from "./json-schema-pattern.ts"

export interface ValidationJob {
  /** The schema as JSON, by which its compiled check is found again. */
  readonly schema: string
  /** Without a value, only the schema is checked. */
  readonly value?: unknown
  readonly limitMs: number
  /** Match with RE2, which never backtracks, wherever it can read the pattern. */
  readonly linear: boolean
}

export interface ValidationResult {
  readonly mistakes?: string | undefined
  readonly timedOut?: boolean
}

const KEPT_SCHEMAS = 64
const checks = new Map<string, Validate>()

async function linearEngine() {
  const { RE2JS } = await import("re2js")
  return (pattern: string) => {
    const native = compilePattern(pattern)
    try {
      const linear = RE2JS.compile(RE2JS.translateRegExp(native))
      // Ajv tells one pattern from another by its string.
      return { test: (text: string) => linear.test(text), toString: () => pattern }
    } catch {
      return native
    }
  }
}

async function checkFor({ schema, linear }: ValidationJob): Promise<Validate> {
  const known = checks.get(schema)
  if (known) return known
  // Ajv wants an engine's `code` only to write validators to files.
  const regExp = Object.assign(linear ? await linearEngine() : compilePattern, { code: "" })
  const check = await compileSchema(JSON.parse(schema), { formats, code: { regExp } })
  if (checks.size === KEPT_SCHEMAS) checks.clear()
  checks.set(schema, check)
  return check
}

// Only a script can be interrupted in the middle of a match.
const script = new vm.Script("run()")
const context = vm.createContext()

async function validate(job: ValidationJob): Promise<ValidationResult> {
  try {
    const check = await checkFor(job)
    if (!("value" in job)) return {}
    context.run = () => check(job.value)
    return { mistakes: script.runInContext(context, { timeout: job.limitMs }) }
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
    return timedOut ? { timedOut } : { mistakes: errorMessage(error) }
  }
}

serveJobs(validate)
