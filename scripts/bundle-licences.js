// The bundle holds other people's code, whose licences must travel with it.
import { readdirSync, readFileSync } from "node:fs"
import path from "node:path"

const PACKAGE = /^[^\0]*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/

export function licencesIn(builds) {
  const modules = builds.flatMap(({ output }) => output.flatMap(({ moduleIds = [] }) => moduleIds))
  const packages = new Set(modules.flatMap((id) => PACKAGE.exec(id)?.[0] ?? []))
  const sections = Array.from(packages, (folder) => {
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8"))
    const { name, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"))
    return [`${name} (${license})`, ...texts].join("\n\n")
  })
  return sections.toSorted().join("\n\n\n")
}
