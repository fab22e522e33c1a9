import { once } from "node:events"
import type { Server } from "node:http"
import { type AddressInfo, createServer } from "node:net"
import { onTestFinished } from "vitest"

/** Gives the server's port. It stops when the test ends. */
export async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => server.close().closeAllConnections())
  return (server.address() as AddressInfo).port
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), "close")
  return port
}
