// What servants may do without asking, and what was refused because nobody was there to ask.
import type { Approval } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Failure, Pending } from "../controls/states.tsx"
import { useDeliberate } from "../controls/use-deliberate.ts"
import { useKeptFocus } from "../controls/use-kept-focus.ts"
import { call, get } from "../daemon/client.ts"
import { useAction, useLoaded } from "../daemon/hooks.ts"
import { useRefresh } from "../daemon/use-refresh.ts"
import { nameOf, waitingApprovals } from "../daemon/village.ts"
import { ApprovalCard } from "../requests/approvals.tsx"
import { moment } from "../words/figures.ts"
import { words } from "./words.ts"

/** `village approvals` and other pages change them too. */
const REFRESH_MS = 3000

export function StandingApprovals(): JSX.Element {
  const t = words()
  const loaded = useLoaded(() => get<Array<Approval>>("approvals?last=1"), [waitingApprovals.value])
  useRefresh(loaded, REFRESH_MS)
  if (!loaded.value) return <Pending of={loaded} />
  const allowed = loaded.value.filter(({ status }) => status === "always" || status === "once")
  const refused = loaded.value.filter(({ status }) => status === "pending")
  return (
    <>
      <section class="stack" aria-label={t.standing}>
        <h3>{t.standing}</h3>
        <p class="faint">{allowed.length > 0 ? t.standingHelp : t.noStanding}</p>
        <Failure error={loaded.error} />
        <ul class="stack">
          {allowed.map((approval) => (
            <Standing key={approval.id} approval={approval} among={allowed.length} onTakenBack={loaded.reload} />
          ))}
        </ul>
      </section>
      {refused.length > 0 && (
        <section class="stack" aria-label={t.refused}>
          <h3>{t.refused}</h3>
          {refused.map((approval) => (
            <ApprovalCard key={approval.id} approval={approval} withLink onAnswered={loaded.reload} />
          ))}
        </section>
      )}
    </>
  )
}

function Standing(props: { approval: Approval; among: number; onTakenBack: () => void }): JSX.Element {
  const t = words()
  const { id, status, agent, kind, subject, lines, time } = props.approval
  const takeBack = useAction<void>(() => call("POST", `approvals/${id}`, { answer: "no" }).then(props.onTakenBack))
  const deliberately = useDeliberate([props.among])
  // `always` covers more than the call that was first asked about: any plan, or a tool with any arguments.
  const covered = status === "always" ? { command: lines, mcp: subject, plan: [] }[kind] : lines
  return (
    <li class="standing card stack" tabIndex={-1} ref={useKeptFocus(".standing")}>
      <div class="row apart">
        <p>
          <strong>{(status === "always" ? t.mayAlways[kind] : t.mayOnce)(nameOf(agent))}</strong>{" "}
          <time class="small faint">{moment(time)}</time>
        </p>
        <button class="button" {...deliberately(takeBack.run)}>
          {t.takeBack}
        </button>
      </div>
      {covered.length > 0 && <pre class="quote">{covered.join("\n")}</pre>}
      <Failure error={takeBack.error} />
    </li>
  )
}
