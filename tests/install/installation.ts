// Real installs by npm, outside the checkout, of the files as they now stand.
import { execFile, execFileSync, spawn } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { promisify } from "node:util"
import { ROOT, type Running, watch } from "../support/command.ts"

/** The oldest that package.json allows, and the oldest that runs Village itself. */
const OLD_NODES = { 20: "20.19.0", 22: "22.19.0" }
/** What npm needs to reach its registry from this machine. */
const WAY_OUT = Object.entries(process.env).filter(([name]) =>
  /^(npm_config_registry|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
)

export type NodeVersion = 20 | 22 | 24

export interface Site {
  readonly dir: string
  readonly tarball: string
  readonly gitUrl: string
  /** Runs a command line with that Node first in `PATH`, and the developer's settings for npm. */
  readonly shell: (line: string, cwd: string, node?: NodeVersion) => Promise<string>
  /** Starts a program as a user would who has that Node, and no keys. */
  readonly start: (node: NodeVersion, command: ReadonlyArray<string>, launch: UserLaunch) => Running
}

export interface UserLaunch {
  readonly cwd: string
  readonly env?: Record<string, string>
  readonly input?: string
  readonly uid?: number | undefined
}

/** A folder with a fresh repository, the tarball packed from it, and each Node. */
export async function makeSite(): Promise<Site> {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "village-install-")))
  fs.chmodSync(dir, 0o755)
  const oldNode = (major: number) => path.join(dir, `node-${major}/node_modules/node/bin`)
  const folders = { 20: oldNode(20), 22: oldNode(22), 24: path.dirname(process.execPath) }
  // Nothing of the checkout's may be found by accident, and no setting of the npm that started the tests inherited.
  const systemPath = process.env.PATH!.split(path.delimiter).filter((folder) => !folder.includes("node_modules"))
  const pathWith = (node: NodeVersion) => [folders[node], ...systemPath].join(path.delimiter)
  const settings = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name))

  const shell: Site["shell"] = async (line, cwd, node = 24) => {
    fs.mkdirSync(cwd, { recursive: true })
    const env = {
      ...Object.fromEntries(settings),
      PATH: pathWith(node),
      npm_config_audit: "false",
      npm_config_prefer_offline: "true",
    }
    return (await promisify(execFile)("sh", ["-c", line], { cwd, env })).stdout.trim()
  }

  const repository = path.join(dir, "repository")
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT })
  for (const file of String(files).split("\0")) {
    if (file && fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), path.join(repository, file))
  }
  await shell(
    "git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm all",
    repository,
  )
  // What trying the example in place leaves behind.
  for (const file of [".env", ".village/log"])
    fs.cpSync(path.join(ROOT, "LICENSE"), `${repository}/workspace-example/${file}`)
  const tarball = path.join(repository, await shell("npm pack --silent", repository))

  for (const [major, version] of Object.entries(OLD_NODES)) {
    const folder = path.join(dir, `node-${major}`)
    fs.mkdirSync(folder)
    fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ allowScripts: { node: true } }))
    await shell(`npm install node@${version}`, folder)
  }

  return {
    dir,
    tarball,
    gitUrl: `git+file://${repository}`,
    shell,
    start(node, [program, ...args], { cwd, env, input, uid }) {
      const variables = { ...Object.fromEntries(WAY_OUT), PATH: pathWith(node), HOME: cwd, ...env }
      return watch(spawn(program!, args, { cwd, uid, env: variables }), input ?? "")
    },
  }
}
