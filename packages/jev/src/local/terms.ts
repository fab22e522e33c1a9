// An embedding gives a message's gist, and its words tell close options apart: "card payment" from "cash withdrawal".

/** Japanese has no spaces, so there each character is a word, and the pairs stand in for real ones. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[[\p{L}\p{N}]--[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]]+/gv
const MAX_TERMS = 30_000

/** For each term, its number and how rare it is. */
export type Vocabulary = ReadonlyMap<string, Term>

export interface Term {
  readonly index: number
  readonly weight: number
}

/** The terms that more than one of the texts holds, or the commonest of those. */
export function vocabularyOf(texts: ReadonlyArray<string>): Vocabulary {
  const counts = new Map<string, number>()
  for (const text of texts) for (const term of wordsAndPairs(text)) counts.set(term, (counts.get(term) ?? 0) + 1)
  const kept = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1])
  return new Map(
    kept
      .slice(0, MAX_TERMS)
      .map(([term, count], index) => [term, { index, weight: 1 + Math.log(texts.length / count) }]),
  )
}

/** The known terms of a text. Unknown ones count towards its length, so that one chance word cannot decide. */
export function termsOf(text: string, vocabulary: Vocabulary): Array<Term> {
  const all = wordsAndPairs(text)
  const known = [...all].flatMap((term) => vocabulary.get(term) ?? [])
  const squares = known.reduce((sum, { weight }) => sum + weight ** 2, 0)
  const length = Math.sqrt((squares * all.size) / known.length)
  return known.map(({ index, weight }) => ({ index, weight: weight / length }))
}

function wordsAndPairs(text: string): Set<string> {
  const words = text.normalize("NFKC").toLowerCase().match(WORD) ?? []
  return new Set([...words, ...words.slice(1).map((word, before) => `${words[before]} ${word}`)])
}
