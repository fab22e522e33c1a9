// Made-up secrets, and files that only look like them. Each secret holds the word SECRET, and each of the others OPEN.
const pem = (label: string, body: string) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`
const named = (names: string, text: string) => Object.fromEntries(names.split(/\s+/).map((name) => [name, text]))

export const PRIVATE_KEY = pem("PRIVATE KEY", "SECRET")

export const SECRETS: Readonly<Record<string, string>> = {
  ...named(
    `.env.local .env.production.local .ENV.Test .env-prod .env.dist.local .envrc .dev.vars app/.env app/prod.env app/.env~
    schema-registry.env .env.template_service .env.default.prod .env.example.com .env.sample.prod.local
    a/b/c/d/e/f/.env dist/.env node_modules/.env .envs/.production/.django
    other/.village/token a/b/c/d/e/.village/logs/today.json .cursor/mcp.json
    keys/id_ed25519 keys/store.p12 config/master.key`,
    "KEY=SECRET",
  ),
  ...named("keys/deploy keys/server.pem keys/tls.key keys/tls.key.2024 keys/tls.key~ keys/a.pem.txt", PRIVATE_KEY),
  "keys/chain.crt": pem("CERTIFICATE", "AAAA\n".repeat(300)) + pem("RSA PRIVATE KEY", "SECRET"),
  "keys/project-0123456789ab.json": JSON.stringify({ private_key: PRIVATE_KEY }),
}

export const LOOKALIKES: Readonly<Record<string, string>> = {
  ...named(
    `.env.example .env.local.sample app/.env.template app/example.env app/prod-sample.env .env.example.production .env_defaults
    src/env.ts src/app.env.ts .environment
    keys/id_ed25519.pub keys/truststore.jks py/.env/pyvenv.cfg py/.env/bin/activate .envs/a/bin/pip LICENSE`,
    "OPEN",
  ),
  "keys/ca.pem": pem("CERTIFICATE", "OPEN"),
  "keys/public.key": pem("PUBLIC KEY", "OPEN"),
  "src/key.test.ts": pem("PRIVATE KEY", "OPEN"),
}
