import { EnvHttpProxyAgent } from "undici"
import { proxyFor } from "./proxy-settings.ts"

/** Honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. Plain HTTP is not tunnelled, since most proxies refuse that. */
export const proxyAgent = (options?: EnvHttpProxyAgent.Options): EnvHttpProxyAgent =>
  new EnvHttpProxyAgent({ httpProxy: proxyFor("http"), httpsProxy: proxyFor("https"), proxyTunnel: false, ...options })
