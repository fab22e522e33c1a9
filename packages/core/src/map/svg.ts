import type { PlacedEdge, PlacedMap, PlacedNode } from "./layout.ts"
import { captionOf } from "./map.ts"

/** In the light, and in the dark. */
const TINTS = [
  ["#b26a00", "#efbd5e"],
  ["#8a46c9", "#c9a0f5"],
  ["#c43c78", "#f58fbb"],
  ["#4d8516", "#a3d267"],
  ["#2670c9", "#7db7f7"],
  ["#c9491f", "#ff9d78"],
  ["#12836a", "#5fd0b0"],
  ["#b52fb0", "#ee8fea"],
]
const tints = (theme: number): string =>
  TINTS.map((colours, tint) => `.tint-${tint} { --tint: ${colours[theme]} }`).join(" ")

const STYLE = `
svg { --paper: #fff; --ink: #1f2430; --faint: #667085; --servant: #eef2ff; --judge: #fff4dc; --person: #e3f6ea; font: 13px system-ui, sans-serif }
${tints(0)}
@media (prefers-color-scheme: dark) { ${tints(1)} svg { --paper: #14171f; --ink: #e8eaf0; --faint: #98a2b3; --servant: #232b4a; --judge: #40331a; --person: #1c3a2a } }
.paper { fill: var(--paper) }
text { fill: var(--ink); text-anchor: middle; dominant-baseline: central }
.caption { fill: var(--faint); font-size: 12px }
.label { stroke: var(--paper); stroke-width: 5; paint-order: stroke }
.edge, .servant, .judge, .person { stroke: var(--tint, var(--faint)); stroke-width: 1.3 }
.edge { fill: none }
.minor { opacity: 0.35 }
.servant { fill: var(--servant) }
.judge { fill: var(--judge) }
.person { fill: var(--person) }
.inactive { fill: var(--paper) }
marker path { fill: var(--faint); fill: context-stroke }
`

const escaped = (text: string): string => text.replaceAll(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`)

const tinted = (tint: number | undefined, svg: string): string =>
  tint === undefined ? svg : `<g class="tint-${tint}">${svg}</g>`

const edgeSvg = ({ path, derived, minor, tint }: PlacedEdge): string =>
  tinted(
    tint,
    `<path class="edge${minor ? " minor" : ""}" d="${path}"${derived ? ' stroke-dasharray="5 4"' : ""} marker-end="url(#arrow)"/>`,
  )

function nodeSvg(node: PlacedNode): string {
  const { x, y, width, height, label, kind, status } = node
  const [w, h] = [width / 2, height / 2]
  const shape =
    kind === "judge"
      ? `<polygon class="judge${status === "active" ? "" : " inactive"}" points="${-w},0 0,${-h} ${w},0 0,${h}"/>`
      : `<rect class="${kind}" x="${-w}" y="${-h}" width="${width}" height="${height}" rx="${kind === "person" ? h : 10}"/>`
  const caption = captionOf(node)
  const text = caption
    ? `<text y="-7">${escaped(label)}</text><text class="caption" y="10">${caption}</text>`
    : `<text>${escaped(label)}</text>`
  return `<g transform="translate(${x} ${y})">${tinted(node.tint, shape)}${text}</g>`
}

/** A picture that stands alone, in the viewer's light or dark colours. */
export const mapSvg = ({ width, height, nodes, edges }: PlacedMap): string =>
  [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>Map of the village</title><style>${STYLE}</style>`,
    `<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L10 5L0 10z"/></marker>`,
    `<rect class="paper" width="100%" height="100%" rx="12"/>`,
    ...edges.map(edgeSvg),
    ...nodes.map(nodeSvg),
    ...edges.flatMap(({ label, labelAt: at }) =>
      at ? `<text class="caption label" x="${at.x}" y="${at.y}">${label}</text>` : [],
    ),
    "</svg>",
  ].join("\n")
