// The same jobs on Village and on a peer. A peer's file gives `agent(settings)`, which returns `(message, onText) => answer`.
export const INSTRUCTIONS = "Answer briefly."
const MESSAGE = "My card was charged twice."
const read = async () => "0123456789abcdef".repeat(64)

/** `model` is the specialists', or the one servant's where the job has no judge. Village's folder is already written. */
export async function jobOn(contender, url, { model, width = 1, judged }) {
  if (contender === "village") {
    const { openVillage } = await import("village")
    const parameters = { type: "object", required: ["task"], properties: { task: { type: "string" } } }
    const village = await openVillage(".", { tools: { work: { description: "Work", parameters, run: read } } })
    return async (onText) => {
      const onEvent = onText && ((event) => event.event === "text" && onText(event.text))
      return (await village.run(MESSAGE, { to: judged ? "front" : "solo", stream: Boolean(onText), onEvent })).answer
    }
  }

  const { agent } = await import(`./peers/${contender}.js`)
  const settings = { baseUrl: `${url}/v1`, instructions: INSTRUCTIONS, rounds: 250 }
  const worker = agent({ ...settings, model, work: model.startsWith("calls") ? read : undefined })
  if (!judged) return (onText) => worker(MESSAGE, onText)

  const questions = {
    desk: {
      type: "choice",
      instructions: "Which desk is this for?",
      criteria: { billing: "Charges", other: "Anything else" },
    },
  }
  async function work(message) {
    const decision = await fetch(`${url}/v1/systemone`, {
      method: "POST",
      body: JSON.stringify({ state: { message }, questions }),
    })
    if ((await decision.json()).answers.desk.choice !== "billing") return "returned"
    return (await Promise.all(Array.from({ length: width }, () => worker(message)))).join("\n")
  }
  const front = agent({ ...settings, model: "calls-1", work })
  return () => front(MESSAGE)
}
