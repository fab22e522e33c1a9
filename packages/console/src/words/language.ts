import { computed } from "@preact/signals"
import type { Village } from "@village/server/views/bodies"
import { kept } from "../browser/kept.ts"
import { holder } from "../daemon/client.ts"
import { village } from "../daemon/village.ts"
import { shared } from "./shared.ts"

type Language = Village["language"]

const chosen = kept<Language | undefined>(localStorage, "language", undefined)

/** The person's choice, or else Japanese if either the browser or the village is. */
export const language = computed(
  (): Language =>
    chosen.value ?? (navigator.language.startsWith("ja") ? "ja" : ((village.value ?? holder.value)?.language ?? "en")),
)
language.subscribe((now) => (document.documentElement.lang = now))

export const switchLanguage = (): void => void (chosen.value = language.value === "ja" ? "en" : "ja")

/** A folder's words, with the shared ones. A component that asks for them is drawn again when the language changes. */
export function wordsIn<Own>(own: Record<Language, Own>): () => typeof shared.en & Own {
  const words = computed(() => ({ ...shared[language.value], ...own[language.value] }))
  return () => words.value
}
