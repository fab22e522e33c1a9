import type { ChatEndpoint } from "@village/core/chat/chat-model"
import type { Problem } from "@village/core/problems/problem"
import type { Servant, Workspace } from "@village/core/workspace/workspace"
import * as Result from "effect/Result"

/** A servant's model and then its fallbacks, each as it can be called or with why it cannot. A program has none. */
export function modelsOf({ world, models }: Workspace, servant: Servant): Array<Result.Result<ChatEndpoint, Problem>> {
  const template = world.modelTemplates.find(({ id }) => id === servant.modelTemplateId)
  if (!template || servant.command) return []
  return [template.id, ...template.fallbacks].flatMap((id) => models.get(id) ?? [])
}

const callable = new WeakMap<Servant, ReadonlyArray<ChatEndpoint>>()

/** Those of them that can be called. */
export function endpointsOf(workspace: Workspace, servant: Servant): ReadonlyArray<ChatEndpoint> {
  let endpoints = callable.get(servant)
  if (!endpoints)
    callable.set(
      servant,
      (endpoints = modelsOf(workspace, servant)
        .filter(Result.isSuccess)
        .map(({ success }) => success)),
    )
  return endpoints
}
