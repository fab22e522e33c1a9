import { Tiktoken } from "js-tiktoken/lite"
import o200k from "js-tiktoken/ranks/o200k_base"

const tokeniser = new Tiktoken(o200k)

export const countTokens = (text) => tokeniser.encode(text).length
