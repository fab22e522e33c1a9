/** The variables that a village sees, kept apart by where they come from, because that decides where a key may go. */
export interface Environment {
  readonly process: ReadonlyMap<string, string>
  /** The workspace's .env. */
  readonly file: ReadonlyMap<string, string>
}

type Variables = Readonly<Record<string, string | undefined>>

/** A variable that is empty counts as unset. */
export function environmentOf(process: Variables, file: Variables = {}): Environment {
  const set = (variables: Variables) =>
    new Map(Object.entries(variables).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])))
  return { process: set(process), file: set(file) }
}

/** The process's value, or else the file's. */
export const variable = (env: Environment, name: string): string | undefined =>
  env.process.get(name) ?? env.file.get(name)
