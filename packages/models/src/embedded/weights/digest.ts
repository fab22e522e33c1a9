// A hub names each file by a digest of its content, which it gives as the file's ETag.
import { createHash } from "node:crypto"
import { createReadStream } from "node:fs"
import { stat } from "node:fs/promises"

/** Undefined for an ETag that is no digest, such as a plain web server's. */
export const digestIn = (etag: unknown): string | undefined =>
  /^(?:W\/)?"?([\da-f]{64}|[\da-f]{40})"?$/.exec(String(etag))?.[1]

/** A large file's digest is its SHA-256. A small one's is git's id for it, or on some mirrors its plain SHA-1. */
export async function hasDigest(file: string, digest: string): Promise<boolean> {
  const hashes =
    digest.length === 64
      ? [createHash("sha256")]
      : [createHash("sha1").update(`blob ${(await stat(file)).size}\0`), createHash("sha1")]
  for await (const chunk of createReadStream(file)) for (const hash of hashes) hash.update(chunk)
  return hashes.some((hash) => hash.digest("hex") === digest)
}
