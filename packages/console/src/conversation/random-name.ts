/** Not `randomUUID`, which a page that came over plain HTTP from another machine does not have. */
export const randomName = (): string => crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)
