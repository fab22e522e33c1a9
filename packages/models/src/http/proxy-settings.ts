const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/

/** This machine's servers are reached directly, whatever `NO_PROXY` says. */
export const isLoopback = (url: URL): boolean => LOOPBACK.test(url.hostname)

/** As curl reads them: lower case first, and `host:port` means HTTP. Empty if there is none. */
export function proxyFor(protocol: "http" | "https"): string {
  const variable = `${protocol}_proxy`
  const url = process.env[variable] || process.env[variable.toUpperCase()] || ""
  return url === "" || url.includes("://") ? url : `http://${url}`
}
