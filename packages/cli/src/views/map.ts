import { captionOf, mapOf, type VillageMap } from "@village/core/map/map"
import { mapMermaid } from "@village/core/map/mermaid"
import { mapSvg } from "@village/core/map/svg"
import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { harmless, print, printJson, styled } from "../terminal/output.ts"

interface Input {
  readonly format: "text" | "mermaid" | "svg"
  readonly json: boolean
}

export const map: Handler<Input> = Effect.fnUntraced(function* ({ workspace, format, json }) {
  const graph = mapOf(yield* loadWorkspace(workspace))
  if (json) return printJson(graph)
  if (format === "text") return printMap(graph)
  if (format === "mermaid") return print(mapMermaid(graph))
  const { placeMap } = yield* Effect.promise(() => import("@village/core/map/layout"))
  print(mapSvg(placeMap(graph)))
})

function printMap({ nodes, edges }: VillageMap): void {
  const leaving = Map.groupBy(edges, ({ from }) => from)
  const judges = new Set(nodes.flatMap(({ id, kind }) => (kind === "judge" ? [id] : [])))
  const marked = (id: string): string => (judges.has(id) ? `◆ ${id}` : id)
  for (const node of nodes) {
    const name = node.name === node.id ? "" : ` (${harmless(node.name.replaceAll(/\s+/g, " "))})`
    const caption = captionOf(node)
    print(
      styled(judges.has(node.id) ? "magenta" : "cyan", marked(node.id)),
      name,
      caption && styled("dim", `  ${caption}`),
    )
    const out = leaving.get(node.id) ?? []
    out.forEach(({ to, derived }, index) =>
      print(`  ${index < out.length - 1 ? "├" : "└"}${derived ? "╌╌" : "──"}▶ ${marked(to)}`),
    )
  }
}
