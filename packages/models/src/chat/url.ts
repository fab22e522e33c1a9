/** The address of `path` under a base URL, whose query is kept: Azure needs its `api-version`. */
export function urlUnder(baseUrl: string, path: string): URL {
  const url = new URL(baseUrl)
  url.pathname = url.pathname.replace(/\/?$/, path)
  return url
}
