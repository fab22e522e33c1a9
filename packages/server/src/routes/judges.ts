// A judge is named by its id, which must be one that world.json lists. No caller's text becomes a path.
import { Facts } from "@village/core/facts/fact"
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as OpenApi from "effect/http-api/OpenApi"
import * as Schema from "effect/Schema"
import type { Failure } from "../http/api-error.ts"
import { Checked, Expect, Judge, JudgeText, KeptCase, Trial } from "../views/bodies.ts"
import { PastRoutes, Replayed, Tested, Weeks } from "../views/judge-bodies.ts"
import { forOwner, routes, uncached } from "./group.ts"

/** The workbench is loaded on first use, since most daemons never need it. */
const lazily =
  <Module>(load: () => Promise<Module>) =>
  <Body>(use: (module: Module) => Effect.Effect<Body, Failure>) =>
    Effect.promise(load).pipe(Effect.flatMap(use), Effect.map(uncached))

const withEditor = lazily(() => import("./judge-editor.ts"))
const withReports = lazily(() => import("./judge-reports.ts"))

const params = { id: Schema.String }
const text = Schema.String.annotate({ description: "The whole of a judge.toml" })
const callName = {
  request: Schema.NonEmptyString,
  call: Schema.optionalKey(Schema.Int.annotate({ description: "From 1, if the request made several to this judge" })),
}

const read = HttpApiEndpoint.get("read", "/v1/judges/:id", { params, success: JudgeText }).annotate(
  OpenApi.Summary,
  "A judge's file as it is on disk, and its digest",
)

const save = HttpApiEndpoint.put("save", "/v1/judges/:id", { params, payload: JudgeText, success: JudgeText }).annotate(
  OpenApi.Summary,
  "Save a judge's file. 400 if it is invalid, and 409 if the file on disk no longer has `digest`.",
)

const enable = HttpApiEndpoint.patch("enable", "/v1/judges/:id", {
  params,
  payload: Schema.Struct({ enabled: Schema.Boolean }),
  success: Judge,
}).annotate(OpenApi.Summary, "Switch a judge on or off")

const check = HttpApiEndpoint.post("check", "/v1/judges/:id/check", {
  params,
  payload: Schema.Struct({ text }),
  success: Checked,
}).annotate(OpenApi.Summary, "What would keep a draft from being saved, and what is doubtful in it")

const attempt = HttpApiEndpoint.post("try", "/v1/judges/:id/try", {
  params,
  payload: Schema.Struct({
    message: Schema.NonEmptyString,
    facts: Schema.optionalKey(Facts),
    request: Schema.optionalKey(
      Schema.String.annotate({ description: "For a judge in `then`: what `message` answers" }),
    ),
    inPlaceOf: Schema.optionalKey(
      Schema.Struct(callName).annotate({ description: "A past call, whose facts and earlier exchanges it gets" }),
    ),
    text: Schema.optionalKey(text),
  }),
  success: Trial,
}).annotate(OpenApi.Summary, "Run a draft, or else the saved file, on a message. Nothing is delivered or stored.")

const keep = HttpApiEndpoint.post("case", "/v1/judges/:id/cases", {
  params,
  payload: Schema.Struct({
    ...callName,
    expect: Schema.optionalKey(
      Schema.Union([Expect, Schema.NonEmptyString]).annotate({
        description: "As in a case, or as `--expect` takes it",
      }),
    ),
    answers: Schema.optionalKey(Schema.Record(Schema.String, Schema.Unknown)),
  }),
  success: KeptCase,
}).annotate(OpenApi.Summary, "Add a past request to the judge's cases, or correct it there, as `judge case` does")

const test = HttpApiEndpoint.post("test", "/v1/judges/:id/test", {
  params,
  payload: Schema.Struct({
    text: Schema.optionalKey(text),
    ask: Schema.optionalKey(
      Schema.Boolean.annotate({
        description: "Let a model be asked. Otherwise only the answers already given are used.",
      }),
    ),
  }),
  success: Tested,
}).annotate(OpenApi.Summary, "Run a draft, or else the saved file, on the judge's cases, as `judge test` does")

const replay = HttpApiEndpoint.post("replay", "/v1/judges/:id/replay", {
  params,
  payload: Schema.Struct({ text: Schema.optionalKey(text) }),
  success: Replayed,
}).annotate(
  OpenApi.Summary,
  "What a draft, or else the saved file, would have done to past requests. No model is asked.",
)

const weeks = HttpApiEndpoint.get("weeks", "/v1/judges/:id/weeks", { params, success: Weeks }).annotate(
  OpenApi.Summary,
  "Who decided the judge's calls in each week, and its audited precision",
)

const taken = HttpApiEndpoint.get("routes", "/v1/requests/:id/routes", { params, success: PastRoutes }).annotate(
  OpenApi.Summary,
  "Each ruling of a judge in a request, with the rule as it then was",
)

export const judgeRoutes = routes(
  forOwner("judges", read, save, enable, check, attempt, keep, test, replay, weeks, taken),
  (handlers, { village }) =>
    handlers.handleAll({
      read: ({ params: { id } }) => withEditor((editor) => editor.read(village, id)),
      save: ({ params: { id }, payload }) => withEditor((editor) => editor.save(village, id, payload)),
      enable: ({ params: { id }, payload: { enabled } }) => withEditor((editor) => editor.enable(village, id, enabled)),
      check: ({ params: { id }, payload }) => withEditor((editor) => editor.check(village, id, payload.text)),
      try: ({ params: { id }, payload }) => withEditor((editor) => editor.attempt(village, id, payload)),
      case: ({ params: { id }, payload }) => withEditor((editor) => editor.keep(village, id, payload)),
      test: ({ params: { id }, payload }) => withReports((reports) => reports.test(village, id, payload)),
      replay: ({ params: { id }, payload }) => withReports((reports) => reports.replay(village, id, payload.text)),
      weeks: ({ params: { id } }) => withReports((reports) => reports.weeks(village, id)),
      routes: ({ params: { id } }) => withReports((reports) => reports.routes(village, id)),
    }),
)
