import { spawn } from "node:child_process"
import { once } from "node:events"
import os from "node:os"
import path from "node:path"

const cache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "village-tests/llama")
const template = path.join(import.meta.dirname, "../llama/template.jinja")

/** Starts the llama.cpp server and the model that tests/llama/setup.sh installed, on a free loopback port. */
export async function startLlamaServer() {
  const options = { model: path.join(cache, "model.gguf"), "chat-template-file": template, host: "127.0.0.1" }
  // One thread: llama.cpp's threads spin while they wait for each other, which crawls on a busy machine.
  const sizes = { port: 0, "ctx-size": 4096, parallel: 1, threads: 1 }
  const args = Object.entries({ ...options, ...sizes }).flatMap(([name, value]) => [`--${name}`, String(value)])
  const server = spawn(path.join(cache, "bin/llama-server"), args, { stdio: ["ignore", "ignore", "pipe"] })

  const url = await new Promise<string>((resolve, reject) => {
    let log = ""
    server.on("error", reject).on("exit", () => reject(new Error(`llama-server stopped:\n${log}`)))
    server.stderr.on("data", (text) => {
      const listening = /server is listening on (http:\S+)\s/.exec((log += text))
      if (listening) resolve(listening[1]!)
    })
  })

  return {
    url,
    baseUrl: `${url}/v1`,
    /** Whether the server is working on a request. */
    async busy() {
      const slots = (await (await fetch(`${url}/slots`)).json()) as Array<{ is_processing: boolean }>
      return slots.some((slot) => slot.is_processing)
    },
    async stop() {
      if (server.kill("SIGKILL")) await once(server, "exit")
    },
  }
}
