// The village as the daemon last told it. One stream says what has changed, and the views load what they need.
import { computed, signal } from "@preact/signals"
import type { Activity, Village } from "@village/server/views/bodies"
import { follow, token } from "./client.ts"

export const village = signal<Village>()
export const activity = signal<Activity>()
export const connected = signal(true)
/** Goes up each time that the daemon comes back. */
export const connections = signal(1)

token.subscribe(() => {
  village.value = undefined
  activity.value = undefined
  connected.value = true
})

export const revision = computed(() => activity.value?.revision)
/** Changes whenever a request begins, passes to another member, waits for a person or ends. */
export const traffic = computed(() => {
  const { latest, running, waiting, working = [] } = activity.value ?? {}
  return JSON.stringify([latest, running, waiting, working.map(({ request, id }) => [request, id])])
})
export const waitingApprovals = computed(() => activity.value?.approvals.join() ?? "")
export const atWork = computed(() => new Set(activity.value?.working.map(({ id }) => id)))

const names = computed(() => {
  const { servants = [], judges = [], people = [] } = village.value ?? {}
  return new Map([...servants, ...judges, ...people].map(({ id, name }) => [id, name]))
})

export const nameOf = (id: string): string => names.value.get(id) ?? id

/** A browser has six connections to a host for all of its tabs, so one that is out of sight holds none. */
export const inSight = signal(!document.hidden)
document.addEventListener("visibilitychange", () => (inSight.value = !document.hidden))

export const followActivity = (): (() => void) =>
  follow<Activity>("activity", {
    onData(now) {
      activity.value = now
      if (!connected.value) connections.value++
      connected.value = true
    },
    onLost() {
      activity.value &&= { ...activity.value, working: [] }
      connected.value = false
    },
  })
