import type { RequestSummary, Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { kept } from "../browser/kept.ts"
import { Icon } from "../controls/icon.tsx"
import { Empty, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { traffic } from "../daemon/village.ts"
import { Approvals } from "../requests/approvals.tsx"
import { words } from "./words.ts"
import { Composer } from "./composer.tsx"
import { Exchange } from "./exchange.tsx"

const newName = (): string => `console-${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)}`
const name = kept(sessionStorage, "conversation", newName())

export function Conversation({ village }: { village: Village }): JSX.Element {
  const t = words()
  const conversation = name.value
  const { value, ...loading } = useLoaded(
    () => get<{ requests: Array<RequestSummary> }>(`requests?conversation=${conversation}`),
    [conversation, traffic.value],
  )
  const [waiting, setWaiting] = useState<Readonly<Record<string, boolean>>>({})
  // Only the oldest at work is followed, to spare the browser's few connections. The rest mostly wait behind it.
  const followed = value?.requests.findLast(({ request, status }) => status === "running" && !waiting[request])
  return (
    <aside class="conversation" aria-label={t.conversation}>
      <header class="row apart">
        <h2 class="label">{t.conversation}</h2>
        <button class="button quiet" disabled={!value?.requests.length} onClick={() => (name.value = newName())}>
          <Icon name="plus" /> {t.newConversation}
        </button>
      </header>
      {!value ? (
        <Pending of={loading} />
      ) : value.requests.length === 0 ? (
        <Empty icon="talk" title={t.emptyConversation} help={t.emptyConversationHelp} />
      ) : (
        <div class="exchanges">
          <div role="log">
            {value.requests.toReversed().map((summary) => (
              <Exchange
                key={summary.request}
                summary={summary}
                followed={summary === followed}
                onWaiting={(isWaiting) => setWaiting((all) => ({ ...all, [summary.request]: isWaiting }))}
              />
            ))}
          </div>
        </div>
      )}
      <Approvals query="last=100" show={({ status }) => status === "waiting"} />
      <Composer village={village} conversation={conversation} onSent={loading.reload} />
    </aside>
  )
}
