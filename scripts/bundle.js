// Bundles the command and the library into dist/. Whatever is imported lazily becomes a chunk of its own.
import { globSync } from "node:fs"
import path from "node:path"
import { build } from "rolldown"

const root = path.dirname(import.meta.dirname)

// A `*.worker.ts` file is an entry too: it becomes dist/<name>.worker.js, beside every chunk that may start it.
const workers = globSync("packages/*/src/**/*.worker.ts", { cwd: root }).map((file) => [
  path.basename(file, ".ts"),
  file,
])

await build({
  cwd: root,
  input: {
    cli: "packages/cli/src/main.ts",
    library: "packages/runtime/src/library/index.ts",
    ...Object.fromEntries(workers),
  },
  platform: "node",
  // The `main` of jsonc-parser is a UMD build, whose inner requires no bundler can follow.
  resolve: { mainFields: ["module", "main"] },
  external: ["better-sqlite3", "@huggingface/transformers", "@vscode/ripgrep"],
  output: { dir: path.join(root, "dist"), cleanDir: true },
})
