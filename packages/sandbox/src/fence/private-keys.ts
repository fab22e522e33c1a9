// Telling a private key from a certificate. Names are given in lower case.
import { closeSync, constants, openSync, readSync, statSync } from "node:fs"
import { isOutOfDescriptors } from "./disk.ts"
import { cacheUntilChanged } from "./while-unchanged.ts"

/** These are keys by their name alone, since most are not text. A trust store holds only certificates. */
const KEY =
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$|^secring\.gpg$|^(?!.*(?:trust|cacerts)).*\.(?:p12|pfx|jks|keystore|ppk|p8|pk8)$/
/** These are keys unless they show that they are not: a .pem file is as often a public certificate. */
const LIKELY_KEY = /(?<!example|sample)\.(?:pem|key)$/i
/** These are keys only if they hold one. Source code and prose never are. */
const POSSIBLE_KEY = /^\.?[^.]+$|^id_(?!.*\.\w{1,4}$)|\.(?:priv|private|rsa|crt|cer|asc|bak|old|orig|pem|key)$/
/** What an editor, or the renewal of a certificate, leaves behind. */
const OLD_COPY = /\.(?:pem|key)(?:~|[._-](?:\d[\d._-]*|backup|save|txt))$/
/** There are too many .json and .txt files to open them all. */
const KEY_HINT = /(?:key|secret|credential|private|account|adminsdk|-[\da-f]{12}\b).*\.(?:json|txt)$/
/** A key's first line, and a body. In a cloud account's JSON, line breaks are written as `\n`. */
const PRIVATE_TEXT =
  /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])+[\w+/]|^AGE-SECRET-KEY-1|^PuTTY-User-Key-File/m
/** A certificate or a public key, a Keynote document, or nothing. */
const PUBLIC_TEXT = /-----BEGIN |^(?:ssh-|ecdsa-|PK|$)/
/** Enough to get past a chain of certificates that comes before its key. */
const head = Buffer.alloc(32 * 1024)

export const isKeyName = (name: string): boolean => KEY.test(name)

export const mayHoldKey = (name: string): boolean =>
  POSSIBLE_KEY.test(name) || OLD_COPY.test(name) || KEY_HINT.test(name)

export function holdsKey(file: string): boolean {
  try {
    const entry = statSync(file)
    // To open a FIFO or a device can block, or act.
    return entry.isFile() && looksPrivate(file, entry)
  } catch (error) {
    if (isOutOfDescriptors(error)) throw error
    return false
  }
}

const looksPrivate = cacheUntilChanged((file) => {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const text = head.toString("latin1", 0, readSync(descriptor, head))
    return PRIVATE_TEXT.test(text) || (LIKELY_KEY.test(file) && !PUBLIC_TEXT.test(text))
  } finally {
    closeSync(descriptor)
  }
})
