// A village with two callers and two people, each with a token in .env.
import type { VillageSpec } from "./village.ts"

export const TOKENS = {
  shop: "shop-0123456789abcdef",
  blog: "blog-0123456789abcdef",
  duty: "duty-0123456789abcdef",
  boss: "boss-0123456789abcdef",
}

const tokenEnv = (id: string): string => `${id.toUpperCase()}_TOKEN`

export const dotEnv = (tokens: Record<string, string>): string =>
  Object.entries(tokens)
    .map(([id, token]) => `${tokenEnv(id)}=${token}\n`)
    .join("")

/** `shop` holds the further keys of that caller's entry. */
export const withCallers = (spec: VillageSpec = {}, shop: object = {}): VillageSpec => ({
  ...spec,
  world: {
    callers: [
      { id: "shop", tokenEnv: tokenEnv("shop"), ...shop },
      { id: "blog", tokenEnv: tokenEnv("blog") },
    ],
    people: ["duty", "boss"].map((id) => ({ id, tokenEnv: tokenEnv(id) })),
    ...spec.world,
  },
  files: { ".env": dotEnv(TOKENS), ...spec.files },
})
