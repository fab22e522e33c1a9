import Sqlite from "better-sqlite3"

/** Where scratch villages keep their journal: in SQLite, unless the suite's set-up says otherwise. */
export const journalOf = {
  /** The variables for one new village. */
  variables: (): Record<string, string> => ({}),
  /** Runs SQL behind the village's back. */
  execute({ dir }: { readonly dir: string; readonly env: NodeJS.ProcessEnv }, sql: string): void {
    new Sqlite(`${dir}/.village/village.db`).exec(sql).close()
  },
  /** How many statements a database server has yet to answer. */
  busy: 0,
}
