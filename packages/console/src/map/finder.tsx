// Above the map: who is at work, or whoever is being searched for.
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { AT_A_GLANCE, matching } from "../daemon/member-search.ts"
import { atWork } from "../daemon/village.ts"
import { MemberButton } from "./member-button.tsx"
import type { MapNode } from "./node.tsx"
import { words } from "./words.ts"

const MOST_MATCHES = 20

export function Finder({
  nodes,
  select,
}: {
  nodes: ReadonlyArray<MapNode>
  select: (node: MapNode) => void
}): JSX.Element {
  const t = words()
  const [typed, setTyped] = useState("")
  const sought = typed.trim()
  // The last to have been reached first, since the others are mostly waiting for them.
  const listed = sought
    ? nodes.filter(matching(sought)).slice(0, MOST_MATCHES)
    : [...atWork.value].toReversed().flatMap((working) => nodes.find(({ id }) => id === working) ?? [])

  function choose(node: MapNode): void {
    setTyped("")
    select(node)
  }

  return (
    <div class="finder row">
      {listed.length === 0 ? (
        <p class="faint small clip">{sought ? t.nobodyFound : t.nobodyAtWork}</p>
      ) : (
        <ul class="row" aria-label={sought ? t.found : t.workingNow}>
          {listed.map((node) => (
            <li key={node.id}>
              <MemberButton node={node} note={sought ? undefined : t.atWork[node.kind]} select={choose} />
            </li>
          ))}
        </ul>
      )}
      {nodes.length > AT_A_GLANCE && (
        <input
          class="field"
          type="search"
          aria-label={t.find}
          placeholder={t.findBriefly}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={({ key, isComposing }) =>
            key === "Enter" && !isComposing && sought && listed[0] && choose(listed[0])
          }
        />
      )}
    </div>
  )
}
