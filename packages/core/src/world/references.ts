// The mistakes in world.json that show only across its entries.
import * as Predicate from "effect/Predicate"
import { type JsonMistake, type JsonPath, MOST_PROBLEMS, formatPath } from "../json/mistake.ts"
import { limits } from "../limits.ts"
import { didYouMean } from "../problems/nearest.ts"
import { type Problem, quoted } from "../problems/problem.ts"
import { CHAT_PROVIDERS, isChatProvider, type World } from "./world.ts"

export function oversizedList(parsed: unknown): Pick<Problem, "message" | "fix"> | undefined {
  for (const list of ["agents", "judges", "people", "callers", "modelTemplates"]) {
    const entries = Predicate.hasProperty(parsed, list) && parsed[list]
    if (Array.isArray(entries) && entries.length > limits.servants) {
      const message = `\`${list}\` has ${entries.length} entries, and the limit is ${limits.servants}`
      return { message, fix: "split the village" }
    }
  }
  return undefined
}

export const checkWorld = (world: World): Array<JsonMistake> => [
  ...collisions(world).take(MOST_PROBLEMS),
  ...unknownProviders(world).take(MOST_PROBLEMS),
  ...danglingReferences(world).take(MOST_PROBLEMS),
  ...mixedDecisionSettings(world),
  ...badTimeouts(world).take(MOST_PROBLEMS),
  ...badReceivers(world).take(MOST_PROBLEMS),
]

function* collisions({ agents, judges, people, callers, modelTemplates }: World): Generator<JsonMistake> {
  const members = [
    ...agents.map((entry, index) => ({ ...entry, kind: "servant", at: ["agents", index] })),
    ...judges.map((entry, index) => ({ ...entry, kind: "judge", at: ["judges", index] })),
    ...people.map((entry, index) => ({ ...entry, kind: "person", at: ["people", index] })),
  ]
  // Logs and results say `user` for whoever sent the request.
  const ids = new Map([["user", "the person who sends a request"]])
  const names = new Map<string, string>()
  for (const { id, name, kind, at } of members) {
    const shown = name ?? id
    if (ids.has(id)) {
      yield { at: [...at, "id"], message: `the id \`${id}\` is taken by ${ids.get(id)}`, fix: "choose another" }
    } else if (names.has(shown)) {
      const message = `the name \`${shown}\` is taken by ${names.get(shown)}`
      yield { at: [...at, name === undefined ? "id" : "name"], message, fix: "give it another `name`" }
    }
    ids.set(id, `a ${kind}`)
    names.set(shown, `the ${kind} \`${id}\``)
  }

  yield* repeatedIds("model", "modelTemplates", modelTemplates)
  yield* repeatedIds("caller", "callers", callers)
}

function* repeatedIds(
  kind: string,
  list: string,
  entries: ReadonlyArray<{ readonly id: string }>,
): Generator<JsonMistake> {
  const seen = new Set<string>()
  for (const [index, { id }] of entries.entries()) {
    const at = [list, index, "id"]
    if (seen.has(id)) yield { at, message: `the id \`${id}\` is taken by another ${kind}`, fix: "choose another" }
    seen.add(id)
  }
}

function* unknownProviders({ agents, modelTemplates, decisionModel }: World): Generator<JsonMistake> {
  const own = new Set(agents.map(({ command, modelTemplateId }) => (command ? undefined : modelTemplateId)))
  if (decisionModel?.modelTemplateId) own.add(decisionModel.modelTemplateId)
  const used = own.union(new Set(modelTemplates.flatMap(({ id, fallbacks }) => (own.has(id) ? fallbacks : []))))
  for (const [index, { id, provider }] of modelTemplates.entries()) {
    if (isChatProvider(provider) || !used.has(id)) continue
    const at = ["modelTemplates", index, "provider"]
    const fix = didYouMean(provider, CHAT_PROVIDERS) ?? `use ${CHAT_PROVIDERS.join(", ")}`
    yield { at, message: `\`${formatPath(at)}\` cannot be ${quoted(provider)}`, fix }
  }
}

function* danglingReferences(world: World): Generator<JsonMistake> {
  const idsOf = (entries: ReadonlyArray<{ readonly id: string }>) => entries.map(({ id }) => id)
  const servant = referenceTo("servant", "`agents`", idsOf(world.agents))
  const member = referenceTo(
    "servant, judge or person",
    "`agents`, `judges` or `people`",
    idsOf([...world.agents, ...world.judges, ...world.people]),
  )
  const model = referenceTo("model", "`modelTemplates`", idsOf(world.modelTemplates))

  yield* member(world.reception, ["reception"])
  yield* servant(world.defaultVerifier, ["defaultVerifier"])
  yield* model(world.decisionModel?.modelTemplateId, ["decisionModel", "modelTemplateId"])
  for (const [index, { id, command, modelTemplateId, connectedAgents }] of world.agents.entries()) {
    const at = ["agents", index]
    if (!command && modelTemplateId === undefined) {
      yield { at: [...at, "id"], message: `\`${id}\` has no model`, fix: "give it a `modelTemplateId` or a `command`" }
    }
    if (!command) yield* model(modelTemplateId, [...at, "modelTemplateId"])
    for (const [edge, to] of connectedAgents.entries()) yield* member(to, [...at, "connectedAgents", edge])
  }
  for (const [index, { onTimeout }] of world.people.entries()) yield* member(onTimeout, ["people", index, "onTimeout"])
  for (const [index, { to = [] }] of world.callers.entries()) {
    for (const [place, target] of to.entries()) yield* member(target, ["callers", index, "to", place])
  }
  for (const [index, { fallbacks }] of world.modelTemplates.entries()) {
    for (const [place, to] of fallbacks.entries()) yield* model(to, ["modelTemplates", index, "fallbacks", place])
  }
}

/** A setting that would be passed over could send messages to a host that was not meant. */
function* mixedDecisionSettings({ decisionModel: settings }: World): Generator<JsonMistake> {
  if (settings?.modelTemplateId === undefined || settings.provider === "auto") return
  if (settings.provider !== "chat") {
    const message = `the provider \`${settings.provider}\` takes no \`modelTemplateId\``
    yield { at: ["decisionModel", "modelTemplateId"], message, fix: 'set "provider" to "chat" or "auto"' }
    return
  }
  for (const key of ["baseUrl", "model", "apiKeyEnv", "inputPerMtok"] as const) {
    if (settings[key] === undefined) continue
    const message = `\`${key}\` cannot go with \`modelTemplateId\``
    yield { at: ["decisionModel", key], message, fix: `put it in the model \`${settings.modelTemplateId}\`` }
  }
}

function* badTimeouts({ people }: World): Generator<JsonMistake> {
  const next = new Map(people.map(({ id, onTimeout }) => [id, onTimeout]))
  const visited = new Set<string>()
  for (const [index, { id, timeoutSecs, onTimeout }] of people.entries()) {
    if (onTimeout !== undefined && timeoutSecs === undefined) {
      const message = `\`${id}\` has \`onTimeout\`, but never times out`
      yield { at: ["people", index, "onTimeout"], message, fix: "add `timeoutSecs`, or take this out" }
    }
    const chain: Array<string> = []
    let to: string | undefined = id
    for (; to !== undefined && !visited.has(to); to = next.get(to)) {
      visited.add(to)
      chain.push(to)
    }
    if (to === undefined || !chain.includes(to)) continue
    const circle = [...chain.slice(chain.indexOf(to)), to]
    yield {
      at: ["people", people.findIndex((person) => person.id === chain.at(-1)), "onTimeout"],
      message: `timeouts would forward a message in a circle (${circle.join(" → ")})`,
      fix: "name another member, or take this out",
    }
  }
}

function* badReceivers({ notify }: World): Generator<JsonMistake> {
  for (const [index, { on, caller, person }] of notify.entries()) {
    if (person === undefined) continue
    const at = ["notify", index, "person"]
    if (caller !== undefined) yield { at, message: "`person` cannot go with `caller`", fix: "give each an entry" }
    if (!on.includes("waiting"))
      yield { at, message: "a person is told only of what waits for them", fix: 'add "waiting" to `on`' }
  }
}

export function referenceTo(
  kind: string,
  list: string,
  ids: ReadonlyArray<string>,
): (id: string | undefined, at: JsonPath) => Array<JsonMistake> {
  const known = new Set(ids)
  return (id, at) =>
    id === undefined || known.has(id)
      ? []
      : [
          {
            at,
            message: `there is no ${kind} ${quoted(id)}`,
            fix: didYouMean(id, known) ?? `add it to ${list}, or take it out here`,
          },
        ]
}
