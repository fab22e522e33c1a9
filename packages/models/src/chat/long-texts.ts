// A long message that goes to many servants is encoded once, and all their request bodies share those bytes.
import { randomUUID } from "node:crypto"
import type { ChatMessage } from "@village/core/chat/chat-model"
import type { Http, HttpRequest } from "@village/core/http/http"
import * as Function from "effect/Function"
import type { Send } from "./negotiate.ts"

// A provider leaves out a message that is blank, which its stand-in would not be.
const isLong = (message: ChatMessage): boolean => "shared" in message && /\S/.test(message.text)

interface SetAside {
  /** The message with a random mark for its text, which a provider encodes in its place. */
  readonly standIn: ChatMessage
  /** The text as it is between the quotes of a JSON string. */
  readonly bytes: Uint8Array
}

const setAside = Function.memoize((message: ChatMessage): SetAside => ({
  standIn: { ...message, text: randomUUID() },
  bytes: Buffer.from(JSON.stringify(message.text)).subarray(1, -1),
}))

function putBack(body: string | Uint8Array, texts: ReadonlyArray<SetAside>): Array<Uint8Array> {
  const pieces: Array<Uint8Array> = []
  let rest = Buffer.from(body)
  for (const { standIn, bytes } of texts) {
    const at = rest.indexOf(standIn.text)
    pieces.push(rest.subarray(0, at), bytes)
    rest = rest.subarray(at + standIn.text.length)
  }
  return [...pieces, rest]
}

export type Post = (
  request: HttpRequest & { readonly body: string | Uint8Array },
  timeoutMs: number,
) => ReturnType<Http["post"]>

/** `send` gets stand-ins for the long messages, and a `post` that puts the texts back. It must keep them in order. */
export const sharingLongTexts =
  (http: Http, send: (post: Post, ...call: Parameters<Send>) => ReturnType<Send>): Send =>
  (request, capabilities) => {
    if (!request.messages.some(isLong)) return send(http.post, request, capabilities)
    const texts = request.messages.filter(isLong).map(setAside)
    const messages = request.messages.map((message) => (isLong(message) ? setAside(message).standIn : message))
    const post: Post = (sent, timeoutMs) => http.post({ ...sent, body: putBack(sent.body, texts) }, timeoutMs)
    return send(post, { ...request, messages }, capabilities)
  }
