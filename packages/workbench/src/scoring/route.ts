/** The same for two lists of the same servants in any order. Nobody means that the verdict is returned. */
export const routeKey = (to: ReadonlyArray<string>): string => (to.length === 1 ? to[0]! : to.toSorted().join())
