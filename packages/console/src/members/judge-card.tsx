// The card that a judge shows under the pointer or the keyboard's focus, in the list and on the map alike.
import { signal } from "@preact/signals"
import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useLayoutEffect, useRef } from "preact/hooks"
import { JudgeBadge } from "../controls/badge.tsx"
import { Sentence } from "../controls/states.tsx"
import { words } from "./words.ts"
import { whyInactive } from "./reason.ts"

const MARGIN = 8

const shown = signal<{ readonly id: string; readonly anchor: Element }>()
const hide = (): void => void (shown.value = undefined)
addEventListener("keydown", ({ key }) => key === "Escape" && hide())
addEventListener("hashchange", hide)

/** The attributes that make an element show this judge's card. */
export function showsCard(id: string): object {
  const show = ({ currentTarget }: Event): void => void (shown.value = { id, anchor: currentTarget as Element })
  return { onMouseEnter: show, onFocus: show, onMouseLeave: hide, onBlur: hide, "aria-describedby": "judge-card" }
}

/** Below the anchor if it fits, or else above, and never outside the window. */
function moveBeside(card: HTMLElement, anchor: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = card
  const within = (wanted: number, most: number): string => `${Math.max(MARGIN, Math.min(wanted, most - MARGIN))}px`
  const fitsBelow = anchor.bottom + height + 2 * MARGIN < innerHeight
  card.style.left = within(anchor.left + (anchor.width - width) / 2, innerWidth - width)
  card.style.top = within(fitsBelow ? anchor.bottom + MARGIN : anchor.top - height - MARGIN, innerHeight - height)
}

export function JudgeCard({ village }: { village: Village }): JSX.Element | null {
  const t = words()
  const card = useRef<HTMLDivElement>(null)
  const { id, anchor } = shown.value ?? {}
  useLayoutEffect(() => {
    if (card.current && anchor) moveBeside(card.current, anchor.getBoundingClientRect())
  })
  const judge = village.judges.find((listed) => listed.id === id)
  if (!judge) return null
  return (
    <div ref={card} id="judge-card" class="judge-card" role="tooltip">
      <div class="row apart">
        <strong class="clip">{judge.name}</strong>
        <JudgeBadge status={judge.status} />
      </div>
      {judge.status !== "active" && (
        <p class="faint small">
          <Sentence text={whyInactive(judge)} />
        </p>
      )}
      {judge.outline && (
        <dl>
          {judge.outline.questions.map(({ name, type }) => (
            <div class="row apart">
              <dt class="clip">{name}</dt>
              <dd class="faint">{type}</dd>
            </div>
          ))}
        </dl>
      )}
      <p class="faint small">{judge.outline ? t.rules(judge.outline.rules) : t.noOutline}</p>
    </div>
  )
}
