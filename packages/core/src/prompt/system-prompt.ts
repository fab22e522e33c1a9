import { defuse } from "../delivery/envelope.ts"
import type { Person, Servant, Workspace } from "../workspace/workspace.ts"
import { ORDINANCE_PATH, promptPaths } from "../world/layout.ts"

const wording = {
  en: {
    self: (name: string) => `You are ${name}. Reply in English unless you are asked for another language.`,
    user: (name: string) => `The user is ${name}.`,
    roster: "You work with:",
    system: (system: string) => `Your work folder is on ${system}.`,
    checks: "Work in it is complete only when these checks pass:",
  },
  ja: {
    self: (name: string) => `あなたは${name}です。別の言語を求められない限り、日本語で答えてください。`,
    user: (name: string) => `ユーザーの名前は${name}です。`,
    roster: "一緒に働く仲間:",
    system: (system: string) => `作業フォルダーは ${system} 上にあります。`,
    checks: "作業の完了には、次のチェックが通る必要があります:",
  },
}

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { linux: "Linux", darwin: "macOS", win32: "Windows" }

function aboutWorkFolder({ world }: Workspace): string {
  const words = wording[world.language]
  const checks = (world.gates?.completion.checks ?? []).map((argv) => `- ${argv.map(shellWord).join(" ")}`)
  const system = words.system(`${SYSTEMS[process.platform] ?? process.platform} (${process.arch})`)
  return [system, ...(checks.length > 0 ? [words.checks, ...checks] : [])].join("\n")
}

/** The model may well paste a check into a shell. */
const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`

export type Colleague = Servant | Person

/** The servants and people that one is connected to. Judges are not among them, and nor is the servant itself. */
export const colleaguesOf = ({ servants, people }: Workspace, servant: Servant): Array<Colleague> =>
  [...new Set(servant.connectedAgents)].flatMap((id) =>
    id === servant.id ? [] : (servants.get(id) ?? people.get(id) ?? []),
  )

/** Nothing in it varies from turn to turn, so that providers' prompt caches hit. */
export function systemPrompt(workspace: Workspace, servant: Servant, hasWorkDir: boolean): string {
  const { language, userName } = workspace.world
  const words = wording[language]
  // Memory.md is the one that a model writes.
  const [ordinance, construct, skill, memory] = [ORDINANCE_PATH, ...promptPaths(servant.id)].map((path) =>
    (workspace.files[path] ?? "").replaceAll("\r\n", "\n").trim(),
  )
  const roster = colleaguesOf(workspace, servant).map(
    ({ id, name, description }) => `- ${id} (${name})${description ? `: ${description}` : ""}`,
  )
  const self = [words.self(servant.name), userName && words.user(userName)].filter(Boolean).join(" ")
  const parts = [
    ordinance,
    construct,
    skill,
    defuse(memory ?? ""),
    self,
    roster.length > 0 && [words.roster, ...roster].join("\n"),
    hasWorkDir && aboutWorkFolder(workspace),
  ]
  return parts.filter(Boolean).join("\n\n")
}
