import { loadWorkspace } from "@village/workspace/load"
import * as Effect from "effect/Effect"
import type { Handler } from "../program/lazy.ts"
import { printJson } from "../terminal/output.ts"
import { printTable } from "../terminal/table.ts"

export const list: Handler<{ readonly json: boolean }> = Effect.fnUntraced(function* ({ workspace, json }) {
  const { servants, reception } = yield* loadWorkspace(workspace)
  const listed = [...servants.values()].map((servant) => ({ ...servant, reception: servant.id === reception }))
  if (json) return printJson(listed)
  printTable(
    ["SERVANT", "NAME", "MODEL", "CONNECTED TO"],
    listed.map(({ id, name, command, modelTemplateId = "", connectedAgents, reception }) => [
      reception ? `${id} (reception)` : id,
      name,
      command ? `$ ${command.join(" ")}` : modelTemplateId,
      connectedAgents.join(", "),
    ]),
  )
})
