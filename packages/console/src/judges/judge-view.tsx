import type { Judge, JudgeText } from "@village/server/views/bodies"
import type { JSX } from "preact"
import { JudgeBadge } from "../controls/badge.tsx"
import { Icon } from "../controls/icon.tsx"
import { Failure, Pending } from "../controls/states.tsx"
import { get } from "../daemon/client.ts"
import { type Loaded, useLoaded } from "../daemon/hooks.ts"
import { inSight, revision } from "../daemon/village.ts"
import { words } from "./words.ts"
import { Source } from "./source.tsx"
import { TryPanel } from "./try-panel.tsx"
import { type Draft, useDraft } from "./use-draft.ts"

export function JudgeView({ judge }: { judge: Judge }): JSX.Element {
  const file = useLoaded(() => get<JudgeText>(`judges/${judge.id}`), [revision.value, inSight.value])
  return file.value ? <Workbench judge={judge} disk={file.value} file={file} /> : <Pending of={file} />
}

function Workbench({ judge, disk, file }: { judge: Judge; disk: JudgeText; file: Loaded<JudgeText> }): JSX.Element {
  const t = words()
  const draft = useDraft(judge.id, disk, file)
  const path = `judges/${judge.id}/judge.toml`
  const save = (): unknown => draft.canSave && draft.save.run(undefined)

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return
    event.preventDefault()
    save()
  }

  return (
    <section class="page workbench" aria-label={t.edit(judge.name)} onKeyDown={onKeyDown}>
      <header class="row apart wrap">
        <div class="heading">
          <div class="row">
            <span class="mark judge" />
            <h2 class="clip">{judge.name}</h2>
            <JudgeBadge status={judge.status} />
          </div>
          <p class="faint small clip">
            {path}
            {judge.status !== "no_file" && ` · ${draft.unsaved ? t.unsaved : t.saved}`}
          </p>
        </div>
        <div class="row">
          {draft.unsaved && (
            <button class="button quiet" onClick={draft.discard}>
              {t.discard}
            </button>
          )}
          <button class="button primary" aria-disabled={!draft.canSave} onClick={save}>
            {t.save}
          </button>
        </div>
      </header>
      {draft.conflict && <Conflict draft={draft} disk={disk} />}
      <Failure error={(draft.unsaved && draft.save.error) || file.error} />
      <div class="bench">
        <Source path={path} draft={draft} />
        <TryPanel id={judge.id} text={draft.text} />
      </div>
    </section>
  )
}

function Conflict({ draft, disk }: { draft: Draft; disk: JudgeText }): JSX.Element {
  const t = words()
  return (
    <div class="notice warn" role="alert">
      <Icon name="warning" />
      <div class="stack">
        <p>{t.changedOnDisk}</p>
        <details>
          <summary>{t.showDisk}</summary>
          <pre class="quote" tabIndex={0}>
            {disk.text}
          </pre>
        </details>
        <div class="row wrap">
          <button class="button" onClick={draft.discard}>
            {t.takeDisk}
          </button>
          <button class="button" onClick={draft.overrule}>
            {t.keepMine}
          </button>
        </div>
      </div>
    </div>
  )
}
