import type { InboxItem } from "@village/core/requests/inbox"
import type { RequestResult } from "@village/core/requests/result"
import type { Workspace } from "@village/core/workspace/workspace"
import type { Language } from "@village/core/world/world"

const WITH_A_PERSON: Record<Language, (names: ReadonlyArray<string>) => string> = {
  en: (names) => `A person has your message: ${names.join(", ")}.`,
  ja: (names) => `メッセージは担当者（${names.join("、")}）がお預かりしています。`,
}

/** The oldest, which the user's next message answers. */
export const openQuestionOf = ({ waitingFor }: Pick<RequestResult, "waitingFor">): InboxItem | undefined =>
  waitingFor?.find(({ kind }) => kind === "question")

/** What the user is told while a request waits for these items. */
export function whileWaiting({ world, people }: Workspace, waitingFor: ReadonlyArray<InboxItem>): string {
  const names = new Set(waitingFor.map(({ to }) => people.get(to)?.name ?? to))
  return openQuestionOf({ waitingFor })?.text ?? WITH_A_PERSON[world.language]([...names])
}

/** For clients that know only replies. That of a request which waits is its oldest question, or else who has it. */
export function asReply(workspace: Workspace, result: RequestResult): RequestResult {
  const { waitingFor, error } = result
  return !waitingFor || error ? result : { ...result, status: "answered", answer: whileWaiting(workspace, waitingFor) }
}
