import { useEffect, useRef, useState } from "preact/hooks"
import { Refused } from "./client.ts"
import { connections, revision } from "./village.ts"

export interface Loaded<Value> {
  /** The last one that came. It stays while the next is on its way, so nothing flickers. */
  readonly value?: Value | undefined
  readonly error?: unknown
  readonly reload: () => void
  readonly set: (value: Value) => void
}

const RETRY_MS = 2000

/** Loads again when one of `inputs` changes, when the daemon comes back, and after a failure that may pass. */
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
  useEffect(() => {
    const isFinal = state.error instanceof Refused && state.error.status < 500
    const timer = state.error && !isFinal ? setTimeout(reload, RETRY_MS) : undefined
    return () => clearTimeout(timer)
  }, [state.error, ...inputs])
  return { ...state, reload, set: (value) => begin()({ value }) }
}

export interface Action<Input> {
  /** Does nothing while it is still busy with the last time. */
  readonly run: (input: Input) => void
  readonly busy: boolean
  readonly error?: unknown
}

/**
 * Something that the person sets off, which takes time and may fail. Its error goes when its cause may have: when one of
 * `inputs` or the workspace changes, or the daemon comes back.
 */
export function useAction<Input = unknown>(
  act: (input: Input) => Promise<unknown>,
  inputs: ReadonlyArray<unknown> = [],
): Action<Input> {
  const [state, setState] = useState<Omit<Action<Input>, "run">>({ busy: false })
  // Not the state, which a second click can get ahead of.
  const isBusy = useRef(false)
  useEffect(
    () => setState((now) => (now.error ? { busy: false } : now)),
    [...inputs, revision.value, connections.value],
  )
  function run(input: Input): void {
    if (isBusy.current) return
    isBusy.current = true
    setState({ busy: true })
    act(input)
      .finally(() => (isBusy.current = false))
      .then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error }),
      )
  }
  return { ...state, run }
}
