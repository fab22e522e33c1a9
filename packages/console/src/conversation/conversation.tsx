import type { RequestSummary, Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect, useRef } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { Empty, Pending } from "../controls/states.tsx"
import { linkTo, place } from "../daemon/place.ts"
import { Approvals } from "../requests/approvals.tsx"
import { Composer } from "./composer.tsx"
import { changeDraft, conversation, draftOf, isNew, markBegun, startAfresh } from "./current.ts"
import { Exchange } from "./exchange.tsx"
import { MoreButton, usePages } from "./pages.tsx"
import { words } from "./words.ts"

/** The open conversation, beside another view. */
export const DockedConversation = ({ village }: { village: Village }): JSX.Element => (
  <aside class="conversation" aria-label={words().conversation}>
    <Conversation key={conversation.value} village={village} isDocked />
  </aside>
)

export function Conversation({ village, isDocked }: { village: Village; isDocked?: boolean }): JSX.Element {
  const t = words()
  const name = conversation.value
  const pages = usePages<{ requests: Array<RequestSummary> }>("requests", { conversation: name })
  const requests = pages.value?.flatMap((page) => page.requests).toReversed()
  const latest = requests?.at(-1)
  useEffect(() => {
    if (!latest || name !== conversation.value) return
    if (!draftOf(name).to) changeDraft(name, { to: latest.to })
    if (isNew.value) markBegun()
  }, [latest !== undefined])

  const running = requests?.filter(({ status }) => status === "running") ?? []
  // Only the oldest at work is followed, to spare the browser's few connections. The rest mostly wait behind it.
  const followed = running.find(({ held }) => !held)
  const scroller = useRef<HTMLDivElement>(null)
  function showNewest(): void {
    pages.reload()
    scroller.current?.scrollTo({ top: 0 })
  }
  // A request's own page has its approvals already.
  const onItsPage = place.value.view === "requests" ? place.value.id : undefined
  const isElsewhere = (id: string): boolean => id !== onItsPage && !running.some(({ request }) => request === id)

  return (
    <>
      <header class="row apart">
        <a class="row back" href={linkTo("conversations")}>
          <Icon name="back" /> {t.backToList}
        </a>
        <h2 class="label">{t.conversation}</h2>
        <button class="button quiet" disabled={isNew.value} onClick={startAfresh}>
          <Icon name="plus" /> {t.newConversation}
        </button>
      </header>
      {!requests ? (
        <Pending of={pages} />
      ) : requests.length === 0 ? (
        <Empty
          icon="talk"
          title={t.emptyConversation}
          help={place.value.view === "map" ? t.watchTheMap : t.emptyConversationHelp}
        />
      ) : (
        <div ref={scroller} class="exchanges">
          <div role="log">
            {pages.more && <MoreButton label={t.earlierMessages} onClick={pages.more} />}
            {requests.map((summary) => (
              <Exchange
                key={summary.request}
                summary={summary}
                isFollowed={summary === followed}
                isLatest={summary === latest}
                showsApprovals={summary.request !== onItsPage}
                onEnded={pages.reload}
                onRetried={showNewest}
              />
            ))}
          </div>
        </div>
      )}
      {isDocked && requests && (
        <Approvals query="last=100" show={({ status, request }) => status === "waiting" && isElsewhere(request)} />
      )}
      <Composer
        village={village}
        conversation={name}
        steerable={(followed ?? running[0])?.request}
        onSent={showNewest}
      />
    </>
  )
}
