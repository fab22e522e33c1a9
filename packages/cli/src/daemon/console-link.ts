/** The secret goes in the fragment, which a browser sends to no server and puts in no referrer. */
export function consoleLink(url: string, secret: string | undefined): string {
  const page = `${url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:")}/`
  return secret === undefined ? page : `${page}#token=${encodeURIComponent(secret)}`
}
