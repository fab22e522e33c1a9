import { EnvHttpProxyAgent, Pool } from "undici"
import { proxyFor } from "./proxy-settings.ts"

/** Honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. Plain HTTP is not tunnelled, since most proxies refuse that. */
export const proxyAgent = (options?: EnvHttpProxyAgent.Options): EnvHttpProxyAgent =>
  new EnvHttpProxyAgent({
    httpProxy: proxyFor("http"),
    httpsProxy: proxyFor("https"),
    proxyTunnel: false,
    // The pool to a plain HTTP proxy would otherwise be made without `options`.
    factory: (origin, own) => new Pool(origin, { ...options, ...own }),
    ...options,
  })
