// The words that more than one folder uses. Each folder has the rest in its own `words.ts`.

export const count = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`

const en = {
  views: {
    conversations: "Conversations",
    inbox: "Inbox",
    requests: "Requests",
    map: "Map",
    judges: "Judges",
    members: "Members",
  },
  conversation: "Conversation",
  servants: "Servants",
  judges: "Judges",
  noServants: "No servants yet. Add one with `village agent add ID`.",
  reception: "Reception",
  edit: (name: string) => `Edit ${name}`,
  judgeStatus: {
    active: "Active",
    disabled: "Off",
    no_file: "No file",
    invalid: "Invalid",
    missing_targets: "Missing targets",
    untaught: "Needs cases",
    no_decision_model: "No decision model",
  },
  to: "To",
  message: "Message",
  timeline: "Timeline",
  openItem: "Open the item",
  answeredBy: "Answer by",
}

const ja: typeof en = {
  views: {
    conversations: "会話",
    inbox: "受信箱",
    requests: "依頼",
    map: "マップ",
    judges: "判断役",
    members: "メンバー",
  },
  conversation: "会話",
  servants: "サーヴァント",
  judges: "判断役",
  noServants: "まだいません。`village agent add ID` で追加できます。",
  reception: "受付",
  edit: (name) => `${name}を編集`,
  judgeStatus: {
    active: "有効",
    disabled: "無効",
    no_file: "ファイルなし",
    invalid: "誤りあり",
    missing_targets: "届け先なし",
    untaught: "事例不足",
    no_decision_model: "判断モデルなし",
  },
  to: "宛先",
  message: "メッセージ",
  timeline: "タイムライン",
  openItem: "受信箱で開く",
  answeredBy: "回答者",
}

export const shared = { en, ja }
