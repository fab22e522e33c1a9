// Who the conversation is with.
import { computed } from "@preact/signals"
import { goTo } from "../daemon/place.ts"
import { village } from "../daemon/village.ts"
import { changeDraft, conversation, draftOf, linkToCurrent, wantsFocus } from "./current.ts"

/** The reception, unless the conversation is with someone else who is still there. */
export const addressee = computed(() => {
  const { servants = [], judges = [], reception } = village.value ?? {}
  const { to } = draftOf(conversation.value)
  return [...servants, ...judges].find(({ id }) => id === to)?.id ?? reception
})

export function talkTo(id: string): void {
  changeDraft(conversation.value, { to: id })
  if (!document.getElementById("message")) goTo(linkToCurrent.value)
  wantsFocus.value = true
}
