import { wordsIn } from "../words/language.ts"

const en = {
  loading: "Loading…",
  retry: "Try again",
  goBack: "Cancel",
  unreachable: "The daemon did not answer.",
  requestStatus: {
    queued: "Queued",
    running: "Running",
    waiting: "Waiting",
    partial: "A part failed",
    answered: "Answered",
    returned: "Returned",
    failed: "Failed",
    budget_exhausted: "Out of budget",
    timeout: "Timed out",
    undecided: "Undecided",
    cancelled: "Cancelled",
  },
  copy: "Copy",
  copied: "Copied",
  notCopied: "The browser refused",
}

const ja: typeof en = {
  loading: "読み込み中…",
  retry: "再試行",
  goBack: "キャンセル",
  unreachable: "デーモンから応答がありません。",
  requestStatus: {
    queued: "順番待ち",
    running: "実行中",
    waiting: "対応待ち",
    partial: "一部が失敗",
    answered: "回答済み",
    returned: "返送",
    failed: "失敗",
    budget_exhausted: "予算切れ",
    timeout: "時間切れ",
    undecided: "判断できず",
    cancelled: "中止済み",
  },
  copy: "コピー",
  copied: "コピーしました",
  notCopied: "ブラウザーに拒否されました",
}

export const words = wordsIn({ en, ja })
