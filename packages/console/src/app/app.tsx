import type { Me, Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useEffect } from "preact/hooks"
import { isWide } from "../browser/wide.ts"
import { Pending } from "../controls/states.tsx"
import { DockedConversation } from "../conversation/conversation.tsx"
import { ConversationsView } from "../conversation/conversations-view.tsx"
import { get, holder, token, turnAway } from "../daemon/client.ts"
import { useLoaded } from "../daemon/hooks.ts"
import { goTo, linkTo, place } from "../daemon/place.ts"
import { connected, followActivity, inSight, revision, village } from "../daemon/village.ts"
import { InboxView } from "../inbox/inbox-view.tsx"
import { JudgeList } from "../judges/judge-list.tsx"
import { JudgeView } from "../judges/judge-view.tsx"
import { MapView } from "../map/map-view.tsx"
import { JudgeCard } from "../members/judge-card.tsx"
import { Members } from "../members/members.tsx"
import { RequestList } from "../requests/request-list.tsx"
import { RequestView } from "../requests/request-view.tsx"
import { Downloads } from "./downloads.tsx"
import { SignIn } from "./sign-in.tsx"
import { TopBar } from "./top-bar.tsx"
import { words } from "./words.ts"

export const App = (): JSX.Element => (token.value ? <SignedIn key={token.value} /> : <SignIn />)

function SignedIn(): JSX.Element {
  const me = useLoaded(() => get<Me>("me"), [])
  useEffect(() => {
    if (me.value?.kind === "caller") turnAway("caller")
    else holder.value = me.value
  }, [me.value])
  if (holder.value) return holder.value.kind === "owner" ? <ForOwner /> : <ForPerson />
  return (
    <>
      <TopBar />
      <Pending of={me} />
    </>
  )
}

/** A person's token reaches their inbox and nothing else. */
function ForPerson(): JSX.Element {
  const isInInbox = place.value.view === "inbox"
  useEffect(() => {
    if (!isInInbox) goTo(linkTo("inbox"), { replace: true })
  }, [isInInbox])
  return (
    <>
      <TopBar />
      <div class="panes">
        <main>{isInInbox && <InboxView />}</main>
      </div>
    </>
  )
}

function ForOwner(): JSX.Element {
  const t = words()
  useEffect(() => (inSight.value ? followActivity() : undefined), [inSight.value])
  const loaded = useLoaded(() => get<Village>("village"), [revision.value])
  useEffect(() => {
    village.value = loaded.value
    if (loaded.value) document.title = `${loaded.value.name} · Village`
    return () => void (document.title = "Village")
  }, [loaded.value])
  const { view } = place.value
  const hasSidePanes = view !== "conversations" && view !== "inbox"
  const isDocked = hasSidePanes && isWide.value

  return (
    <>
      <SkipLink to="view" label={t.skipToView} />
      {(isDocked || view === "conversations") && <SkipLink to="message" label={t.skipToMessage} />}
      <TopBar />
      {!connected.value && (
        <p class="offline" role="alert">
          {t.reconnecting}
        </p>
      )}
      <Downloads />
      {village.value ? (
        <div class="panes" data-view={view}>
          {hasSidePanes && <Members village={village.value} />}
          <main id="view" tabIndex={-1}>
            <View village={village.value} />
          </main>
          {isDocked && <DockedConversation village={village.value} />}
          <JudgeCard village={village.value} />
        </div>
      ) : (
        <Pending of={loaded} />
      )}
    </>
  )
}

function View({ village }: { village: Village }): JSX.Element {
  const { view, id } = place.value
  if (view === "requests") return id ? <RequestView key={id} id={id} /> : <RequestList />
  if (view === "conversations") return <ConversationsView village={village} />
  if (view === "inbox") return <InboxView />
  if (view !== "judges") return <MapView />
  const judge = village.judges.find((listed) => listed.id === id)
  return judge ? <JudgeView key={id} judge={judge} /> : <JudgeList village={village} />
}

/** A button, because a link's fragment would change the view. */
const SkipLink = ({ to, label }: { to: string; label: string }): JSX.Element => (
  <button class="button skip" onClick={() => document.getElementById(to)?.focus()}>
    {label}
  </button>
)
