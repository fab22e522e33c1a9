import type { InboxItem } from "@village/core/requests/inbox"
import type { JSX } from "preact"
import { Markdown } from "../controls/markdown.tsx"
import { MessageBox } from "../controls/message-box.tsx"
import { Failure } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { forgetReply, keepReply, replyTo } from "../inbox/unsent.ts"
import { wantsFocus } from "./current.ts"
import { words } from "./words.ts"

/** A servant's question. The next message would answer only the oldest, and only if it had the same addressee. */
export function Question({ item: { id, text } }: { item: InboxItem }): JSX.Element {
  const t = words()
  const answer = replyTo(id) ?? ""
  const send = useAction(async () => {
    await call("POST", `inbox/${id}`, { answer })
    forgetReply(id)
    wantsFocus.value = true
  }, [answer])
  const ready = answer.trim() !== "" && !send.busy
  return (
    <form
      class="asked stack"
      onSubmit={(event) => {
        event.preventDefault()
        if (ready) send.run(undefined)
      }}
    >
      <Markdown text={text} />
      <div class="row">
        <MessageBox label={t.yourAnswer} value={answer} onChange={(typed) => keepReply(id, typed)} />
        <button class="button primary" aria-disabled={!ready}>
          {t.answer}
        </button>
      </div>
      <Failure error={send.error} />
    </form>
  )
}
