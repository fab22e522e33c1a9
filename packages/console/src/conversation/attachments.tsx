import type { Upload } from "@village/core/chat/attachment"
import type { JSX } from "preact"
import { useEffect } from "preact/hooks"
import { Icon, IconButton } from "../controls/icon.tsx"
import { Refused } from "../daemon/client.ts"
import { words } from "./words.ts"

/** The daemon's limit. It is held here too, so that a film picked by mistake is not read into memory. */
const MOST_MIB = 16

const base64Of = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener("load", () => resolve((reader.result as string).split(",")[1] ?? ""))
    reader.addEventListener("error", () => reject(new Refused(400, words().unreadable(file.name))))
    reader.readAsDataURL(file)
  })

export async function uploadsOf(files: ReadonlyArray<File>): Promise<Array<Upload> | undefined> {
  if (files.length === 0) return undefined
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_MIB << 20)
    throw new Refused(413, words().tooLarge(MOST_MIB))
  return Promise.all(files.map(async (file) => ({ name: file.name, data: await base64Of(file) })))
}

/** Takes files that are dropped anywhere on the page, which the browser would otherwise open. */
export function useDroppedFiles(onDrop: (files: FileList) => void): void {
  useEffect(() => {
    function take(event: DragEvent): void {
      // The editor of a judge takes its own.
      if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return
      event.preventDefault()
      if (event.type === "drop") onDrop(event.dataTransfer.files)
    }
    const stop = new AbortController()
    addEventListener("dragover", take, { signal: stop.signal })
    addEventListener("drop", take, { signal: stop.signal })
    return () => stop.abort()
  }, [onDrop])
}

export const AttachButton = ({ onPick }: { onPick: (files: FileList | null) => void }): JSX.Element => (
  <span class="button quiet square attach">
    <Icon name="clip" />
    <input
      type="file"
      multiple
      aria-label={words().attach}
      title={words().attach}
      onChange={({ currentTarget }) => {
        onPick(currentTarget.files)
        // Otherwise a file that was removed could not be picked again.
        currentTarget.value = ""
      }}
    />
  </span>
)

export const Attachments = (props: { names: ReadonlyArray<string>; onRemove?: (at: number) => void }): JSX.Element => (
  <ul class="attachments row wrap small">
    {props.names.map((name, at) => (
      <li class="row">
        <Icon name="clip" />
        <bdi class="clip">{name}</bdi>
        {props.onRemove && (
          <IconButton icon="cross" label={words().remove(name)} onClick={() => props.onRemove?.(at)} />
        )}
      </li>
    ))}
  </ul>
)
