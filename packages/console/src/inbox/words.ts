import { wordsIn } from "../words/language.ts"

const en = {}

const ja: typeof en = {}

export const words = wordsIn({ en, ja })
