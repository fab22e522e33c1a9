// A lint rule that keeps imports pointing one way, type imports included. Each package.json under packages/ gives its
// package's `floor`, and its `folders` from the lowest to the highest; "." stands for the files directly in src.
import fs from "node:fs"
import path from "node:path"

const packages = path.join(import.meta.dirname, "../packages")

const orders = new Map(
  fs.globSync("*/package.json", { cwd: packages }).map((file) => {
    const { order } = JSON.parse(fs.readFileSync(path.join(packages, file), "utf8"))
    return [path.dirname(file), order]
  }),
)

/** Undefined for a file that is no package's source. */
function placeOf(file) {
  const [name, src, ...rest] = path.relative(packages, file).split(path.sep)
  return src === "src" ? { name, folder: path.posix.dirname(rest.join("/")) } : undefined
}

function objectionTo(specifier, file) {
  const from = placeOf(file)
  const { floor, folders } = orders.get(from.name)
  if (specifier.startsWith("@village/")) {
    const name = specifier.split("/")[1]
    return orders.get(name)?.floor < floor ? undefined : `${name} is not on a floor below ${from.name}`
  }
  if (!specifier.startsWith(".") || specifier.endsWith("/package.json")) return undefined
  const to = placeOf(path.resolve(path.dirname(file), specifier))
  if (to?.name !== from.name) return "a relative import must stay inside its package"
  const unlisted = [from.folder, to.folder].find((folder) => !folders.includes(folder))
  if (unlisted) return `add "${unlisted}" to the folders in packages/${from.name}/package.json`
  const isAbove = folders.indexOf(to.folder) > folders.indexOf(from.folder)
  return isAbove ? `${to.folder} is above ${from.folder} in packages/${from.name}/package.json` : undefined
}

function create(context) {
  function check({ source }) {
    const message = typeof source?.value === "string" && objectionTo(source.value, context.filename)
    if (message) context.report({ node: source, message })
  }
  const imports = [
    "ImportDeclaration",
    "ImportExpression",
    "TSImportType",
    "ExportAllDeclaration",
    "ExportNamedDeclaration",
  ]
  return Object.fromEntries(imports.map((type) => [type, check]))
}

export default { meta: { name: "village" }, rules: { "import-order": { create } } }
