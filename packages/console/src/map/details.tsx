// Under the map: the selected member, and a list of its edges.
import type { VillageMap } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { IconButton } from "../controls/icon.tsx"
import { talkTo } from "../conversation/addressee.ts"
import { linkTo } from "../daemon/place.ts"
import { MemberButton } from "./member-button.tsx"
import { captionOf, type MapNode } from "./node.tsx"
import { words } from "./words.ts"

export const DETAILS_ID = "map-details"

interface Props {
  readonly map: VillageMap
  readonly node: MapNode
  readonly select: (node: MapNode) => void
  readonly close: () => void
}

export function Details({ map, node, select, close }: Props): JSX.Element {
  const t = words()
  const { id, name, kind } = node
  const nodes = new Map(map.nodes.map((each) => [each.id, each]))
  const lists = [
    { title: t.outgoing, other: "to", edges: map.edges.filter(({ from }) => from === id) },
    { title: t.incoming, other: "from", edges: map.edges.filter(({ to }) => to === id) },
  ] as const
  const filled = lists.filter(({ edges }) => edges.length > 0)
  return (
    <section id={DETAILS_ID} class="details" tabIndex={-1} aria-label={t.edgesOf(name)}>
      <div class="row">
        <span class={`mark ${kind}`} />
        <h2>
          <bdi class="text">{name}</bdi> <span class="faint small">{captionOf(node)}</span>
        </h2>
        {kind === "servant" && (
          <button class="button" aria-label={t.talkTo(name)} onClick={() => talkTo(id)}>
            {t.actions.talk}
          </button>
        )}
        {kind === "judge" && (
          <a class="button" aria-label={t.edit(name)} href={linkTo("judges", id)}>
            {t.actions.edit}
          </a>
        )}
        <IconButton icon="cross" label={t.closeDetails} onClick={close} />
      </div>
      <div key={id} class="lists">
        {filled.length === 0 && <p class="faint">{t.noEdges}</p>}
        {filled.map(({ title, other, edges }) => (
          <div key={other}>
            <h3 class="label">{title}</h3>
            <ul class="row wrap" aria-label={title}>
              {edges.map((edge) => (
                <li>
                  <MemberButton
                    node={nodes.get(edge[other])!}
                    note={edge.label && t.edgeLabels[edge.label]}
                    select={select}
                  />
                </li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </section>
  )
}
