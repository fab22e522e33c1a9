// The server that tests share, each with a database of its own. Those that stop the server start their own.
import { startPostgres } from "./postgres.ts"

export default async function setup({ provide }) {
  const server = await startPostgres()
  provide("postgres", server.url)
  return server.remove
}
