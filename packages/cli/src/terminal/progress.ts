import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { isWatched, setLive } from "./live.ts"
import { type Piece, render, styled } from "./output.ts"

export type Line = ReadonlyArray<Piece>

const FRAME_MS = 100
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
const BAR_WIDTH = 24

/** While the scope is open, shows what `view` gives at the foot of the terminal. With no terminal it does nothing. */
export const showProgress = (view: () => ReadonlyArray<Line>): Effect.Effect<void, never, Scope.Scope> =>
  isWatched
    ? Effect.acquireRelease(
        Effect.sync(() => setInterval(() => setLive(view().map((line) => render(process.stderr, line))), FRAME_MS)),
        (timer) =>
          Effect.sync(() => {
            clearInterval(timer)
            setLive([])
          }),
      ).pipe(Effect.asVoid)
    : Effect.void

export const spinner = (): Piece => styled("cyan", SPINNER.charAt((performance.now() / FRAME_MS) % SPINNER.length))

/** A bar and its percentage, or a spinner while the total is unknown. */
export function bar(done: number, total: number | undefined): Line {
  if (!total) return [spinner()]
  const share = Math.min(1, done / total)
  const filled = Math.round(share * BAR_WIDTH)
  const percent = `${Math.floor(share * 100)}%`.padStart(5)
  return [styled("cyan", "█".repeat(filled)), styled("dim", "░".repeat(BAR_WIDTH - filled)), percent]
}
