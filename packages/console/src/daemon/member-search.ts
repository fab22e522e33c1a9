/** More members than this get a search box. */
export const AT_A_GLANCE = 12

/** Whether a member's id or name has what was typed. */
export const matching =
  (typed: string) =>
  ({ id, name }: { readonly id: string; readonly name: string }): boolean =>
    `${id} ${name}`.toLowerCase().includes(typed.trim().toLowerCase())
