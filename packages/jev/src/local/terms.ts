// An embedding gives a message's gist, and its words tell close options apart: "card payment" from "cash withdrawal".

/** Japanese has no spaces, so there each character is a word, and the pairs stand in for real ones. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[[\p{L}\p{N}]--[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]]+/gv
const MAX_TERMS = 30_000

/** A number for each term. */
export type Vocabulary = ReadonlyMap<string, number>

export interface Terms {
  readonly known: ReadonlyArray<number>
  /** Of each term. Unknown terms lower it too, so that one chance word cannot decide. */
  readonly weight: number
}

/** The terms that more than one of the texts holds, or the commonest of those. */
export function vocabularyOf(texts: ReadonlyArray<string>): Vocabulary {
  const counts = new Map<string, number>()
  for (const text of texts) for (const term of wordsAndPairs(text)) counts.set(term, (counts.get(term) ?? 0) + 1)
  const repeated = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1])
  return new Map(repeated.slice(0, MAX_TERMS).map(([term], index) => [term, index]))
}

export function termsOf(text: string, vocabulary: Vocabulary): Terms {
  const all = wordsAndPairs(text)
  return { known: [...all].flatMap((term) => vocabulary.get(term) ?? []), weight: 1 / Math.sqrt(all.size) }
}

/** The first word pairs with the start, as "why" or "write" there says much of what is wanted. */
function wordsAndPairs(text: string): Set<string> {
  const words = text.normalize("NFKC").toLowerCase().match(WORD) ?? []
  return new Set([...words, ...words.map((word, index) => `${words[index - 1] ?? ""} ${word}`)])
}
