import { type HttpEntry, HttpMethod } from "@village/core/world/http-list"
import { defineTool, type Tool } from "@village/runtime/tools/tool"
import * as Schema from "effect/Schema"
import { diskWork } from "../files/disk-work.ts"

const HttpArgs = Schema.Struct({
  url: Schema.String.check(Schema.isMaxLength(8192)),
  method: Schema.optionalKey(HttpMethod.annotate({ description: "GET by default" })),
  body: Schema.optionalKey(Schema.Unknown.annotate({ description: "Text, or a value to send as JSON" })),
})

/** The model is told the addresses and methods of the list, and nothing of its headers. */
export const httpTool = (list: ReadonlyArray<HttpEntry>): Tool =>
  defineTool({
    name: "http",
    description: [
      "Make an HTTP request. Any credentials are added for you, and HTML comes back as Markdown. You may call:",
      ...list.map(({ url, methods }) => `- ${methods.join(", ")} ${url}`),
    ].join("\n"),
    args: HttpArgs,
    respell: (args) => (typeof args.method === "string" ? { ...args, method: args.method.toUpperCase() } : args),
    action: ({ method = "GET", ...call }, place) => ({
      access: method === "GET" ? "read" : "write",
      touches: [],
      pollable: method === "GET",
      run: diskWork(async (signal) => (await import("./call.ts")).callHttp({ ...call, method }, place, signal)),
    }),
  })
