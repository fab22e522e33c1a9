// Where a workspace keeps its files, by path from its folder. An id has passed `Id` before it gets here.
export const WORLD_PATH = "world.json"
export const ORDINANCE_PATH = "Ordinance.md"
export const MCP_PATH = "mcp.json"
export const HOOKS_PATH = "hooks.json"

/** Where a work folder keeps what `projectInstructions` reads. The first that has any text counts. */
export const PROJECT_INSTRUCTIONS = ["AGENTS.md", "CLAUDE.md"]

/** A servant's own part of its system prompt, in order. */
export const promptPaths = (id: string): Array<string> =>
  ["Construct.md", "SKILL.md", "Memory.md"].map((name) => `agents/${id}/${name}`)

/** Which commands a servant may run. */
export const runRulesPath = (id: string): string => `agents/${id}/run.json`

/** The files that name a servant's MCP servers: the village's, then its own. */
export const mcpPaths = (id: string): Array<string> => [MCP_PATH, `agents/${id}/${MCP_PATH}`]
