// With claim checks on, the servant that answers the user is asked to cite its tool calls.
import type { World } from "@village/core/world/world"

const INSTRUCTIONS = {
  en: "End each paragraph of your answer that rests on a tool's result with that result's `[tool-call:ID]`. Cite one call in a paragraph.",
  ja: "ツールの結果に基づく段落は、末尾にその結果の `[tool-call:ID]` を付けてください。一つの段落で参照する呼び出しは一つだけにしてください。",
}

/** Undefined in a village that checks no claims. */
export const citationInstruction = ({ answerReview, language }: World): string | undefined =>
  answerReview?.mode === "auto" && answerReview.grounding !== "whole" ? INSTRUCTIONS[language] : undefined

export const cite = (call: string): string => `[tool-call:${call}]`
