// The editor, and under it what is wrong with the text.
import type { Problem } from "@village/server/views/bodies"
import type { ComponentChildren, JSX } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import { Icon } from "../controls/icon.tsx"
import { Failure, Pending, Sentence } from "../controls/states.tsx"
import { useLoaded } from "../daemon/hooks.ts"
import { words } from "./words.ts"
import type { CodeEditor } from "./code-editor.ts"
import type { Draft } from "./use-draft.ts"

interface Props {
  readonly path: string
  readonly draft: Draft
  /** What to select, such as the rule that a link names. */
  readonly shown: Problem["place"]
  /** More to say of the text, beside whether it has errors. */
  readonly children: ComponentChildren
}

export function Source({ path, draft, shown, children }: Props): JSX.Element {
  const t = words()
  const library = useLoaded(() => import("./code-editor.ts"), [])
  const host = useRef<HTMLDivElement>(null)
  const [editor, setEditor] = useState<CodeEditor>()
  const latest = useRef(draft)
  latest.current = draft
  const { text, checked, isChecked } = draft

  useLayoutEffect(() => {
    const onChange = (typed: string): void => latest.current.edit(typed)
    const opened = library.value?.openEditor(host.current!, { text, path, label: t.editor(path), onChange })
    setEditor(opened)
    return opened?.destroy
  }, [library.value, t])
  useLayoutEffect(() => editor?.show(text), [editor, text])
  useLayoutEffect(() => {
    if (checked.value && isChecked) editor?.mark(checked.value)
  }, [editor, checked.value, isChecked])
  useLayoutEffect(() => {
    if (shown) editor?.goTo(shown)
  }, [editor, shown])

  const { problems = [], warnings = [] } = checked.value ?? {}
  const finding = (tone: string) => (problem: Problem) => {
    const place = problem.path === path ? problem.place : undefined
    return (
      <li>
        <button class={`finding ${tone}`} disabled={!place} onClick={() => place && editor?.goTo(place)}>
          <span class="where">{place ? t.line(place.line) : problem.path?.split("/").at(-1)}</span>
          <span>
            <Sentence text={problem.message} />
            <span class="faint">
              <Sentence text={problem.fix ? ` — ${problem.fix}` : ""} />
            </span>
          </span>
        </button>
      </li>
    )
  }

  return (
    <div class="source card">
      {library.value ? <div ref={host} class="code" /> : <Pending of={library} />}
      <div class="findings" tabIndex={0}>
        <div class="row apart wrap">
          <p class={problems.length > 0 ? "row bad" : "row faint"} role="status">
            {checked.value && <Icon name={problems.length > 0 ? "warning" : "check"} />}
            {!checked.value ? t.checking : problems.length > 0 ? t.problems(problems.length) : t.noProblems}
          </p>
          {children}
        </div>
        <Failure error={checked.error} />
        <ul>
          {problems.map(finding("bad"))}
          {warnings.map(finding("warn"))}
        </ul>
      </div>
    </div>
  )
}
