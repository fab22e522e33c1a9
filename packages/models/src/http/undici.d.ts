// undici's index also loads its fetch, caches, WebSocket and mocks, which start-up can do without.
declare module "undici/lib/dispatcher/agent.js" {
  export { Agent as default } from "undici"
}
