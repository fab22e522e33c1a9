import type { Answer, Answers } from "../decision/question.ts"

/** Two places, half up as people round: `toFixed` alone makes 0.145 into 0.14. */
export const twoPlaces = (number: number): string => (Math.round(number * 100 + 1e-9) / 100).toFixed(2)

/** `kind=research(0.82) risky=0.12 size=3(0.60)` */
export const answerSummary = (answers: Answers): string =>
  answers
    .map((answer) =>
      answer.type === "noul"
        ? `${answer.question}=${twoPlaces(answer.value)}`
        : `${answer.question}=${answer.value}(${twoPlaces(answer.p)})`,
    )
    .join(" ")

/** `kind:research/0.82/0.31,risky:0.12,size:3/0.60` */
export const answersForLog = (answers: Answers): string =>
  answers.map((answer) => `${answer.question}:${figures(answer)}`).join(",")

function figures(answer: Answer): string {
  if (answer.type === "noul") return twoPlaces(answer.value)
  const chosen = `${answer.value}/${twoPlaces(answer.p)}`
  return answer.type === "choice" ? `${chosen}/${twoPlaces(answer.margin)}` : chosen
}
