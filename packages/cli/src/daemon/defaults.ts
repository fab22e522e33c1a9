/** The grace period ends before Docker's own, which is ten seconds. */
export const DEFAULTS = { host: "127.0.0.1", port: 7878, graceSecs: 8 } as const
