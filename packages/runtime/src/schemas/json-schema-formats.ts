// The values of `format` that are checked. Any other is only a hint to the model, as the standard allows.
import type { Format } from "ajv"
import { fullFormats } from "ajv-formats/dist/formats.js"

const isUri = fullFormats.uri as (text: string) => boolean
const matches = (format: Format) => (text: string) => (format as RegExp).test(text)

/** An international address is an ordinary one in which other scripts count as letters. */
const international = (isValid: (text: string) => boolean) => (text: string) =>
  isValid(text.replace(/[^\p{ASCII}\s]/gu, "x"))

const uuidOfVersion = (version: number) => (text: string) =>
  matches(fullFormats.uuid)(text) && text.at(-22) === `${version}`

export const formats: Record<string, Format> = {
  ...fullFormats,
  // Pydantic and Zod both mean a time of day, with no offset, and both write fractions of a second in a duration.
  time: fullFormats["iso-time"],
  duration: (text) => matches(fullFormats.duration)(text.replace(/^-/, "").replace(/(?<=\d)[.,]\d+S$/, "S")),
  // They also take `https://ja.wikipedia.org/wiki/東京` as it is. The library's own `url` refuses localhost.
  uri: international(isUri),
  url: international(isUri),
  iri: international(isUri),
  "iri-reference": international(matches(fullFormats["uri-reference"])),
  "idn-email": international(matches(fullFormats.email)),
  "idn-hostname": international(matches(fullFormats.hostname)),
  // Pydantic's names.
  ...Object.fromEntries([1, 3, 4, 5, 6, 7, 8].map((version) => [`uuid${version}`, uuidOfVersion(version)])),
  ipvanyaddress: (text) => matches(fullFormats.ipv4)(text) || matches(fullFormats.ipv6)(text),
}
