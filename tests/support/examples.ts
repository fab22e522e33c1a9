// The manual's pages, and the examples in them.
import fs from "node:fs"
import path from "node:path"
import { ROOT } from "./command.ts"

export const PAGES: ReadonlyArray<string> = fs.globSync(["*.md", "docs/*.md"], { cwd: ROOT }).toSorted()

export const readPage = (page: string): string => fs.readFileSync(path.join(ROOT, page), "utf8")

const FENCED = /^```(\w*)\n(.*?)^```$/gms

/** A page's fenced blocks in one language. */
export const examplesIn = (page: string, language = "ts"): Array<string> =>
  Array.from(readPage(page).matchAll(FENCED)).flatMap(([, marked, code]) => (marked === language ? [code!] : []))

export const proseOf = (page: string): string => readPage(page).replaceAll(FENCED, "")
