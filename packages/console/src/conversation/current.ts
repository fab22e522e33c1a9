// Which conversation is open, and what the person has typed in each.
import { batch, computed, signal } from "@preact/signals"
import { kept, keptInMemory } from "../browser/kept.ts"
import { goTo, linkTo, place } from "../daemon/place.ts"
import { randomName } from "./random-name.ts"

const opened = kept<string | undefined>(sessionStorage, "opened", undefined)
/** What a new conversation will be called. The daemon hears of it with its first message. */
const unused = kept<string | undefined>(sessionStorage, "unused", undefined)
unused.subscribe((name) => (unused.value = name ?? `console-${randomName()}`))

place.subscribe(({ view, id }) => view === "conversations" && (opened.value = id))

export const conversation = computed(() => opened.value ?? unused.value!)
export const isNew = computed(() => opened.value === undefined)
export const linkToCurrent = computed(() => linkTo("conversations", opened.value))

/** Set to have the message box take the focus, as soon as there is one. */
export const wantsFocus = signal(false)

function open(name: string | undefined, options?: { replace: boolean }): void {
  batch(() => {
    opened.value = name
    unused.value = undefined
    if (place.value.view === "conversations") goTo(linkToCurrent.value, options)
  })
}

/** Gives a new conversation its address, now that it has a message. */
export const markBegun = (): void => open(conversation.value, { replace: true })

export function startAfresh(): void {
  open(undefined)
  wantsFocus.value = true
}

interface Draft {
  readonly text?: string
  readonly to?: string
}

const drafts = kept<ReadonlyArray<readonly [string, Draft]>>(sessionStorage, "unsent", [])

export const draftOf = (name: string): Draft => new Map(drafts.value).get(name) ?? {}

export function changeDraft(name: string, change: Draft): void {
  drafts.value = [...new Map(drafts.value).set(name, { ...draftOf(name), ...change })]
}

const attached = keptInMemory<ReadonlyMap<string, ReadonlyArray<File>>>(new Map())
const NO_FILES: ReadonlyArray<File> = []

/** Those that go with the draft. */
export const filesOf = (name: string): ReadonlyArray<File> => attached.value.get(name) ?? NO_FILES

export function setFiles(name: string, files: ReadonlyArray<File>): void {
  attached.value = new Map(attached.value).set(name, files)
}
