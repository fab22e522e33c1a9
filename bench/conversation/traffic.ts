// Conversations for the judge to learn from, put together at random from model-written, model-labelled parts.
import { hash } from "node:crypto"
import type { Desk, Turn } from "./shop.ts"

/** How a customer raises a topic, and what they say next. `%` is an appliance, and `#` a number. */
const TOPICS: Record<Desk, ReadonlyArray<string>> = {
  billing: [
    "I was charged twice for the % | The two charges are a minute apart",
    "my card was declined at the checkout | There is plenty of money in the account",
    "I need a VAT invoice for order # | It has to be in my company's name",
    "my discount code was not accepted | It says that it is valid until next month",
    "the total is higher than the price on your site | The difference is about £20",
    "can I pay for the % in instalments? | Is there any interest on that?",
    "there is a charge from you that I don't recognise | It was taken on the 3rd",
    "my gift card balance was not taken off the bill | It had £50 left on it",
    "I want to pay with another card | The old one has expired",
    "the % went on sale the day after I paid | Can I have the difference back?",
    "my bank transfer isn't showing against order # | I sent it on Friday",
    "you are still taking money for a care plan that I cancelled | It has been three months now",
    "the receipt has the wrong amount on it | It should say £#",
    "do you take PayPal? | What about Apple Pay?",
    "I missed this month's instalment | Will there be a late fee?",
    "the payment page froze, so I don't know whether I paid | My statement shows it as pending",
    "why was tax added to my order? | I thought that prices included it",
    "my loyalty points were not deducted from the price | I should have had £15 off",
    "can you move my direct debit to the end of the month? | The 28th would be best",
    "I was promised cashback on the % and never got it | The offer was on your home page",
  ],
  delivery: [
    "where is my %? | I ordered it over a week ago",
    "the tracking for order # hasn't moved for days | It still says that it is at the depot",
    "it says delivered, but there is no parcel here | I have asked the neighbours already",
    "can I change the day that the % arrives? | Any afternoon next week would do",
    "I need order # sent to another address | It should go to my office",
    "the driver never came today | I waited in all morning",
    "one box of my order is missing | The other two came yesterday",
    "do you ship to the islands? | How long would that take?",
    "can you get the % to me by Friday? | I don't mind upgrading to express",
    "I missed the courier | They put a card through the door",
    "will they carry the % upstairs? | It is the third floor, with no lift",
    "has order # been dispatched yet? | I haven't had a tracking number",
    "can the parcel be left with a neighbour? | Number 12 is usually in",
    "what time is the van coming tomorrow? | I have to go out at two",
    "my parcel is stuck at customs | It has been there since Tuesday",
    "can I pick up the % from a locker? | The one by the station is closest",
    "the arrival date keeps being pushed back | This is the third time",
    "the courier can't find my house | It is down the lane behind the church",
    "could both my orders be shipped together? | I don't mind waiting for the slower one",
    "my package went to the wrong street | The photo shows somebody else's door",
  ],
  returns: [
    "I want to return the % | It is still in its packaging",
    "the % arrived dented and I want it replaced | I can send you photos",
    "you sent the wrong colour, can I exchange it? | I wanted the black one",
    "I posted the % back and have had no refund | I have the proof of postage",
    "I need a return label for order # | I don't have a printer",
    "how long do I have to send something back? | I have had it for three weeks",
    "the % doesn't fit my kitchen, so it has to go back | Can somebody collect it?",
    "can I return a gift without the receipt? | Store credit would be fine",
    "I have changed my mind about the % | I only used it once",
    "can I swap the % for a bigger model? | The next size up, ideally",
    "nobody came to collect my return | It is all packed up in the hall",
    "why was my return rejected? | All the parts were in the box",
    "do I have to pay postage to send it back? | It weighs about five kilos",
    "I ordered two by mistake and only want to keep one | The second is unopened",
    "has your warehouse received my return? | I sent it ten days ago",
    "I don't want a repair, I want my money back for the % | It has been nothing but trouble",
    "can I take the % back to one of your shops? | Do I need the original packaging?",
    "I forgot to put the cable in with my return | Can I send it separately?",
    "I would like to cancel my return and keep it | I haven't posted it yet",
    "the % is not as described, please take it back | A replacement is no use to me",
  ],
  account: [
    "I forgot my password | The reset link never comes",
    "my account is locked | I tried too many times",
    "I need to change my email address | The old one no longer exists",
    "please delete my account | Everything that you hold on me, too",
    "I am not getting the verification code | I have a new phone number",
    "stop sending me newsletters | The texts as well",
    "I think somebody else has logged in as me | I got an alert from another country",
    "can I have a copy of my personal data? | A download is fine",
    "I seem to have two accounts | Can they be merged?",
    "my surname has changed, how do I update it? | I got married last month",
    "how do I turn on two-step sign-in? | I would rather use an app",
    "the site keeps signing me out | It happens in every browser",
    "I can't register, it says that my email is taken | I don't remember signing up",
    "can my partner have a login of their own? | We share the one at the moment",
    "who do you share my details with? | I want to opt out of that",
    "my mobile number is wrong in my profile | It should end in #",
    "signing in with Google has stopped working | It goes back to the login page",
    "I closed my account and want it back | That was about a month ago",
    "I can't remember my username | I might have used my work address",
    "how do I make mine a business account? | There would be three users",
  ],
  products: [
    "the % won't switch on | I have tried another socket",
    "the % shows error E# | It comes back after a restart",
    "how do I descale the %? | Can I use vinegar?",
    "the % makes a loud rattling noise | It starts after a minute or so",
    "water is leaking from under the % | The hose looks tight",
    "the % won't connect to my wifi | The light just flashes blue",
    "how do I set the timer on the %? | I can't find that button",
    "there is a burning smell from the % | I have unplugged it for now",
    "where is the filter on the %? | How often should I clean it?",
    "the % isn't heating up | It runs, but stays cold",
    "the door of the % is stuck shut | The lock symbol is lit",
    "is there a manual for the %? | I only need the part on installing it",
    "the % stops halfway through | It beeps three times first",
    "how much power does the % use? | Is the eco setting much better?",
    "the display on the % has frozen | Holding the button does nothing",
    "how do I reset the % to its factory settings? | Will I lose my programmes?",
    "the % trips the fuse | Only when it is on full power",
    "a knob has snapped off the % | Can I fit a spare myself?",
    "what should I do before using the % for the first time? | I have taken the tape off",
    "the % doesn't drain | I can hear the pump going",
  ],
}

const APPLIANCES = ["kettle", "washing machine", "fridge", "oven", "dishwasher", "coffee maker", "dryer", "microwave"]
const GREETINGS = ["", "Hi, ", "Hello, ", "Good morning, ", "Sorry to bother you, but "]
const CHANGES_OF_TOPIC = ["", "", "Also, ", "Thanks. One more thing: ", "OK. While I have you, ", "Another question: "]
/** These say nothing of their topic. */
const BARE_ANSWERS = [
  "Yes please",
  "Yes, go ahead",
  "No, not yet",
  "OK, do that",
  "The number is #",
  "#",
  "How long will that take?",
  "That works for me",
  "Sorry, what do you mean?",
  "I already tried that",
  "Great, thank you",
  "Is there another way?",
  "The first one",
  "I'm not sure",
]
const REPLIES = [
  "I can help with that. Could you tell me a little more?",
  "Thank you, I have found it. Shall I go ahead?",
  "I'm sorry about that. Could you give me the reference?",
  "That is in hand. Is there anything else?",
]

/** Every fourth is held back, to try the judge on what it has never seen. */
const allTopics = Object.entries(TOPICS).flatMap(([desk, topics]) =>
  topics.map((topic, index) => ({ desk: desk as Desk, lines: topic.split(" | "), isHeldBack: index % 4 === 3 })),
)

type Topic = (typeof allTopics)[number]

export function generateTraffic(seed: string, conversations: number) {
  let draws = 0
  const below = (limit: number): number => hash("sha256", `${seed} ${draws++}`, "buffer").readUInt32BE() % limit
  const pick = <Item>(items: ReadonlyArray<Item>): Item => items[below(items.length)]!

  function turnsOn({ desk, lines: [opening, next] }: Topic, index: number): Array<Turn> {
    const raised = `${pick(index === 0 ? GREETINGS : CHANGES_OF_TOPIC)}${opening}`
    const bare = pick(BARE_ANSWERS)
    const followUps = pick([[next], [next, bare], [bare, next], [next, bare, pick(BARE_ANSWERS)]])
    return [raised, ...followUps].map((line) => ({
      desk,
      message: line!.replace("%", pick(APPLIANCES)).replace("#", String(100 + below(900))),
      reply: pick(REPLIES),
    }))
  }

  const usual = allTopics.filter(({ isHeldBack }) => !isHeldBack)
  const heldBack = allTopics.filter(({ isHeldBack }) => isHeldBack)
  return {
    /** Three topics each, which come up again and again in slightly different words. */
    usual: Array.from({ length: conversations }, () => [pick(usual), pick(usual), pick(usual)].flatMap(turnsOn)),
    /** Each topic that was held back, once. A conversation visits every desk. */
    unseen: Array.from(Map.groupBy(heldBack, (_, index) => index % 5).values(), (topics) => topics.flatMap(turnsOn)),
  }
}
