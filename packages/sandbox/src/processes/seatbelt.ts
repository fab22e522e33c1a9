// The profile for macOS's sandbox-exec. It has not been run on macOS.
import type { Confinement } from "./confinement.ts"
import type { Layout } from "./layout.ts"
import type { Access } from "./places.ts"

/** macOS cannot cover a folder, so a scratch place is unreadable there, and the program gets a temporary folder. */
const RULES: Readonly<Record<Access, ReadonlyArray<string>>> = {
  write: ["allow file-read-data file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  scratch: ["deny file-read-data file-write*"],
  hidden: ["deny file-read-data file-write*"],
}

/** The last rule that matches decides. Paths are passed as parameters, so that none can be read as a rule. */
export function seatbeltArguments(layout: Layout, confinement: Confinement): ReadonlyArray<string> {
  const places = [...layout.places, ...layout.forbidden.map((file) => [file, "read"] as const)]
  const paths = [...places.map(([place]) => place), ...layout.pinned]
  const profile = [
    "(version 1)",
    "(allow default)",
    ...places.flatMap(([, access], n) => RULES[access].map((rule) => `(${rule} (subpath (param "P${n}")))`)),
    ...paths.map((_, n) => `(deny file-write-unlink (literal (param "P${n}")))`),
    `(allow file-write-data file-ioctl (subpath "/dev"))`,
    "(deny process-info* signal)",
    "(allow process-info* signal (target same-sandbox))",
    `(deny sysctl-read (sysctl-name-prefix "kern.procargs"))`,
    ...(confinement.form === "strict" ? ["(deny appleevent-send lsopen job-creation)"] : []),
    ...(confinement.network ? [] : ["(deny network-outbound)"]),
  ]
  return [...paths.flatMap((place, n) => ["-D", `P${n}=${place}`]), "-p", profile.join("\n"), "--"]
}
