// A servant's `http` list: the addresses that it may call, and how a URL is held against them.
import * as Schema from "effect/Schema"
import { withDefault } from "./fields.ts"

export const HttpMethod = Schema.Literals(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
export type HttpMethod = typeof HttpMethod.Type

/** The scheme, the host, the port, and the path with its query. */
const PATTERN = /^(https?):\/\/(\[[^\]]*\]|[^/?#:@\\]+)(?::(\d+|\*))?([/?][^#]*)?$/i

function patternFault(pattern: string): string | undefined {
  const [, scheme, host = "", port = "", rest = ""] = PATTERN.exec(pattern) ?? []
  if (pattern.includes("${")) return "cannot hold a variable, since the model reads it: put secrets in `headers`"
  // `example.com*` would also match example.com.evil.test.
  if (host !== "*" && host.replace(/^\*\./, "").includes("*"))
    return "can have a * in its host only as the whole host, or at its start as in *.example.com"
  const sample = `${scheme}://${host.replace("*", "x")}:${port.replace("*", "")}${rest}`
  return scheme && URL.canParse(sample) ? undefined : "must be like https://example.com/api/*, with no user name or #"
}

const Headers = Schema.Record(Schema.String, Schema.String).check(
  Schema.makeFilter((headers) => {
    const wrong = Object.keys(headers).find((name) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    return wrong === undefined ? undefined : `has ${JSON.stringify(wrong)}, which is not the name of a header`
  }),
)

export const HttpEntry = Schema.Struct({
  url: Schema.String.check(Schema.makeFilter(patternFault)),
  methods: withDefault(Schema.NonEmptyArray(HttpMethod), ["GET"]),
  headers: withDefault(Headers, {}),
})
export type HttpEntry = typeof HttpEntry.Type
