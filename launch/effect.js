// Outside the bundle, which has its own copy of Effect, so that this runs on the one that the caller has installed.
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Invalid, openVillage } from "./library.js"

export class Village extends Context.Service()("village/Village") {}

/** `Invalid` is the caller's to handle, and any other rejection is a defect. */
const settled = (promise) =>
  Effect.flatten(
    Effect.promise(() =>
      promise.then(Effect.succeed, (error) => (error instanceof Invalid ? Effect.fail(error) : Effect.die(error))),
    ),
  )

/** Interrupting it cancels the work, and waits for that to end. */
const cancellable = (start) =>
  Effect.suspend(() => {
    const cancel = new AbortController()
    const work = start(cancel.signal)
    return Effect.onInterrupt(settled(work), () => Effect.promise(() => (cancel.abort(), Promise.allSettled([work]))))
  })

export const villageLayer = (dir, options) =>
  Layer.effect(
    Village,
    Effect.acquireRelease(
      Effect.suspend(() => settled(openVillage(dir, options))),
      (village) => Effect.promise(() => village.close()),
    ).pipe(
      Effect.map((village) => ({
        run: (message, options) => cancellable((signal) => village.run(message, { ...options, signal })),
        resume: (options) => cancellable((signal) => village.resume({ ...options, signal })),
      })),
    ),
  )
