import { hash } from "node:crypto"

/** `name` within what every provider takes: 64 letters, digits, `_` or `-`. Names that differ stay different. */
export function toolName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name
  return `${name.replaceAll(/[^\w-]/g, "_").slice(0, 51)}_${hash("sha256", name).slice(0, 12)}`
}
