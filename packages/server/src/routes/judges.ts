// A judge is named by its id, which must be one that world.json lists. No caller's text becomes a path.
import * as Effect from "effect/Effect"
import * as HttpApiEndpoint from "effect/http-api/HttpApiEndpoint"
import * as Schema from "effect/Schema"
import { Checked, Judge, JudgeText, Trial } from "../views/bodies.ts"
import type { Routes } from "./route.ts"
import { view } from "./view.ts"

const workbench = Effect.promise(() => import("./judge-editor.ts"))
const params = { id: Schema.String }
const text = Schema.String.annotate({ description: "The whole of a judge.toml" })

const read = view(
  "A judge's file as it is on disk, and its digest",
  HttpApiEndpoint.get("read", "/v1/judges/:id", { params, success: JudgeText }),
  ({ params: { id } }, { village }) => Effect.flatMap(workbench, ({ read }) => read(village, id)),
)

const save = view(
  "Save a judge's file. 400 if it is invalid, and 409 if the file on disk no longer has `digest`.",
  HttpApiEndpoint.put("save", "/v1/judges/:id", { params, payload: JudgeText, success: JudgeText }),
  ({ params: { id }, payload }, { village }) => Effect.flatMap(workbench, ({ save }) => save(village, id, payload)),
)

const enable = view(
  "Switch a judge on or off",
  HttpApiEndpoint.patch("enable", "/v1/judges/:id", {
    params,
    payload: Schema.Struct({ enabled: Schema.Boolean }),
    success: Judge,
  }),
  ({ params: { id }, payload: { enabled } }, { village }) =>
    Effect.flatMap(workbench, ({ enable }) => enable(village, id, enabled)),
)

const check = view(
  "What would keep a draft from being saved, and what is doubtful in it",
  HttpApiEndpoint.post("check", "/v1/judges/:id/check", { params, payload: Schema.Struct({ text }), success: Checked }),
  ({ params: { id }, payload }, { village }) =>
    Effect.flatMap(workbench, ({ check }) => check(village, id, payload.text)),
)

const attempt = view(
  "Run a draft, or else the saved file, on a message. Nothing is delivered or stored.",
  HttpApiEndpoint.post("try", "/v1/judges/:id/try", {
    params,
    payload: Schema.Struct({ message: Schema.NonEmptyString, text: Schema.optionalKey(text) }),
    success: Trial,
  }),
  ({ params: { id }, payload }, { village }) =>
    Effect.flatMap(workbench, ({ attempt }) => attempt(village, id, payload)),
)

export const judgeRoutes: Routes = { name: "judges", routes: [read, save, enable, check, attempt] }
