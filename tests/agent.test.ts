import { expect, test } from "vitest"
import { desk } from "./support/desk.ts"
import { makeVillage } from "./support/village.ts"

const HAND_WRITTEN = `{
    // Who is here
    "agents": [
        { "id": "luna", "modelTemplateId": "main", "connectedAgents": null, "colour": "blue" }
    ],
    "modelTemplates": [{ "id": "main", "provider": "local" }],
    "roles": [1.50]
}
`

test("edits change only what they must, so adding and removing gives the same layout back", async () => {
  const village = await makeVillage({ files: { "world.json": HAND_WRITTEN } })
  await village.cli("agent", "add", "ix", "--name", "イクス")
  await village.cli("agent", "connect", "luna", "ix")
  expect(village.read("world.json")).toBe(
    HAND_WRITTEN.replace("null", '["ix"]').replace(
      '"blue" }',
      '"blue" },\n        { "id": "ix", "name": "イクス", "modelTemplateId": "main" }',
    ),
  )
  expect((await village.cli("agent", "list", "--json")).json).toMatchObject([
    { id: "luna", reception: true, connectedAgents: ["ix"] },
    { id: "ix", name: "イクス" },
  ])
  await village.cli("agent", "rm", "ix")
  expect(village.read("world.json")).toBe(HAND_WRITTEN.replace("null", "[]"))
})

test("removing a servant names the judges that route to it, and unsets what named it", async () => {
  const topologyPositions = { ix: { x: 1, y: 2 }, desk: { x: 3, y: 4 } }
  const village = await makeVillage(desk({ world: { defaultVerifier: "ix", topologyPositions } }))
  const { code, stderr } = await village.cli("agent", "rm", "ix")
  expect(code).toBe(0)
  expect(stderr).toMatch(/defaultVerifier[^]*judge `desk`/)
  const world = JSON.parse(village.read("world.json"))
  expect([world.defaultVerifier, world.topologyPositions]).toEqual([undefined, { desk: { x: 3, y: 4 } }])
  expect(world.agents[0].connectedAgents).toEqual(["desk"])
})

test("connecting twice makes one edge, and disconnecting removes it", async () => {
  const village = await makeVillage(desk())
  const edges = () => JSON.parse(village.read("world.json")).agents[0].connectedAgents
  await village.cli("agent", "connect", "luna", "desk", "ix", "ix")
  expect(edges()).toEqual(["desk", "ix"])
  await village.cli("agent", "disconnect", "luna", "desk")
  expect(edges()).toEqual(["ix"])
})

test.each([
  [["add", "../up"], "cannot be an id"],
  [["add", "desk"], "is taken"],
  [["add", "new", "--name", "Desk"], "`desk` has the name"],
  [["add", "new", "--model", "lunar"], "did you mean `luna`?"],
  [["rm", "desk"], "there is no servant `desk`"],
  [["connect", "luna", "ix", "zary"], "did you mean `zari`?"],
  [["connect", "luna", "luna"], "itself"],
])("agent %j is refused and changes nothing", async (args, said) => {
  const village = await makeVillage(desk())
  const before = village.read("world.json")
  const { code, stderr } = await village.cli("agent", ...args)
  expect([code, village.read("world.json")]).toEqual([2, before])
  expect(stderr).toContain(said)
})

test("a broken world.json is reported and never rewritten", async () => {
  const village = await makeVillage({ files: { "world.json": '{ "agents": [' } })
  const { code, stderr } = await village.cli("agent", "add", "ix")
  expect([code, village.read("world.json")]).toEqual([2, '{ "agents": ['])
  expect(stderr).toMatch(/^world.json:1:14: /)
})

test("edits from several processes at once are all kept", async () => {
  const village = await makeVillage()
  const ids = ["a", "b", "c", "d", "e", "f"]
  await Promise.all(ids.map((id) => village.cli("agent", "add", id)))
  const { json } = await village.cli("agent", "list", "--json")
  expect(json.map(({ id }: { id: string }) => id).sort()).toEqual([...ids, "luna"])
})
