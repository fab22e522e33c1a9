const BOM = "\uFEFF"

/** Neither a model nor an editor is shown a file's BOM, so neither can put it back. */
export const withBomOf = (old: string, text: string): string =>
  old.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text
