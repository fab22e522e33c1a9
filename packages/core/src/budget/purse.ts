/** One limit on spending, with what has been spent and what attempts in flight have set aside. */
export interface Purse {
  readonly unit: "tokens" | "dollars"
  readonly limit: number
  /** The setting or flag that sets the limit, for a refusal to name. */
  readonly setting: string
  spent: number
  reserved: number
  /** Attempts that hold a reservation. */
  inFlight: number
  /** Called when one of them settles. */
  readonly waiters: Set<() => void>
}

export const makePurse = (unit: Purse["unit"], limit: number, setting: string, spent = 0): Purse => ({
  unit,
  limit,
  setting,
  spent,
  reserved: 0,
  inFlight: 0,
  waiters: new Set(),
})
