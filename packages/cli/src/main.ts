import { village } from "./commands.ts"
import { start } from "./program/start.ts"

start(village, process.argv.slice(2))
