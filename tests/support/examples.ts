import fs from "node:fs"
import path from "node:path"
import { ROOT } from "./command.ts"

/** The TypeScript blocks of a Markdown page. */
export const examplesIn = (page: string): Array<string> =>
  Array.from(fs.readFileSync(path.join(ROOT, page), "utf8").matchAll(/^```ts\n(.*?)^```$/gms), ([, code]) => code!)
