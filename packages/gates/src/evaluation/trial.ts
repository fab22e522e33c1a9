// One case, in one language, put to the decision model in one way.
import type { ReviewQuestion, ReviewReason } from "@village/core/assessment/review-record"
import type { ReviewSettings } from "@village/core/world/review-settings"
import type { Language } from "@village/core/world/world"
import { type Claims, type Evidence, paragraphsOf } from "../review-policy/evidence.ts"
import { type Assessment, claimsInquiry, type Grounding, type Inquiry, wholeInquiry } from "../review-policy/inquiry.ts"
import { groundingQuestions } from "../review-policy/questions.ts"
import type { ReviewCase } from "./data-set.ts"

/** The three things in which claim checks differ from the one question about the whole answer. */
export interface Form {
  readonly wording: keyof typeof groundingQuestions
  readonly choices: keyof typeof groundingQuestions
  readonly input: "whole" | "paired"
}

/** As a village asks them. */
export const FORMS = {
  whole: { wording: "whole", choices: "whole", input: "whole" },
  claims: { wording: "claim", choices: "claim", input: "paired" },
} as const satisfies Record<string, Form>

export type Method = keyof typeof FORMS

/** A failed trial has a `failure` and no questions. */
export interface Trial extends Pick<ReviewCase, "id" | "groupId" | "split" | "expected">, Assessment {
  readonly language: Language
  readonly method: Method
  /** The one question that was asked, if not all were. */
  readonly dimension?: ReviewQuestion | undefined
  readonly repetition: number
  readonly inputDigest: string
  readonly failure?: ReviewReason | undefined
  readonly ms: number
  readonly inputTokens: number
}

/** A case has one piece of evidence, which each of its paragraphs is taken to cite. */
function pairedClaims({ answer, tools: [cited] }: Evidence): Claims {
  const open = paragraphsOf(answer).flatMap((text, index) => (cited ? [{ paragraph: index + 1, text, cited }] : []))
  return { settled: [], open }
}

/** The inquiry with only one of the three questions. Those about single claims are of `grounding`. */
export function narrowed({ state, questions, read }: Inquiry, dimension: ReviewQuestion): Inquiry {
  const isAsked = (name: string): boolean => (name.startsWith("claim_") ? "grounding" : name) === dimension
  return {
    state,
    questions: new Map([...questions].filter(([name]) => isAsked(name))),
    read(answers) {
      const { questions: all, claims } = read(answers)
      const asked = all.filter(({ question }) => question === dimension)
      return { questions: asked, claims: dimension === "grounding" ? claims : undefined }
    },
  }
}

export function inquiryFor(
  [request, answer, result]: ReviewCase[Language],
  form: Form,
  settings: ReviewSettings,
): Inquiry {
  const call = { id: "call_1", tool: "tool", arguments: "{}", isError: false, truncated: false }
  const evidence = { request, answer, tools: result === null ? [] : [{ ...call, result }] }
  const grounding: Grounding = (subject, source) => ({
    ...groundingQuestions[form.wording](subject, source),
    options: groundingQuestions[form.choices](subject, source).options,
  })
  return form.input === "whole"
    ? wholeInquiry(evidence, settings, grounding)
    : claimsInquiry(evidence, pairedClaims(evidence), settings, grounding)
}
