import { execFile } from "node:child_process"
import { outOfDescriptors } from "@village/core/problems/error-message"
import * as Effect from "effect/Effect"
import { bubblewrapArguments, ISOLATION, NO_NESTING } from "./bubblewrap.ts"
import { type Confinement, SandboxFailure } from "./confinement.ts"
import type { Layout } from "./layout.ts"
import { seatbeltArguments } from "./seatbelt.ts"
import { trustedCopyOf } from "./toolchains.ts"

export interface Sandbox {
  readonly name: "bubblewrap" | "sandbox-exec"
  /** What goes before a command to confine it. */
  readonly prefix: (layout: Layout, confinement: Confinement, cwd: string) => ReadonlyArray<string>
}

const TURN_OFF = 'To go without one, set "sandbox": false on the servant or the MCP server.'

const unavailable = (why: string) => new SandboxFailure({ message: `There is no sandbox: ${why} ${TURN_OFF}` })

/** What bubblewrap says when it is given a user namespace but no rights in it, which is how AppArmor refuses. */
const APPARMOR_REFUSAL = /setting up [ug]id map: Permission denied|loopback: Failed RTM_NEW\w+: Operation not permitted/
const ALLOW_IN_APPARMOR = [
  "sudo apt install apparmor-profiles",
  "sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/",
  "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict",
].join(" && ")

function whyItFailed(said: string): SandboxFailure {
  const why = `bubblewrap cannot start (${said}).`
  if (!APPARMOR_REFUSAL.test(said)) return unavailable(`${why} It needs unprivileged user namespaces.`)
  const fix = `AppArmor blocks it, as Ubuntu 24.04 does by default. A person can allow it with: ${ALLOW_IN_APPARMOR}`
  return new SandboxFailure({ message: `There is no sandbox: ${why} ${fix}` })
}

const seatbelt: Sandbox = {
  name: "sandbox-exec",
  prefix: (layout, confinement) => ["/usr/bin/sandbox-exec", ...seatbeltArguments(layout, confinement)],
}

/** By the program's path. Only a success is kept, so that a daemon notices once bubblewrap is made to work. */
const working = new Map<string, Sandbox>()

/** This machine's sandbox. A copy of bubblewrap under `writable` is passed over. */
export const findSandbox = Effect.fnUntraced(function* (
  writable: ReadonlyArray<string> = [],
): Effect.fn.Return<Sandbox, SandboxFailure> {
  if (process.platform === "darwin") return seatbelt
  if (process.platform !== "linux") return yield* unavailable("commands are confined only on Linux and macOS.")

  const bwrap = trustedCopyOf("bwrap", writable)
  if (!bwrap)
    return yield* unavailable("install bubblewrap (`sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`).")

  const sandbox = working.get(bwrap) ?? (yield* tryBubblewrap(bwrap))
  working.set(bwrap, sandbox)
  return sandbox
})

const tryBubblewrap = Effect.fnUntraced(function* (bwrap: string): Effect.fn.Return<Sandbox, SandboxFailure> {
  const works = (flags: ReadonlyArray<string>) =>
    Effect.callback<ReadonlyArray<string>, SandboxFailure>((resume) => {
      const trial = [...flags, ...ISOLATION, "--ro-bind", "/", "/", "--proc", "/proc", bwrap, "--version"]
      execFile(bwrap, trial, { env: {} }, (error, _, stderr) => {
        if (!error) return resume(Effect.succeed(flags))
        const shortage = outOfDescriptors(error.code)
        resume(
          Effect.fail(
            shortage
              ? new SandboxFailure({ message: `No program can be started: ${shortage}.` })
              : whyItFailed(stderr.trim()),
          ),
        )
      })
    })
  const strictFlags = yield* Effect.catch(works(NO_NESTING), () => works([]))
  return {
    name: "bubblewrap",
    prefix: (layout, confinement, cwd) => [
      bwrap,
      // A loose program may be a browser or a container tool, which makes namespaces of its own.
      ...(confinement.form === "strict" ? strictFlags : []),
      ...bubblewrapArguments(layout, confinement, cwd),
    ],
  }
})
