import { wordsIn } from "../words/language.ts"

/** How far a call got. */
export type Progress = "asked" | "begun" | "failed" | "done"

const VERBS = {
  run: ["run", "ran", "実行"],
  read: ["read", "read", "参照"],
  write: ["write", "wrote", "保存"],
  edit: ["edit", "edited", "編集"],
  move: ["move", "moved", "移動"],
  copy: ["copy", "copied", "コピー"],
  remove: ["remove", "removed", "削除"],
  search: ["search for", "searched for", "検索"],
  call: ["call", "called", "使用"],
} as const
export type Verb = keyof typeof VERBS

const en = {
  cancel: "Cancel",
  wishes: {
    command: (name: string) => `${name} wants to run a command`,
    mcp: (name: string) => `${name} wants to call an MCP tool`,
    plan: (name: string) => `${name} wants to start a plan`,
  },
  always: { command: "Always allow this command", mcp: "Always allow this tool", plan: "Always allow its plans" },
  once: "Allow once",
  refuse: "Refuse",
  wasRefused: "It was refused because nobody was there. Your answer holds for the next time.",
  noRequests: "No requests yet",
  noRequestsHelp: "Those from this page, the command line and the API all appear here.",
  newer: "Newest",
  older: "Older",
  status: "Status",
  when: "When",
  step: "Step",
  duration: "Time",
  tokens: "Tokens",
  tokensInOut: "Tokens in / out",
  cost: "Cost",
  unpriced: (models: ReadonlyArray<string>) => ` + unpriced ${models.join(", ")}`,
  received: "Received",
  outcome: "Result",
  replied: "Gave back",
  request: "Request",
  search: "Search messages and answers",
  member: "Member",
  caller: "Caller",
  customer: "Customer",
  route: "Route",
  any: "Any",
  anyRoute: (judge: string) => `${judge}, any route`,
  outcomes: { returned: "returned", accepted: "accepted", retried: "sent back", undecided: "undecided" },
  clearFilters: "Clear filters",
  noMatches: "No request matches",
  noMatchesHelp: "Try other words, or fewer filters.",
  changes: "Changed files",
  /** What comes before and after the thing that a call is about. */
  aroundCall(who: string, verb: Verb, progress: Progress): [string, string] {
    const [present, past] = VERBS[verb]
    const did = {
      asked: `asked to ${present}`,
      begun: `began to ${present}`,
      failed: `tried to ${present}`,
      done: past,
    }
    return [`${who} ${did[progress]} `, ""]
  },
  /** For the phrases and then the words of a timeline's rows, which come in English. */
  phrases: new Map<string, string>(),
  terms: new Map<string, string>(),
}

const ja: typeof en = {
  cancel: "中止",
  wishes: {
    command: (name) => `${name}がコマンドの実行を求めています`,
    mcp: (name) => `${name}が MCP ツールの呼び出しを求めています`,
    plan: (name) => `${name}が計画の開始を求めています`,
  },
  always: { command: "このコマンドを常に許可", mcp: "このツールを常に許可", plan: "計画を常に許可" },
  once: "今回だけ許可",
  refuse: "拒否",
  wasRefused: "応答できる人がいなかったため拒否されました。回答は次回に適用されます。",
  noRequests: "依頼はまだありません",
  noRequestsHelp: "このページ、コマンドライン、API からの依頼がここに並びます。",
  newer: "最新へ",
  older: "さらに前へ",
  status: "状態",
  when: "日時",
  step: "ステップ",
  duration: "所要時間",
  tokens: "トークン",
  tokensInOut: "トークン（入力 / 出力）",
  cost: "費用",
  unpriced: (models) => `（価格未設定の ${models.join("、")} を除く）`,
  received: "受け取った内容",
  outcome: "結果",
  replied: "返した内容",
  request: "依頼",
  search: "メッセージと回答を検索",
  member: "メンバー",
  caller: "呼び出し元",
  customer: "顧客",
  route: "経路",
  any: "すべて",
  anyRoute: (judge) => `${judge}（すべての経路）`,
  outcomes: { returned: "返送", accepted: "承認", retried: "差し戻し", undecided: "判断できず" },
  clearFilters: "絞り込みを解除",
  noMatches: "該当する依頼はありません",
  noMatchesHelp: "別の言葉で探すか、条件を減らしてください。",
  changes: "変更されたファイル",
  aroundCall(who, verb, progress) {
    const did = { asked: "してよいか尋ねました", begun: "し始めました", failed: "しようとしました", done: "しました" }
    return [`${who}が `, ` を${VERBS[verb][2]}${did[progress]}`]
  },
  phrases: new Map([
    ["a person allowed it once", "今回だけ許可されました"],
    ["a person allowed it from now on", "今後も許可されました"],
    ["a person refused it", "拒否されました"],
    ["it had been allowed earlier", "以前に許可されています"],
    ["it was refused, since nobody could be asked", "応答できる人がいないため拒否されました"],
    ["it waits for a person", "人の判断を待っています"],
    ["waiting for a label from", "ラベル待ち:"],
    ["exit code", "終了コード"],
    ["not run", "未実行"],
    ["cut off", "中断"],
  ]),
  terms: new Map([
    ["running", "実行中"],
    ["stopped", "停止"],
    ["working", "作業中"],
    ["transfer", "引き継ぎ"],
    ["failed", "失敗"],
    ["cancelled", "中止"],
    ["timeout", "時間切れ"],
    ["budget", "予算切れ"],
    ["rule", "規則"],
    ["otherwise", "それ以外"],
    ["undecided", "判断できず"],
    ["refused", "拒否"],
    ["wave", "ウェーブ"],
    ["tasks", "件のタスク"],
    ["approval", "承認"],
    ["waiting", "待ち"],
    ["answered", "回答済み"],
    ["accepted", "承認済み"],
    ["forwarded", "転送"],
    ["(then)", "（次へ）"],
    ["(retry)", "（差し戻し）"],
  ]),
}

export const words = wordsIn({ en, ja })
