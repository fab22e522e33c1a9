export interface Comparison {
  readonly title: string
  readonly unit: string
  /** By contender, Village first. */
  readonly figures: ReadonlyArray<readonly [string, number]>
}

const [PANEL, BAR, ROW, LABEL] = [400, 220, 18, 104]

export const rounded = (figure: number): string => (figure >= 100 ? figure.toFixed(0) : figure.toPrecision(3))

/** A panel of bars for each workload, two to a row, each on its own scale from zero. */
export function chart(comparisons: ReadonlyArray<Comparison>): string {
  const height = ROW * ((comparisons[0]?.figures.length ?? 0) + 2.5)
  const panels = comparisons.map(({ title, unit, figures }, index) => {
    const most = Math.max(...figures.map(([, figure]) => figure))
    const bars = figures.map(([name, figure], row) => {
      const [y, width] = [ROW * (row + 1) + 4, Math.max(1, Math.round((figure / most) * BAR))]
      const bar = `<rect x="${LABEL}" y="${y - 11}" width="${width}" height="13" rx="2" fill="${row === 0 ? "#4f6bed" : "#b6bdca"}"/>`
      return `<text y="${y}">${name}</text>${bar}<text x="${LABEL + width + 6}" y="${y}">${rounded(figure)}</text>`
    })
    const at = `${20 + (index % 2) * PANEL} ${30 + (index >> 1) * height}`
    return `<g transform="translate(${at})"><text font-weight="600">${title} (${unit})</text>${bars.join("")}</g>`
  })
  const size = `width="${2 * PANEL + 10}" height="${Math.ceil(comparisons.length / 2) * height + 10}"`
  const paper = `<rect ${size} rx="10" fill="#fff"/>`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="12" fill="#1f2430">\n${[paper, ...panels].join("\n")}\n</svg>\n`
}
