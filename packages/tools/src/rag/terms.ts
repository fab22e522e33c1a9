// SQLite finds words by the spaces between them, which Japanese and Chinese lack. Their characters are indexed one by
// one, and a word is looked up as a phrase of them, so it is found however the text around it would have been split.
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}]/gu
const PARTICLE = /^\p{scx=Hiragana}{1,2}$/u

/** Text as the index takes it. Full-width letters and half-width kana become the usual ones. */
export const toTerms = (text: string): string => text.normalize("NFKC").replace(UNSPACED, " $& ")

/** An FTS5 query for any of the words. Each is quoted, so nothing that a model writes is an operator. */
export function toQuery(text: string): string {
  const segments = new Intl.Segmenter("ja", { granularity: "word" }).segment(text.normalize("NFKC"))
  const words = [...segments].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment)
  const telling = words.filter((word) => !PARTICLE.test(word))
  // The whole query is a phrase too, so a passage that has it word for word comes first.
  const phrases = new Set(words.length === 0 ? [] : [words.join(" "), ...telling])
  return [...phrases].map((phrase) => `"${toTerms(phrase).replaceAll('"', " ")}"`).join(" OR ")
}
