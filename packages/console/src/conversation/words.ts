import { wordsIn } from "../words/language.ts"

const en = {
  newConversation: "New conversation",
  emptyConversation: "Ask the village",
  emptyConversationHelp: "The map lights up as your message is passed along.",
  send: "Send",
  sendHelp: "Enter sends. Shift+Enter adds a line.",
  waitingFor: (name: string) => `Waiting for ${name}`,
  partial: "A part failed",
  truncated: "Cut off",
}

const ja: typeof en = {
  newConversation: "新しい会話",
  emptyConversation: "村に頼んでみましょう",
  emptyConversationHelp: "メッセージが渡っていく様子がマップに表示されます。",
  send: "送信",
  sendHelp: "Enter で送信、Shift+Enter で改行",
  waitingFor: (name) => `${name} の対応を待っています`,
  partial: "一部が失敗",
  truncated: "途中で打ち切り",
}

export const words = wordsIn({ en, ja })
