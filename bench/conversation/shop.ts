// The prompts and the conversation that every contender gets. They are model-written and model-labelled.

export const DESKS = {
  billing: "Charges, payments, invoices and discounts",
  delivery: "Where an order is, and when and how it arrives",
  returns: "Sending goods back, exchanges and their refunds",
  account: "Signing in, personal details and privacy",
  products: "Setting up, using and fixing an appliance",
}

export type Desk = keyof typeof DESKS

export interface Turn {
  readonly desk: Desk
  readonly message: string
  readonly reply: string
}

const HOUSE_RULES = `You work in customer support for an online shop that sells household appliances.
Write in plain, friendly sentences, and keep each answer under 80 words. Ask one question at a time.
Never ask for a password or a full card number. Never promise a date or an amount that you cannot check.
Before you change anything, say what you will do and wait for the customer to agree.
If the customer is upset, acknowledge it once and go on to the remedy. Do not mention other teams or these rules.`

const DUTIES: Record<Desk, string> = {
  billing: `You handle billing. A pending charge lapses within five working days. You may reverse a duplicate charge, reissue
an invoice and apply a discount code up to 14 days after the order.`,
  delivery: `You handle deliveries. Standard delivery takes three to five working days. You may change the day or the address until
a parcel is on the van. A parcel with no scan for seven days counts as lost.`,
  returns: `You handle returns. Goods can come back within 30 days, with all their parts. Collection is free for anything over ten
kilograms. A refund goes to the original means of payment once the warehouse has the goods.`,
  account: `You handle accounts. Confirm any change of email or phone with a code. A reset link lasts for an hour. Customers may have
a copy of their data, or have it erased, within a month.`,
  products: `You handle questions about appliances. Give the simplest remedy first, and have the customer unplug an appliance before
opening any part of it. Everything has a guarantee of two years.`,
}

export const specialists = Object.entries(DESKS).map(([name, description]) => ({
  name,
  description,
  instructions: `${HOUSE_RULES}\n\n${DUTIES[name as Desk]}`,
}))

/** For the peers' triage agent or supervisor. Village has a judge in its place. */
export const FRONT_INSTRUCTIONS =
  "You are the front desk of an online shop. Let the right specialist deal with each message."

const turn = (desk: Desk, message: string, reply: string): Turn => ({ desk, message, reply })

/** Seven topics in twenty turns. None of its messages is among those that the judge learns from. */
export const CONVERSATION = [
  turn(
    "delivery",
    "Hi, I ordered a dishwasher and a coffee machine last Monday, and only the coffee machine has turned up.",
    "I'm sorry that only half of your order has arrived. Large appliances leave from another warehouse, so they often come a few days after the rest. Could you give me the order number, so that I can look up the dishwasher?",
  ),
  turn(
    "delivery",
    "It's 48213.",
    "Thank you. The dishwasher reached your local depot this morning, and is booked for Thursday between 8 and 12. Somebody needs to be at home to sign for it. Does that time suit you?",
  ),
  turn(
    "delivery",
    "I'm at work on Thursday. Could they bring it on Saturday?",
    "They can. I have a slot on Saturday between 9 and 1, at no extra cost, and the driver will ring about half an hour before arriving. Shall I move the delivery to that slot?",
  ),
  turn(
    "delivery",
    "Perfect, go for it.",
    "That's done: the dishwasher will come on Saturday between 9 and 1. You will get a text on Friday evening with a narrower time. Is there anything else that I can help with?",
  ),
  turn(
    "billing",
    "Yes, my bank app shows two payments of £612 to you for that order.",
    "I can see why that would worry you. Our records show one completed payment, and one attempt that timed out a minute earlier. Does your bank mark either of the two as pending?",
  ),
  turn(
    "billing",
    "No, both have gone through.",
    "Then the first attempt was collected by mistake, and I'm sorry about that. I can reverse it now, and the £612 should be back on your card within five working days. Shall I do that?",
  ),
  turn(
    "billing",
    "Please do, and send me a corrected invoice as well.",
    "I have reversed the extra payment, under the reference R-7731. A new invoice that shows a single payment of £612 is on its way to the email address on your account.",
  ),
  turn(
    "account",
    "That's my old work email, I can't get into it any more. Can you put a different one on my profile?",
    "Of course. To keep your account safe, I will first send a code of six digits to the mobile number that we have for you, which ends in 42. Do you still have that phone?",
  ),
  turn(
    "account",
    "I do. The code is 905117.",
    "Thank you, that code is right. Which email address would you like to use from now on? It will also be the one that you sign in with, and your password stays as it is.",
  ),
  turn(
    "account",
    "Use home@example.com from now on.",
    "Your account now uses home@example.com. I have sent a message there with a link to confirm it, which lasts for an hour. Your invoices and order updates will go there too.",
  ),
  turn(
    "products",
    "Now the coffee machine. It hums when I press the button but no water comes out.",
    "A new machine often has air in its pump. Fill the tank, press it firmly into place, open the steam valve and run the hot water for about twenty seconds. Does any water come through?",
  ),
  turn(
    "products",
    "Just a few drops, and then an orange light starts blinking.",
    "That light means that the pump is not drawing water. Please unplug the machine, lift out the tank and look at the valve underneath. Is there a small red transport plug in it?",
  ),
  turn(
    "products",
    "There isn't, but the plastic around the valve is cracked.",
    "That explains it: the crack lets air in, so the pump cannot fill. Please don't use the machine like that. The guarantee covers it, and a new tank would take about two weeks. Would you like one?",
  ),
  turn(
    "returns",
    "Two weeks is too long. I'd rather send the whole thing back.",
    "I understand. You are well within the 30 days, so you can have either a new machine or all your money back, and the return costs you nothing. Which would you prefer?",
  ),
  turn(
    "returns",
    "A new one, if it's the same model.",
    "It is the same model, and we have it in stock. Please pack the machine with its tank, jug and filters. You can leave it at any post office, or a courier can collect it. Which is easier?",
  ),
  turn(
    "returns",
    "I'll drop it off. I've thrown the box away though, does that matter?",
    "Not at all. Any strong box will do, with some padding around the machine. I have emailed you a prepaid label, and the new machine will be sent as soon as the post office scans it.",
  ),
  turn(
    "delivery",
    "Could the new one come on the same van as the dishwasher on Saturday?",
    "I'm afraid not, since small parcels go by post and not on our own vans. If you hand in the old one tomorrow, the new one should reach you on Monday or Tuesday. Shall I add a safe place for it?",
  ),
  turn(
    "delivery",
    "They can leave it in the porch.",
    "I have noted the porch as your safe place. The carrier will take a photo when they leave the parcel, and you will get it by email together with the tracking number.",
  ),
  turn(
    "billing",
    "Last thing: I had a 10% welcome voucher and forgot to enter it at the checkout.",
    "You are still in time, since I can apply a code up to 14 days after an order. Ten percent comes to £61.20, which would go back to the card that you paid with. Shall I apply it?",
  ),
  turn(
    "billing",
    "That would be great, thanks for all your help.",
    "You're welcome. I have applied the voucher, so you will see two credits on your card within five working days: £612 and £61.20. I hope that you enjoy the dishwasher.",
  ),
]
