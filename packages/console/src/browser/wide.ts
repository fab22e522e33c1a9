import { signal } from "@preact/signals"

const query = matchMedia("(width >= 1100px)")

/** Whether there is room for the conversation beside another view. */
export const isWide = signal(query.matches)
query.addEventListener("change", () => (isWide.value = query.matches))
