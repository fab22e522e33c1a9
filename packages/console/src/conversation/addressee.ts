// Who the conversation is with.
import { computed } from "@preact/signals"
import { kept } from "../browser/kept.ts"
import { goTo, linkTo } from "../daemon/place.ts"
import { village } from "../daemon/village.ts"

export const chosenAddressee = kept<string | undefined>(sessionStorage, "to", undefined)

/** The reception, unless the person has chosen someone who is still there. */
export const addressee = computed(() => {
  const { servants = [], judges = [], reception } = village.value ?? {}
  return [...servants, ...judges].find(({ id }) => id === chosenAddressee.value)?.id ?? reception
})

export function talkTo(id: string): void {
  chosenAddressee.value = id
  const box = document.getElementById("message")
  if (box?.checkVisibility()) box.focus()
  else goTo(linkTo("conversations"))
}
