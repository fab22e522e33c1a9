// What review says to a servant.
import type { ReviewRecord } from "@village/core/assessment/review-record"
import { findingsOf } from "@village/core/assessment/review-status"
import { defuse, line } from "@village/core/delivery/envelope"
import type { Language } from "@village/core/world/world"
import { cite } from "./citation.ts"
import type { ToolRecord } from "./evidence.ts"

const WORDS = {
  en: {
    request_fit: "It may not give what was asked for.",
    grounding: "It may contradict a tool's result.",
    verification: "It may claim more checking than was done.",
    paragraph: "Paragraph",
    unverified: "The reviewer may not have read all of its input.",
    results: "The tool results of that turn:",
    closing:
      "Read that answer again against the request and the tool results. You have no tools now. Reply with the whole answer for the user: corrected where a doubt is right, and unchanged where it is not.",
  },
  ja: {
    request_fit: "依頼された内容に応えていない可能性があります。",
    grounding: "ツールの結果と矛盾している可能性があります。",
    verification: "実際より多くの確認をしたと述べている可能性があります。",
    paragraph: "段落",
    unverified: "レビューは入力の一部しか読んでいない可能性があります。",
    results: "そのターンのツール結果:",
    closing:
      "依頼とツール結果に照らして回答を読み直してください。今はツールを使えません。指摘が正しい箇所は直し、正しくない箇所はそのままにして、ユーザーへの回答の全文を返してください。",
  },
}

/** It refers to the answer and the results, and quotes neither: it is stored, and they already are. */
export function reconsiderationMessage(review: ReviewRecord, language: Language): string {
  const words = WORDS[language]
  // Claims that were checked in shadow leave `grounding` with an answer of its own, and are only recorded.
  const byClaims = review.questions.some(({ question, answer }) => question === "grounding" && answer === undefined)
  const contradicted = byClaims ? (review.claims ?? []).filter(({ outcome }) => outcome === "contradicted") : []
  const doubts = findingsOf(review.questions).flatMap((question) => [
    `- ${question}: ${words[question]}`,
    ...(question === "grounding" ? contradicted : []).map(
      (c) => `  - ${words.paragraph} ${c.paragraph}: ${cite(c.call ?? "")}`,
    ),
  ])
  return [
    line(language, "review"),
    ...doubts,
    review.unverified && words.unverified,
    review.calls.length > 0 && `${words.results} ${review.calls.map(cite).join(" ")}`,
    words.closing,
  ]
    .filter(Boolean)
    .join("\n")
}

/** What the message's references stand for. Each result is a JSON string, so that its text cannot pass for the runtime's. */
export const quoteResults = (tools: ReadonlyArray<ToolRecord>): ReadonlyArray<string> =>
  tools.map(({ id, servant, tool, arguments: args, result }) =>
    defuse(`${servant === undefined ? cite(id) : `${servant}:`} ${tool} ${args}\n${JSON.stringify(result)}`),
  )
