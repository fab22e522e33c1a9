import { wordsIn } from "../words/language.ts"

const en = {
  navigation: "Views",
  skipToView: "Skip to the view",
  skipToMessage: "Skip to the message box",
  otherLanguage: "日本語",
  switchTheme: "Switch between light and dark",
  reconnecting: "The daemon is not answering. Reconnecting…",
  signInTitle: "Sign in to your village",
  signInHelp:
    "Open the link that `village serve` printed, or paste the token from `.village/token` or `VILLAGE_TOKEN`.",
  token: "Token",
  signIn: "Sign in",
  signOut: "Sign out",
  tokenRefused: "The daemon did not accept that token.",
}

const ja: typeof en = {
  navigation: "画面の切り替え",
  skipToView: "本文へ移動",
  skipToMessage: "メッセージ欄へ移動",
  otherLanguage: "English",
  switchTheme: "ライトとダークを切り替える",
  reconnecting: "デーモンから応答がありません。再接続しています…",
  signInTitle: "村にサインイン",
  signInHelp:
    "`village serve` が表示したリンクを開くか、`.village/token` または `VILLAGE_TOKEN` のトークンを貼り付けてください。",
  token: "トークン",
  signIn: "サインイン",
  signOut: "サインアウト",
  tokenRefused: "トークンが正しくありません。",
}

export const words = wordsIn({ en, ja })
