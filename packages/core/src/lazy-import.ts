import * as Effect from "effect/Effect"

/** A module that is loaded on first use. It is kept, since even of a loaded module `import()` asks Node's loader again. */
export function lazyImport<Module>(load: () => Promise<Module>): Effect.Effect<Module> {
  let loaded: Module | undefined
  return Effect.suspend(() => (loaded ? Effect.succeed(loaded) : Effect.promise(async () => (loaded = await load()))))
}
