/** As the `ref` of an element that must be seen. */
export const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: "nearest" })
