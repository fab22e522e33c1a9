// CodeMirror, set up for a judge's file. It is most of the page's weight, so it loads when a judge is first opened.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands"
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language"
import { toml } from "@codemirror/legacy-modes/mode/toml"
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint"
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view"
import { tags } from "@lezer/highlight"
import type { Checked, Problem } from "@village/server/views/bodies"

type Place = NonNullable<Problem["place"]>

export interface CodeEditor {
  /** Replaces the text if it differs, as a step that can be undone. */
  readonly show: (text: string) => void
  readonly mark: (checked: Checked) => void
  readonly goTo: (place: Place) => void
  readonly destroy: () => void
}

interface Options {
  readonly text: string
  readonly path: string
  readonly label: string
  readonly onChange: (text: string) => void
}

/** How much of the text around a place is brought into view with it. */
const CONTEXT_PX = 100

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: [tags.atom, tags.number], color: "var(--judge)", fontWeight: "600" },
])

const underline = (colour: string) => ({ background: "none", textDecoration: `underline wavy var(${colour})` })

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none", paddingLeft: "8px" },
  ".cm-lint-marker": { content: "normal", width: "8px", height: "8px", margin: "4px 0", borderRadius: "50%" },
  ".cm-lint-marker-error": { content: "normal", background: "var(--bad)" },
  ".cm-lint-marker-warning": { content: "normal", background: "var(--warn)" },
  ".cm-lintRange-error": underline("--bad"),
  ".cm-lintRange-warning": underline("--warn"),
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--ink)", borderColor: "var(--line)" },
  ".cm-tooltip": { boxShadow: "var(--shadow)", maxWidth: "420px" },
})

/** Left to type over a selection itself, Chromium carries its colour on in an inline style, which the policy forbids. */
const typeOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true })
    return true
  },
})

export function openEditor(host: HTMLElement, { text, path, label, onChange }: Options): CodeEditor {
  const view = new EditorView({
    doc: text,
    // In a shadow root CodeMirror adopts its style sheets. Elsewhere it writes a <style>, which the page's policy forbids.
    parent: host.shadowRoot ?? host.attachShadow({ mode: "open" }),
    extensions: [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightSpecialChars(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(colours),
      theme,
      typeOver,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  })

  function rangeOf({ line, column, length }: Place): { from: number; to: number } {
    const { doc } = view.state
    const { from, to } = doc.line(Math.min(line, doc.lines))
    return { from: Math.min(to, from + column - 1), to: Math.min(to, from + column - 1 + length) }
  }

  const diagnostics = (problems: ReadonlyArray<Problem>, severity: Diagnostic["severity"]): Array<Diagnostic> =>
    problems.flatMap(({ place, message, fix, ...problem }) =>
      place && problem.path === path
        ? { ...rangeOf(place), severity, message: fix ? `${message}\n${fix}` : message }
        : [],
    )

  return {
    show(insert) {
      const { doc } = view.state
      if (doc.toString() !== insert) view.dispatch({ changes: { from: 0, to: doc.length, insert } })
    },
    mark: ({ problems, warnings }) =>
      view.dispatch(
        setDiagnostics(view.state, [...diagnostics(problems, "error"), ...diagnostics(warnings, "warning")]),
      ),
    goTo(place) {
      const { from, to } = rangeOf(place)
      const effects = EditorView.scrollIntoView(from, { yMargin: CONTEXT_PX })
      view.dispatch({ selection: { anchor: from, head: to }, effects })
      view.focus()
    },
    destroy: () => view.destroy(),
  }
}
