/** Those who wait for news of a request. Kept by request, so that an event costs the same however many are waiting. */
export class Readers {
  readonly #waiting = new Map<string, Set<() => void>>()

  /** Gives the way to leave. */
  join(request: string, wake: () => void): () => void {
    const readers = this.#waiting.get(request) ?? new Set()
    this.#waiting.set(request, readers.add(wake))
    return () => {
      readers.delete(wake)
      if (readers.size === 0) this.#waiting.delete(request)
    }
  }

  wake(request: string): void {
    this.#waiting.get(request)?.forEach((wake) => wake())
  }
}
