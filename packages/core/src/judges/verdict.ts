import type { Answer, Answers } from "../decision/question.ts"

/** `kind:research/0.82/0.31,risky:0.12,size:3/0.60` */
export const answersForLog = (answers: Answers): string =>
  answers.map((answer) => `${answer.question}:${figures(answer)}`).join(",")

function figures(answer: Answer): string {
  if (answer.type === "noul") return answer.value.toFixed(2)
  const chosen = `${answer.value}/${answer.p.toFixed(2)}`
  return answer.type === "choice" ? `${chosen}/${answer.margin.toFixed(2)}` : chosen
}
