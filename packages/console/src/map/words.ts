import { wordsIn } from "../words/language.ts"

const en = {
  person: "Person",
  edgeLabels: { then: "then", retry: "retry", timeout: "timeout", teacher: "teacher" },
  talkTo: (name: string) => `Talk to ${name}`,
  emptyMap: "The village is empty",
  zoomIn: "Zoom in",
  zoomOut: "Zoom out",
  zoomToFit: "Fit to the window",
  legend: { edge: "Can ask", derived: "Routes by rule" },
}

const ja: typeof en = {
  person: "担当者",
  edgeLabels: { then: "次へ", retry: "差し戻し", timeout: "時間切れ", teacher: "教師" },
  talkTo: (name) => `${name}と話す`,
  emptyMap: "村にはまだ誰もいません",
  zoomIn: "拡大",
  zoomOut: "縮小",
  zoomToFit: "全体を表示",
  legend: { edge: "依頼できる", derived: "規則で振り分け" },
}

export const words = wordsIn({ en, ja })
