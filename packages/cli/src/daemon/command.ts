import { limits } from "@village/core/limits"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import { count, optional, text, toggle } from "../program/flags.ts"
import { lazy } from "../program/lazy.ts"
import { DEFAULTS } from "./defaults.ts"

const port = Flag.filter(
  Flag.Int("port"),
  (n) => n >= 0 && n < 65_536,
  () => "a port from 0 to 65535",
)
const grace = Flag.filter(
  Flag.Finite("grace"),
  (n) => n >= 0,
  () => "0 or more seconds",
)
const log = toggle("log", "Print every event on standard error")

export const serve = Command.make(
  "serve",
  {
    port: optional(port, "N", `The port to listen on (${DEFAULTS.port}); 0 takes any free one`),
    host: text("host", "H", `The address to listen on (${DEFAULTS.host})`),
    allowHosts: Flag.String("allow-host").pipe(
      Flag.withMetavar("NAME"),
      Flag.withDescription("Another name by which the daemon may be called, such as a proxy's. Repeatable."),
      Flag.atLeast(0),
    ),
    maxRequests: count("max-requests", `How many requests may be unfinished at once (${limits.waitingRequests})`),
    grace: optional(grace, "SECS", `How long running requests get to finish on stopping (${DEFAULTS.graceSecs})`),
    log,
  },
  lazy(async () => (await import("./serve.ts")).serve),
).pipe(
  Command.withShortDescription("Run the village as a daemon"),
  Command.withDescription(
    "Serve the village over HTTP, as an OpenAI-compatible model and as an MCP server, and run its schedules.\n  Callers need the token: VILLAGE_TOKEN, or else the one in .village/token.",
  ),
)

export const mcp = Command.make(
  "mcp",
  { log },
  lazy(async () => (await import("./mcp.ts")).mcp),
).pipe(Command.withDescription("Be an MCP server on standard input and output"))
