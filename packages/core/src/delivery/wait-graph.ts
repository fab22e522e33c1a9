/** Which servants' turns are waiting on which, right now, in one conversation. It never holds a cycle. */
export class WaitGraph {
  // A turn can wait on one target several times over, so an edge is listed once for each wait.
  readonly #targets = new Map<string, Array<string>>()

  /** The chain from `waiter` round to itself that a wait on `target` would close, if it would close one. */
  cycle(waiter: string, target: string): ReadonlyArray<string> | undefined {
    if (target !== waiter && !this.#targets.has(target)) return undefined
    const chains = new Map([[target, [waiter, target]]])
    for (const [servant, chain] of chains) {
      if (servant === waiter) return chain
      for (const next of this.#targets.get(servant) ?? []) if (!chains.has(next)) chains.set(next, [...chain, next])
    }
    return undefined
  }

  add(waiter: string, target: string): void {
    const targets = this.#targets.get(waiter)
    if (targets) targets.push(target)
    else this.#targets.set(waiter, [target])
  }

  remove(waiter: string, target: string): void {
    const targets = this.#targets.get(waiter)
    targets?.splice(targets.indexOf(target), 1)
  }
}
