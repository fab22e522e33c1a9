// The search and the filters of the list. They are kept in the address, under the names that the API gives them.
import type { Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect, useState } from "preact/hooks"
import { words as controlWords } from "../controls/words.ts"
import { goTo, linkTo, place, type Query } from "../daemon/place.ts"
import { nameOf, village } from "../daemon/village.ts"
import { words } from "./words.ts"

/** A search may read every request, so it waits for a pause in the typing. */
const TYPING_MS = 250

type Choice = readonly [value: string, label: string]

/** A new filter begins at the newest request. */
const narrow = (change: Query, options?: { replace: boolean }): void =>
  goTo(linkTo("requests", undefined, { ...place.value.query, before: undefined, ...change }), options)

const routesOf = (judges: Village["judges"]): Array<Choice> =>
  judges.flatMap(({ id, name, targets }): Array<Choice> => [
    [id, words().anyRoute(name)],
    ...targets.map((to): Choice => [`${id}/${to}`, `${name} → ${nameOf(to)}`]),
    ...Object.entries(words().outcomes).map(([outcome, said]): Choice => [`${id}/${outcome}`, `${name}: ${said}`]),
  ])

export function Filters(): JSX.Element {
  const t = words()
  const { servants = [], judges = [], people = [], callers = [] } = village.value ?? {}
  // One that is queued is found among those that are running.
  const statuses = Object.entries(controlWords().requestStatus).filter(([status]) => status !== "queued")
  const members = [...servants, ...judges, ...people].map(({ id, name }): Choice => [id, name])
  return (
    <div class="filters" role="search">
      <SearchBox />
      <Filter name="status" label={t.status} choices={statuses} />
      <Filter name="member" label={t.member} choices={members} />
      <Filter name="caller" label={t.caller} choices={callers.map((id) => [id, id])} />
      <Filter name="route" label={t.route} choices={routesOf(judges)} />
    </div>
  )
}

function SearchBox(): JSX.Element {
  const { search } = words()
  const { q = "" } = place.value.query
  const [typed, setTyped] = useState(q)
  useEffect(() => setTyped(q), [q])
  useEffect(() => {
    const timer = typed === q ? undefined : setTimeout(() => narrow({ q: typed }, { replace: q !== "" }), TYPING_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <input
      class="field"
      type="search"
      maxLength={1000}
      aria-label={search}
      placeholder={search}
      value={typed}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  )
}

function Filter({ name, label, choices }: { name: string; label: string; choices: Array<Choice> }): JSX.Element {
  const chosen = place.value.query[name] ?? ""
  // An address may name one that has left the village since.
  const isListed = chosen === "" || choices.some(([value]) => value === chosen)
  return (
    <label>
      <span class="faint small">{label}</span>
      <select
        class="field"
        aria-label={label}
        value={chosen}
        onChange={({ currentTarget }) => narrow({ [name]: currentTarget.value })}
      >
        <option value="">{words().any}</option>
        {!isListed && <option>{chosen}</option>}
        {choices.map(([value, said]) => (
          <option value={value}>{said}</option>
        ))}
      </select>
    </label>
  )
}
