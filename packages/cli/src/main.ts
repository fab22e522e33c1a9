import { village } from "./commands.ts"
import { start } from "./program/start.ts"

const args = process.argv.slice(2)
start(village, args[0] === "help" ? [...args.slice(1), "--help"] : args)
