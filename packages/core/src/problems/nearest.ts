import { distance } from "fastest-levenshtein"

const loose = (name: string): string => name.normalize("NFKC").toLowerCase().replaceAll(/[-_ ]/g, "")

/** Two letters that changed places count as one typo. */
function typos(typed: string, known: string): number {
  const edits = distance(typed, known)
  return edits === 2 && [...typed].sort().join("") === [...known].sort().join("") ? 1 : edits
}

/** The candidate that `name` was most likely meant to be, if any is close. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = loose(name)
  let best: string | undefined
  let least = Math.min(3, Math.max(1, Math.floor(typed.length / 3))) + 1
  for (const candidate of candidates) {
    const known = loose(candidate)
    if (Math.abs(known.length - typed.length) >= least) continue
    const edits = typos(typed, known)
    if (edits < least) [best, least] = [candidate, edits]
  }
  return best
}

export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const meant = nearest(name, candidates)
  return meant === undefined ? undefined : `did you mean \`${meant}\`?`
}
