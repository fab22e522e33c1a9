import type { ConversationSummary, Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { RequestBadge } from "../controls/badge.tsx"
import { Pending } from "../controls/states.tsx"
import { linkTo } from "../daemon/place.ts"
import { moment } from "../words/figures.ts"
import { Conversation } from "./conversation.tsx"
import { conversation, isNew } from "./current.ts"
import { MoreButton, usePages } from "./pages.tsx"
import { words } from "./words.ts"

export const ConversationsView = ({ village }: { village: Village }): JSX.Element => (
  <div class={isNew.value ? "conversations new" : "conversations"}>
    <List />
    <section class="conversation" aria-label={words().conversation}>
      <Conversation key={conversation.value} village={village} />
    </section>
  </div>
)

function List(): JSX.Element {
  const t = words()
  const pages = usePages<{ conversations: Array<ConversationSummary> }>("conversations")
  const all = pages.value?.flatMap((page) => page.conversations)
  return (
    <section class="conversation-list" aria-label={t.views.conversations}>
      <h2>{t.views.conversations}</h2>
      {!all && <Pending of={pages} />}
      {all?.length === 0 && <p class="faint small">{t.noConversations}</p>}
      <ul>
        {all?.map((summary) => (
          <Row key={summary.conversation} summary={summary} />
        ))}
      </ul>
      {pages.more && <MoreButton label={t.olderConversations} onClick={pages.more} />}
    </section>
  )
}

function Row({
  summary: { conversation: name, requests, opening, latest },
}: {
  summary: ConversationSummary
}): JSX.Element {
  // A caller's is stored as `caller:ID/NAME`, and a name that nobody chose is left out.
  const [, caller, given = name] = /^caller:([^/]+)\/(.*)$/s.exec(name) ?? []
  const wasNamed = given !== latest.request && !given.startsWith("console-")
  const about = [moment(latest.created), caller, wasNamed && given].filter(Boolean)
  return (
    <li>
      <a href={linkTo("conversations", name)} aria-current={name === conversation.value}>
        <bdi class="clip">{opening}</bdi>
        {requests > 1 && <bdi class="clip faint small">{latest.message}</bdi>}
        <span class="row apart faint small">
          <bdi class="clip">{about.join(" · ")}</bdi>
          <RequestBadge of={latest} quiet />
        </span>
      </a>
    </li>
  )
}
