import { execFileSync } from "node:child_process"
import { randomUUID } from "node:crypto"

/** A word to put in a command line, by which its processes can be found from outside any sandbox. */
export const newMarker = () => `marker-${randomUUID()}`

export const processesWith = (marker: string) =>
  execFileSync("ps", ["-Aww", "-o", "pid=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(marker))
    .map((line) => Number.parseInt(line))
