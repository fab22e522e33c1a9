/** `2027-01-31`, in this machine's time zone. */
export const localDay = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
