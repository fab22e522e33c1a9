import { computed } from "@preact/signals"
import type { Village } from "@village/server/views/bodies"
import { kept } from "../browser/kept.ts"
import { village } from "../daemon/village.ts"
import { en, type Words } from "./en.ts"
import { ja } from "./ja.ts"

type Language = Village["language"]

const chosen = kept<Language | undefined>(localStorage, "language", undefined)

/** The person's choice, or else Japanese if either the browser or the village is. */
export const language = computed(
  (): Language => chosen.value ?? (navigator.language.startsWith("ja") ? "ja" : (village.value?.language ?? "en")),
)
language.subscribe((now) => (document.documentElement.lang = now))

export const switchLanguage = (): void => void (chosen.value = language.value === "ja" ? "en" : "ja")

/** A component that calls this is drawn again when the language changes. */
export const words = (): Words => (language.value === "ja" ? ja : en)
