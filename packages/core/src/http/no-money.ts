// Hosts' words for an account that cannot pay. They often come as a 429, but no wait would help.

export const SPEND_CAP =
  /spend(ing)?.(limit|cap)|API usage limits|usage_limit_exceeded|billing_hard_limit|budget.{0,10}exceeded|key limit exceeded/i
export const OUT_OF_CREDIT = /insufficient.(quota|balance|credits)|credit.balance|credits are depleted|billing_error/i
