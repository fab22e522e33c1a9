import type { Answer, Answers } from "../decision/question.ts"
import type { Verdict } from "../delivery/message.ts"

/** As much of the answers as travels with a message. */
export const verdictOf = (judge: string, answers: Answers, note: string | undefined): Verdict => ({
  judge,
  answers: answers.map((answer) =>
    answer.type === "noul"
      ? { question: answer.question, value: answer.value }
      : { question: answer.question, value: answer.value, p: answer.p },
  ),
  note,
})

/** `kind:research/0.82/0.31,risky:0.12,size:3/0.60` */
export const answersForLog = (answers: Answers): string =>
  answers.map((answer) => `${answer.question}:${figures(answer)}`).join(",")

function figures(answer: Answer): string {
  if (answer.type === "noul") return answer.value.toFixed(2)
  const chosen = `${answer.value}/${answer.p.toFixed(2)}`
  return answer.type === "choice" ? `${chosen}/${answer.margin.toFixed(2)}` : chosen
}
