// The two patterns of the SDK's guide to orchestration, for bench/conversation.
import { Agent, OpenAIProvider, Runner, setTracingDisabled, user } from "@openai/agents"
import { promptWithHandoffInstructions } from "@openai/agents-core/extensions"

setTracingDisabled(true)

const model = "chat"
const configFor = (baseURL) => ({ modelProvider: new OpenAIProvider({ baseURL, apiKey: "none", useResponses: false }) })

/** Whoever answered the last message gets the next. */
const conversationWith = (first, config) => () => {
  const runner = new Runner(config)
  let agent = first
  let history = []
  return async (message, onText) => {
    const run = await runner.run(agent, [...history, user(message)], { stream: true })
    for await (const text of run.toTextStream()) onText(text)
    await run.completed
    agent = run.lastAgent
    history = run.history
  }
}

/** A specialist hands straight to another, which saves the call that going back through triage would take. */
export function handoffs({ baseUrl, front, specialists }) {
  const agentFor = ({ name, description, instructions }) =>
    new Agent({
      name,
      model,
      handoffDescription: description,
      instructions: promptWithHandoffInstructions(instructions),
    })
  const team = specialists.map(agentFor)
  const triage = agentFor({ name: "triage", instructions: front })
  for (const agent of [triage, ...team]) agent.handoffs = team.filter((other) => other !== agent)
  return conversationWith(triage, configFor(baseUrl))
}

/** The guide calls it "agents as tools". */
export function supervisor({ baseUrl, front, specialists }) {
  const runConfig = configFor(baseUrl)
  const tools = specialists.map(({ name, description, instructions }) =>
    new Agent({ name, model, instructions }).asTool({ toolName: name, toolDescription: description, runConfig }),
  )
  return conversationWith(new Agent({ name: "manager", model, instructions: front, tools }), runConfig)
}
