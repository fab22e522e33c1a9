import { batch, type Signal, signal } from "@preact/signals"

const sessionResets: Array<() => void> = []

/** A value that outlives a reload: in `sessionStorage` until signing out or closing the tab, or in `localStorage` for good. */
export function kept<Value>(storage: Storage, name: string, initial: Value): Signal<Value> {
  const key = `village.${name}`
  const stored = storage.getItem(key)
  const value = signal(stored === null ? initial : (JSON.parse(stored) as Value))
  value.subscribe((now) => {
    try {
      if (now === undefined) storage.removeItem(key)
      else storage.setItem(key, JSON.stringify(now))
    } catch {
      // The storage is full. The value still lasts as long as the page does.
    }
  })
  if (storage === sessionStorage) sessionResets.push(() => (value.value = initial))
  return value
}

/** For what no storage can hold. It lasts until signing out or a reload. */
export function keptInMemory<Value>(initial: Value): Signal<Value> {
  const value = signal(initial)
  sessionResets.push(() => (value.value = initial))
  return value
}

/** Leaves nothing, such as a draft, for whoever signs in next. */
export const forgetSession = (): void => batch(() => sessionResets.forEach((reset) => reset()))
