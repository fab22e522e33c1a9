// The file changed on disk under a draft: how the two differ, and the choice between them.
import { structuredPatch } from "diff"
import type { JSX } from "preact"
import { useMemo } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { keepInView } from "../controls/in-view.ts"
import type { Draft } from "./use-draft.ts"
import { words } from "./words.ts"

interface Props {
  readonly draft: Draft
  readonly onDisk: string
  /** The button that had the focus is about to go. */
  readonly onChosen: () => void
}

export function Conflict({ draft, onDisk, onChosen }: Props): JSX.Element {
  const t = words()
  const { hunks } = useMemo(
    () => structuredPatch("", "", onDisk, draft.text, "", "", { context: 2 }),
    [onDisk, draft.text],
  )
  const choosing = (choice: () => void) => () => {
    choice()
    onChosen()
  }
  // It is kept in view, since it is why Save has stopped working and the page may have been scrolled.
  return (
    <div ref={keepInView} class="notice warn">
      <Icon name="warning" />
      <div class="stack">
        <p role="alert">{t.changedOnDisk}</p>
        <div class="row wrap">
          <button class="button" onClick={choosing(draft.discard)}>
            {t.takeDisk}
          </button>
          <button class="button" onClick={choosing(draft.overrule)}>
            {t.keepMine}
          </button>
        </div>
        <p class="row small">
          <span class="bad">{t.onlyOnDisk}</span>
          <span class="good">{t.onlyMine}</span>
        </p>
        <pre class="quote difference" role="group" aria-label={t.difference} tabIndex={0}>
          {hunks.map(({ newStart, lines }) => [<span class="faint">{t.line(newStart)}</span>, lines.map(lineOf)])}
        </pre>
      </div>
    </div>
  )
}

function lineOf(line: string): JSX.Element {
  const Line = line.startsWith("-") ? "del" : line.startsWith("+") ? "ins" : "span"
  return <Line>{`${line[0]} ${line.slice(1)}`}</Line>
}
