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

// undici loads node:http2, tls and crypto before it knows whether it needs them, which is half of its start-up time.
const lazyHttp2 = {
  name: "lazy-http2",
  transform: {
    filter: { id: /undici.lib.dispatcher.client\.js$/ },
    handler: (code) => code.replace("require('./client-h2.js')", "(...args) => $&(...args)"),
  },
}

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
  external: ["better-sqlite3", "onnxruntime-node", "@vscode/ripgrep"],
  plugins: [lazyHttp2],
  output: { dir: path.join(root, "dist"), cleanDir: true },
})
