// The rows of the Markdown tables that docs/performance.md shows.
export const row = (what: string, ...figures: Array<string>): void =>
  console.log(`| ${what} | ${figures.join(" | ")} |`)

export function heading(what: string, ...columns: Array<string>): void {
  row(what, ...columns)
  console.log(`|${"---|".repeat(columns.length + 1)}`)
}

export const ms = (time: number): string => (time < 100 ? time.toPrecision(2) : Math.round(time).toLocaleString("en"))
export const mb = (size: number): string => `${size.toFixed(0)} MB`
export const count = (n: number): string => n.toLocaleString("en")
