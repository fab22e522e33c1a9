// What has been typed in answer to an item and not sent. The inbox and the item's conversation show the same.
import { kept } from "../browser/kept.ts"

const unsent = kept<Readonly<Record<string, string | undefined>>>(sessionStorage, "replies", {})

export const replyTo = (id: string): string | undefined => unsent.value[id]

export function keepReply(id: string, text: string | undefined): void {
  unsent.value = { ...unsent.value, [id]: text }
}

export const forgetReply = (id: string): void => keepReply(id, undefined)
