import { wordsIn } from "../words/language.ts"
import { count } from "../words/shared.ts"

const en = {
  filter: "Find a servant or judge",
  noMatch: "Nobody matches.",
  noJudges: "No judges yet. Add one with `village judge new ID`.",
  idle: "Idle",
  working: "Working",
  noModel: "Cannot call its model",
  enable: (name: string) => `Enable ${name}`,
  switchOffTitle: (name: string) => `Switch off ${name}?`,
  switchOffWarning: (name: string) =>
    `${name} is the reception. While it is off, every request that names nobody is refused. To avoid that, first give world.json another \`reception\`.`,
  switchOff: "Switch off",
  whyDisabled: "Nobody can call it.",
  whyNoFile: "Open it to write its rules.",
  whyMissing: (ids: string) => `There is no servant ${ids}.`,
  rules: (n: number) => count(n, "rule"),
  noOutline: "It has no questions that can be read.",
}

const ja: typeof en = {
  filter: "名前や ID で探す",
  noMatch: "見つかりません。",
  noJudges: "まだいません。`village judge new ID` で追加できます。",
  idle: "待機中",
  working: "作業中",
  noModel: "モデルを呼び出せません",
  enable: (name) => `${name}を有効にする`,
  switchOffTitle: (name) => `${name}を無効にしますか？`,
  switchOffWarning: (name) =>
    `${name}は受付です。無効の間、宛先のない依頼はすべて拒否されます。避けるには、先に world.json の \`reception\` を変更してください。`,
  switchOff: "無効にする",
  whyDisabled: "誰からも呼び出されません。",
  whyNoFile: "開いて規則を書いてください。",
  whyMissing: (ids) => `サーヴァント ${ids} がいません。`,
  rules: (n) => `規則 ${n} 件`,
  noOutline: "読み取れる質問がありません。",
}

export const words = wordsIn({ en, ja })
