// A request's trace as spans, by OpenTelemetry's GenAI conventions. Events hold no text, so neither do these.
import { describe } from "@village/core/trace/timeline"
import type { TraceNode } from "@village/core/trace/trace"
import type { Workspace } from "@village/core/workspace/workspace"
import * as Context from "effect/Context"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import type * as Tracer from "effect/Tracer"

const PROVIDERS = {
  open_ai_compat: "openai",
  open_ai_responses: "openai",
  anthropic: "anthropic",
  gemini: "gcp.gemini",
  local: "local",
}

interface Described {
  readonly operation: string
  readonly subject: string
  readonly kind?: Tracer.SpanKind
  /** By their names under `gen_ai.`. */
  readonly genAi?: Readonly<Record<string, unknown>>
}

/** What has no duration is an event on its parent's span instead. */
function spanOf({ record, inputTokens, outputTokens }: TraceNode, workspace: Workspace): Described | undefined {
  const usage = { "usage.input_tokens": inputTokens, "usage.output_tokens": outputTokens }
  switch (record.event) {
    case "request end":
      return { operation: "invoke_workflow", subject: "village" }
    case "turn":
      return {
        operation: "invoke_agent",
        subject: record.agent,
        genAi: { "agent.id": record.agent, "agent.name": record.agent },
      }
    case "tool":
      return {
        operation: "execute_tool",
        subject: record.name,
        genAi: { "tool.name": record.name, "tool.type": "function" },
      }
    case "judge":
      return { operation: "judge", subject: record.judge }
    case "plan bundle":
      return { operation: "plan", subject: record.agent }
    case "decision":
      return { operation: "decide", subject: record.by, kind: "client" }
    case "model": {
      const resolved = workspace.models.get(record.model)
      const endpoint = resolved && Result.getOrUndefined(resolved)
      const subject = endpoint?.model || record.model
      const provider = endpoint && PROVIDERS[endpoint.provider]
      const genAi = {
        "request.model": subject,
        "provider.name": provider,
        ...usage,
        "usage.cache_read.input_tokens": record.cached,
      }
      return { operation: "chat", subject, kind: "client", genAi }
    }
    default:
      return undefined
  }
}

const nanos = (ms: number): bigint => BigInt(Math.round(ms)) * 1_000_000n

export function exportSpans(
  tracer: Tracer.Tracer,
  workspace: Workspace,
  node: TraceNode,
  parent?: Tracer.AnySpan,
): void {
  const { event, time, seq: _, ...fields } = node.record
  const own = Object.fromEntries(Object.entries(fields).map(([key, value]) => [`village.${key}`, value]))
  const described = spanOf(node, workspace)
  if (!described) {
    if (parent?._tag === "Span") parent.event(event, nanos(time), own)
    for (const child of node.children) exportSpans(tracer, workspace, child, parent)
    return
  }
  const { operation, subject, kind = "internal", genAi } = described
  const span = tracer.span({
    name: `${operation} ${subject}`,
    parent: Option.fromUndefinedOr(parent),
    annotations: Context.empty(),
    links: [],
    startTime: nanos(node.start),
    kind,
    root: parent === undefined,
    sampled: true,
  })
  const standard = Object.entries({ "operation.name": operation, ...genAi }).map(
    ([key, value]) => [`gen_ai.${key}`, value] as const,
  )
  for (const [key, value] of [...standard, ...Object.entries(own)]) if (value !== undefined) span.attribute(key, value)
  for (const child of node.children) exportSpans(tracer, workspace, child, span)

  const { failed, detail } = describe(node.record)
  if (failed) span.attribute("error.type", detail)
  span.end(nanos(node.end ?? time), failed ? Exit.fail(detail) : Exit.void)
}
