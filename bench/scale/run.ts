// Every interface, on small and large inputs: npm run bench:scale [-- SECTION… jobs:message,stream]
import { startInstantModels } from "../support/instant-models.ts"
import { waitForApprovals } from "./approvals.ts"
import { measureFanOut } from "./fan-out.ts"
import { timeAging } from "./history.ts"
import { timeJobs } from "./jobs.ts"
import { endure, holdWaiting, timeBatches } from "./load.ts"
import { waitForPeople } from "./people.ts"
import { timeProtocols } from "./protocols.ts"
import { measureStorage, timeRoomLog } from "./storage.ts"
import { timeUpgrades } from "./upgrade.ts"
import { timeConversationViews, timeStoreViews, timeVillageViews } from "./views.ts"

const sections: Record<string, (url: string, only?: ReadonlyArray<string>) => Promise<void>> = {
  jobs: timeJobs,
  protocols: timeProtocols,
  village: timeVillageViews,
  store: timeStoreViews,
  conversation: timeConversationViews,
  storage: measureStorage,
  roomlog: timeRoomLog,
  history: timeAging,
  upgrade: timeUpgrades,
  fanout: measureFanOut,
  batch: timeBatches,
  waiting: holdWaiting,
  approvals: waitForApprovals,
  people: waitForPeople,
  endurance: endure,
}

using models = await startInstantModels()
for (const asked of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections)) {
  const [name, only] = asked.split(":")
  await sections[name!]!(models.url, only?.split(","))
  console.log()
}
