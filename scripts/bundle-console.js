// Builds the console's page: its scripts, its style sheets as one, and its static files.
import { cpSync, globSync, readFileSync, writeFileSync } from "node:fs"
import path from "node:path"
import { build } from "rolldown"

export async function bundleConsole(root, dir) {
  const cwd = path.join(root, "packages/console")
  const built = await build({
    cwd,
    input: { console: "src/main.tsx" },
    platform: "browser",
    tsconfig: false,
    transform: { jsx: { runtime: "automatic", importSource: "preact" } },
    output: { dir, minify: true },
  })
  const sheets = globSync("src/**/*.css", { cwd }).toSorted()
  writeFileSync(path.join(dir, "console.css"), sheets.map((sheet) => readFileSync(path.join(cwd, sheet))).join("\n"))
  cpSync(path.join(cwd, "src/static"), dir, { recursive: true })
  return built
}
