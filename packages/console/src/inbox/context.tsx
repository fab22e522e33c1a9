// What a person needs to know of an item before they settle it.
import type { Upload } from "@village/core/chat/attachment"
import type { WholeItem } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { Icon } from "../controls/icon.tsx"
import { Markdown } from "../controls/markdown.tsx"
import { Failure, Sentence } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { words } from "./words.ts"

const nameIn = ({ names }: WholeItem, id: string): string => (id === "user" ? words().user : (names[id] ?? id))

/** Each step by which it came. A label or an audit has no verdict here, which would sway the answer. */
function stepsOf(item: WholeItem): Array<string> {
  const { why } = words()
  const { kind, judge = "", rules, from, draftBy, forwardedBy } = item
  const name = (id: string): string => nameIn(item, id)
  if (kind === "label" || kind === "audit") return [why[kind](name(judge))]
  const steps = [
    ...rules.map(({ judge, rule, when }, at) => {
      const isLast = at === rules.length - 1
      return when ? why.rule(name(judge), isLast, rule, when) : why.noRule(name(judge), isLast)
    }),
    from !== "user" && why[kind === "approval" ? "approval" : "asked"](name(from)),
    draftBy !== undefined && why.draft(name(draftBy)),
    forwardedBy !== undefined && why.forwarded(name(forwardedBy)),
  ].filter((step) => step !== false)
  return steps.length > 0 ? steps : [why.direct]
}

/** What a line that the village wrote for models says, without its brackets and the label in the village's language. */
const withoutLabel = (line: string): string => line.replace(/^[[［][^:]*: (.*)[\]］]$/, "$1")

/** Each file has a button, and so needs no line in the text. */
function withoutFiles(text: string, { attachments = [] }: WholeItem): string {
  const namesFile = (line: string): boolean =>
    attachments.some(({ name }) => line !== name && withoutLabel(line) === name)
  return text
    .split("\n")
    .filter((line) => !namesFile(line))
    .join("\n")
}

export function Why({ item }: { item: WholeItem }): JSX.Element {
  const t = words()
  const verdicts = (item.verdicts ?? []).flatMap((verdict) => verdict.split("\n"))
  const facts = Object.entries(item.facts).map((pair) => pair.join("="))
  return (
    <section class="why" aria-label={t.whyItCame}>
      <h4 class="label">{t.whyItCame}</h4>
      <ul>
        {stepsOf(item).map((step) => (
          <li>
            <Sentence text={step} />
          </li>
        ))}
        {verdicts.map((line) => (
          <li class="faint">{withoutLabel(line)}</li>
        ))}
        {facts.length > 0 && <li class="faint">{t.facts(facts)}</li>}
      </ul>
    </section>
  )
}

/** The conversation, with the item in its place. */
export function Said({ item }: { item: WholeItem }): JSX.Element {
  const t = words()
  const { kind, request, from, thread, isOpen } = item
  const text = item.message ?? item.text
  // Ids sort by time. An open item is the latest exchange of its own request.
  const own = isOpen ? thread.findLast((exchange) => exchange.request === request) : undefined
  const earlier = thread.filter((exchange) => exchange.request <= request && exchange !== own)
  const later = thread.filter((exchange) => exchange.request > request)
  return (
    <section class="stack" aria-label={t.conversation}>
      <h4 class="label">{t.conversation}</h4>
      {earlier.length > 0 && (
        <div class="earlier" tabIndex={0}>
          <Exchanges item={item} exchanges={earlier} />
        </div>
      )}
      {own && !text.includes(own.message) && <Words who={t.user} text={own.message} />}
      {kind !== "approval" && (
        <div class="current">
          <Words who={nameIn(item, from)} text={withoutFiles(text, item)} />
          {item.attachments && <Files item={item} />}
        </div>
      )}
      {later.length > 0 && <h4 class="label">{t.sinceThen}</h4>}
      {later.length > 0 && <Exchanges item={item} exchanges={later} />}
    </section>
  )
}

const Words = ({ who, text }: { who: string; text: string }): JSX.Element => (
  <div>
    <strong class="small">{who}</strong>
    <p class="text">{text}</p>
  </div>
)

function Exchanges({ item, exchanges }: { item: WholeItem; exchanges: WholeItem["thread"] }): JSX.Element {
  const t = words()
  return (
    <div class="stack">
      {exchanges.flatMap(({ message, status, reply, from }) => [
        <Words who={t.user} text={message} />,
        <div class="replied">
          {reply && from && <strong class="small">{nameIn(item, from)}</strong>}
          {reply ? <Markdown text={reply} /> : <p class="faint">{status === "running" ? t.noAnswerYet : t.noAnswer}</p>}
        </div>,
      ])}
    </div>
  )
}

/** As bytes of no type, which a browser saves and never opens as a page of the console's own. */
function save({ name, data }: Upload): void {
  const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }))
  Object.assign(document.createElement("a"), { href, download: name }).click()
  URL.revokeObjectURL(href)
}

function Files({ item: { id, attachments = [] } }: { item: WholeItem }): JSX.Element {
  const download = useAction(async (name: string) => {
    const files = await get<{ attachments: Array<Upload> }>(`inbox/${id}/attachments`)
    files.attachments.filter((file) => file.name === name).forEach(save)
  })
  return (
    <div class="row wrap">
      {attachments.map(({ name }) => (
        <button class="button" aria-label={words().download(name)} onClick={() => download.run(name)}>
          <Icon name="clip" />
          <span class="clip">{name}</span>
        </button>
      ))}
      <Failure error={download.error} />
    </div>
  )
}
