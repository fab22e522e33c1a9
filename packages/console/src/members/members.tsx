import type { Judge, Servant, Village } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Badge, JudgeBadge } from "../controls/badge.tsx"
import { Confirm } from "../controls/confirm.tsx"
import { Failure, Sentence } from "../controls/states.tsx"
import { addressee, talkTo } from "../conversation/addressee.ts"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { AT_A_GLANCE, matching } from "../daemon/member-search.ts"
import { linkTo, place } from "../daemon/place.ts"
import { atWork } from "../daemon/village.ts"
import { OlderBadge } from "../judges/older-version.tsx"
import { words } from "./words.ts"
import { showsCard } from "./judge-card.tsx"
import { whyInactive } from "./reason.ts"

export function Members({ village: { servants, judges, reception } }: { village: Village }): JSX.Element {
  const t = words()
  const [sought, setSought] = useState("")
  const matches = matching(sought)
  return (
    <aside class="members" aria-label={t.views.members}>
      {servants.length + judges.length > AT_A_GLANCE && (
        <input
          class="field"
          type="search"
          aria-label={t.filter}
          placeholder={t.filter}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
      )}
      <Group title={t.servants} total={servants.length} none={t.noServants}>
        {servants.filter(matches).map((servant) => (
          <ServantRow key={servant.id} servant={servant} isReception={servant.id === reception} />
        ))}
      </Group>
      <Group title={t.judges} total={judges.length} none={t.noJudges}>
        {judges.filter(matches).map((judge) => (
          <JudgeRow key={judge.id} judge={judge} isReception={judge.id === reception} />
        ))}
      </Group>
    </aside>
  )
}

const Group = (props: { title: string; total: number; none: string; children: Array<JSX.Element> }): JSX.Element => (
  <section aria-label={props.title}>
    <h2 class="label">
      {props.title} <span>{props.total}</span>
    </h2>
    {props.children.length > 0 ? (
      <ul>{props.children}</ul>
    ) : (
      <p class="faint small">
        <Sentence text={props.total > 0 ? words().noMatch : props.none} />
      </p>
    )}
  </section>
)

function ServantRow({ servant, isReception }: { servant: Servant; isReception: boolean }): JSX.Element {
  const t = words()
  const { id, name, description, problem } = servant
  return (
    <li>
      <button class="member" title={description} aria-current={addressee.value === id} onClick={() => talkTo(id)}>
        <span class="mark servant" />
        <span class="name">
          <bdi class="clip">{name}</bdi>
          {isReception && <span class="faint small">{t.reception}</span>}
        </span>
        {atWork.value.has(id) ? (
          <Badge tone="live" text={t.working} />
        ) : (
          !problem && <span class="faint small">{t.idle}</span>
        )}
        {problem && (
          <span class="reason">
            <Badge tone="bad" text={t.noModel} /> <Sentence text={problem.message} />
          </span>
        )}
      </button>
    </li>
  )
}

function JudgeRow({ judge, isReception }: { judge: Judge; isReception: boolean }): JSX.Element {
  const t = words()
  const { id, name, enabled, status } = judge
  const [isAsking, setAsking] = useState(false)
  const toggle = useAction(() => call("PATCH", `judges/${id}`, { enabled: !enabled }))
  const isOpen = place.value.view === "judges" && place.value.id === id
  return (
    <li>
      <a class="member" href={linkTo("judges", id)} aria-current={isOpen} {...showsCard(id)}>
        <span class="mark judge" />
        <bdi class="name clip">{name}</bdi>
        <span class="reason">
          <JudgeBadge status={status} /> {isReception && `${t.reception} `}
          <OlderBadge judge={judge} /> <Sentence text={whyInactive(judge)} />
        </span>
      </a>
      <button
        class="switch"
        role="switch"
        aria-checked={enabled}
        aria-label={t.enable(name)}
        onClick={isReception && enabled ? () => setAsking(true) : toggle.run}
      />
      {isAsking && (
        <Confirm
          title={t.switchOffTitle(name)}
          action={t.switchOff}
          onConfirm={() => toggle.run(undefined)}
          onClose={() => setAsking(false)}
        >
          <Sentence text={t.switchOffWarning(name)} />
        </Confirm>
      )}
      <Failure error={toggle.error} />
    </li>
  )
}
