// This folder is plain JavaScript that runs on Node 20, before anything is built.
// It takes built-in modules with getBuiltinModule, since importing one also loads all of its lazy parts.
const { existsSync } = process.getBuiltinModule("node:fs")
const { createRequire } = process.getBuiltinModule("node:module")

export const require = createRequire(import.meta.url)

export const isCheckout = existsSync(`${import.meta.dirname}/../pnpm-workspace.yaml`)

const [major, minor] = process.versions.node.split(".").map(Number)

/** Node 23 ended before it had all that 22.19 has. */
export const nodeIsTooOld = major < 24 && !(major === 22 && minor >= 19)
