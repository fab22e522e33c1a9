/** Where scratch villages keep their journal: in SQLite, unless the suite's set-up says otherwise. */
export const journalOf = {
  /** The variables for one new village. */
  variables: (): Record<string, string> => ({}),
  /** How many statements a database server has yet to answer. */
  busy: 0,
}
