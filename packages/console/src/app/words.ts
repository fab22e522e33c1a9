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
    "Paste the link that `village serve` printed, the token from `.village/token` or `VILLAGE_TOKEN`, or your own token.",
  token: "Token",
  signIn: "Sign in",
  signOut: "Sign out",
  refusals: {
    wrong: "The daemon did not accept that token.",
    expired: "Expired: the daemon no longer accepts your token. Paste the new one, or ask the village's owner for it.",
    passExpired:
      "Expired: the link's pass lasts an hour, and only until its daemon stops. Paste the token, or start `village serve` again for a new link.",
    caller:
      "That is a caller's token, which is for the API. The console is not for callers: sign in with the owner's token or a person's own.",
  },
  downloading: (model: string) => `Downloading ${model}. This happens once, and requests that need it wait.`,
  compiling: (model: string) => `Preparing ${model}…`,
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
    "`village serve` が表示したリンク、`.village/token` か `VILLAGE_TOKEN` のトークン、またはご自身のトークンを貼り付けてください。",
  token: "トークン",
  signIn: "サインイン",
  signOut: "サインアウト",
  refusals: {
    wrong: "トークンが正しくありません。",
    expired:
      "期限切れ：このトークンは使えなくなりました。新しいトークンを貼り付けるか、村の管理者に問い合わせてください。",
    passExpired:
      "期限切れ：リンクのパスが使えるのは、デーモンの起動中の 1 時間だけです。トークンを貼り付けるか、`village serve` を起動し直して新しいリンクを開いてください。",
    caller:
      "これは API 用の呼び出し元のトークンで、コンソールには使えません。管理者または担当者のトークンでサインインしてください。",
  },
  downloading: (model) => `${model} をダウンロードしています（初回のみ）。このモデルを使う依頼は完了を待ちます。`,
  compiling: (model) => `${model} を準備しています…`,
}

export const words = wordsIn({ en, ja })
