import { useEffect, useRef, useState } from "preact/hooks"
import { connections } from "./village.ts"

export interface Loaded<Value> {
  /** The last one that came. It stays while the next is on its way, so nothing flickers. */
  readonly value?: Value | undefined
  readonly error?: unknown
  readonly reload: () => void
  readonly set: (value: Value) => void
}

/** Loads again when one of `inputs` changes, and when the daemon comes back. */
export function useLoaded<Value>(load: () => Promise<Value>, inputs: ReadonlyArray<unknown>): Loaded<Value> {
  const [state, setState] = useState<Pick<Loaded<Value>, "value" | "error">>({})
  const order = useRef({ begun: 0, shown: 0 }).current

  /** Gives the way to show what comes of something begun now, unless something begun later has overtaken it. */
  function begin(): (outcome: typeof state) => void {
    const own = ++order.begun
    return (outcome) => {
      if (own < order.shown) return
      order.shown = own
      setState(({ value }) => ({ value, ...outcome }))
    }
  }

  function reload(): void {
    const show = begin()
    load().then(
      (value) => show({ value }),
      (error: unknown) => show({ error }),
    )
  }

  useEffect(reload, [...inputs, connections.value])
  return { ...state, reload, set: (value) => begin()({ value }) }
}

export interface Action<Input> {
  /** Does nothing while it is still busy with the last time. */
  readonly run: (input: Input) => void
  readonly busy: boolean
  readonly error?: unknown
}

/** Something that the person sets off, which takes time and may fail. */
export function useAction<Input = unknown>(act: (input: Input) => Promise<unknown>): Action<Input> {
  const [state, setState] = useState<Omit<Action<Input>, "run">>({ busy: false })
  function run(input: Input): void {
    if (state.busy) return
    setState({ busy: true })
    act(input).then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error }),
    )
  }
  return { ...state, run }
}
