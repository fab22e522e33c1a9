// Settings in world.json that are valid, and do nothing. They get a warning, since their author expects an effect.
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import { type JsonMistake, locate } from "../json/mistake.ts"
import { parseJson } from "../json/syntax.ts"
import { type Problem, quoted } from "../problems/problem.ts"
import { WORLD_PATH } from "../world/layout.ts"
import { isChatProvider, ModelTemplate, type World } from "../world/world.ts"
import type { Workspace } from "./workspace.ts"

const FOR_MODELS_ONLY = [
  "firstTool",
  "connectedAgents",
  "enabledTools",
  "ragSources",
  "planReview",
  "projectInstructions",
  "skills",
  "http",
] as const

export const settingsThatProgramsIgnore = ({ agents }: World): Array<JsonMistake> =>
  agents.flatMap((entry, index) => {
    if (!entry.command) return []
    const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value))
    return FOR_MODELS_ONLY.filter((key) => isSet(entry[key])).map((key) => ({
      at: ["agents", index, key],
      onKey: true,
      message: `\`${key}\` does nothing for \`${entry.id}\`, which is a program and so has no tools`,
      fix: "take it out, or give the servant a model in place of its `command`",
    }))
  })

/** What the Fuseforks desktop app can do with a model, and Village cannot. */
export function desktopSettings({ files, world }: Workspace): Array<Problem> {
  const text = files[WORLD_PATH] ?? ""
  const written = Result.getOrUndefined(parseJson(WORLD_PATH, text))
  const entries = Predicate.isObject(written) && Array.isArray(written.modelTemplates) ? written.modelTemplates : []
  const mistakes = world.modelTemplates.flatMap(({ id, provider, apiKeyEnv }, index): Array<JsonMistake> => {
    const about = (key: string, message: string, fix: string): JsonMistake => ({
      at: ["modelTemplates", index, key],
      onKey: true,
      message,
      fix,
    })
    if (!isChatProvider(provider)) {
      const message = `Village has no provider ${quoted(provider)}, so no servant can use the model ${quoted(id)}`
      return [about("provider", message, "if its host imitates OpenAI, use open_ai_compat or open_ai_responses")]
    }
    return Object.entries<unknown>(entries[index]).flatMap(([key, value]) => {
      if (key === "credential" && value === "keyring" && apiKeyEnv === undefined) {
        const message = "`credential` does nothing in Village, which does not read the keyring"
        return about(key, message, "put the key in .env, and name its variable in `apiKeyEnv`")
      }
      // The app's searches and modes are all switches, and it keeps gaining more.
      if (value !== true || key in ModelTemplate.fields) return []
      return about(key, `${quoted(key)} does nothing in Village`, "for search and the like, add a server to mcp.json")
    })
  })
  return locate(WORLD_PATH, text, mistakes)
}
