import { kept } from "../browser/kept.ts"
import { call } from "../daemon/client.ts"
import { randomName } from "./random-name.ts"

/** The last call, for as long as the daemon may have accepted it without our hearing so. */
const unconfirmed = kept<{ readonly what: string; readonly key: string } | undefined>(sessionStorage, "sent", undefined)

/** A file is known by its name and length, since its bytes would not fit in the storage. */
const withoutBytes = (key: string, value: unknown): unknown => (key === "data" ? String(value).length : value)

/** Sending the same again after a failure uses the same Idempotency-Key, so it makes no second request. */
export async function sendOnce(route: string, body?: object): Promise<void> {
  const what = JSON.stringify([route, body], withoutBytes)
  const key = unconfirmed.value?.what === what ? unconfirmed.value.key : randomName()
  unconfirmed.value = { what, key }
  await call("POST", route, body, { "idempotency-key": key })
  if (unconfirmed.value?.key === key) unconfirmed.value = undefined
}
