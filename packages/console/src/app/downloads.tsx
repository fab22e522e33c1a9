import type { JSX } from "preact"
import { activity } from "../daemon/village.ts"
import { figure } from "../words/figures.ts"
import { words } from "./words.ts"

const megabytes = (bytes: number): string =>
  figure(bytes / 1e6, { style: "unit", unit: "megabyte", maximumFractionDigits: 0 })

/** The embedded models that the daemon is fetching, for which a first request may wait some minutes. */
export function Downloads(): JSX.Element {
  const t = words()
  return (
    <>
      {activity.value?.downloads.map(({ model, bytes, total }) => (
        <div key={model} class="download row wrap">
          <span role="status">{total > 0 && bytes === total ? t.compiling(model) : t.downloading(model)}</span>
          <progress aria-label={model} {...(total > 0 && { value: bytes, max: total })} />
          {megabytes(bytes)}
          {total > 0 && ` / ${megabytes(total)}`}
        </div>
      ))}
    </>
  )
}
