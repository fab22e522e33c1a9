// Leaves a notice for each receiver in world.json's `notify`, in the commit of the event. A daemon sends it from there.
import type { InboxItem } from "@village/core/requests/inbox"
import { isToldOf, receiverKey, receiversOf } from "@village/core/requests/receivers"
import { addNotice } from "@village/store/journal/notices"
import type { StoredRequest } from "@village/store/journal/requests"
import type { Writing } from "@village/store/journal/sql"
import type { Runtime } from "./running.ts"

/** Tells of the `item` that has just been written, or else of the request's result. */
export function leaveNotices(
  { source, now }: Pick<Runtime, "source" | "now">,
  writer: Writing,
  { id: request, submission: { caller } }: Pick<StoredRequest, "id" | "submission">,
  item?: Pick<InboxItem, "id" | "kind" | "to">,
): void {
  // Not the request's own workspace: it may have waited for days, and the receivers are those of today.
  for (const receiver of receiversOf(source.latest().world)) {
    if (!isToldOf(receiver, { caller, item })) continue
    addNotice(writer, { receiver: receiverKey(receiver), request, item: item?.id ?? null, time: Math.floor(now()) })
  }
}
