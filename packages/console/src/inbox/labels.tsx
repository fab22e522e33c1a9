// A judge's questions. A key or a tap answers the one in hand, and the last answer settles the item.
import type { ItemQuestion } from "@village/core/requests/inbox"
import type { JSX } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import { Sentence } from "../controls/states.tsx"
import { useDeliberate } from "../controls/use-deliberate.ts"
import { words } from "./words.ts"
import { keepInView } from "../controls/in-view.ts"
import { Key } from "./reply.tsx"
import { useKeys } from "./use-keys.ts"

type Option = ItemQuestion["options"][number]
type Answers = Readonly<Record<string, Option["value"]>>

/** The options that have a key. A question with more can be narrowed by typing. */
const DIGITS = "123456789"

interface Props {
  readonly questions: ReadonlyArray<ItemQuestion>
  readonly onLabelled: (answers: Answers) => void
}

export function Labels({ questions, onLabelled }: Props): JSX.Element {
  const [answers, setAnswers] = useState<Answers>({})
  const [inHand, setInHand] = useState(0)

  function answer(name: string, { value }: Option): void {
    const all = { ...answers, [name]: value }
    setAnswers(all)
    const unanswered = questions.findIndex((question) => !Object.hasOwn(all, question.name))
    if (unanswered === -1) onLabelled(all)
    else setInHand(unanswered)
  }
  useKeys((key) => {
    if (key === "Backspace") setInHand(Math.max(0, inHand - 1))
    return key === "Backspace"
  })

  return (
    <>
      {questions.map((question, at) => (
        <Question
          key={question.name}
          question={question}
          given={answers[question.name]}
          isInHand={at === inHand}
          onAnswer={(option) => answer(question.name, option)}
        />
      ))}
    </>
  )
}

const labelOf = ({ value }: Option): string =>
  typeof value === "boolean" ? words()[value ? "yes" : "no"] : String(value)

const plain = (text: string): string => text.normalize("NFKC").toLowerCase().replaceAll(/[_-]/g, " ").trim()

/** Those that have every word, the nearest first: by their whole name, its start, any part of it, or their description. */
function matching(options: ReadonlyArray<Option>, typed: string): ReadonlyArray<Option> {
  const wanted = plain(typed)
  if (!wanted) return options
  const hasAll = (text: string): boolean => wanted.split(/\s+/).every((word) => text.includes(word))
  function rankOf(option: Option): number {
    const name = plain(labelOf(option))
    const fits = [
      name === wanted,
      name.startsWith(wanted),
      hasAll(name),
      hasAll(`${name} ${plain(option.description)}`),
    ]
    return fits.indexOf(true)
  }
  return options.filter((option) => rankOf(option) !== -1).sort((a, b) => rankOf(a) - rankOf(b))
}

interface QuestionProps {
  readonly question: ItemQuestion
  readonly given: Option["value"] | undefined
  readonly isInHand: boolean
  readonly onAnswer: (option: Option) => void
}

function Question({ question: { ask, type, options }, given, isInHand, onAnswer }: QuestionProps): JSX.Element {
  const t = words()
  const group = useRef<HTMLFieldSetElement>(null)
  const finder = useRef<HTMLInputElement>(null)
  const [{ typed, marked }, setSearch] = useState({ typed: "", marked: 0 })
  const deliberately = useDeliberate([])
  const shown = matching(options, typed)

  const wasInHand = useRef(isInHand)
  useLayoutEffect(() => {
    if (isInHand && !wasInHand.current) group.current?.focus()
    wasInHand.current = isInHand
  }, [isInHand])

  useKeys((key) => {
    if (!isInHand || key.length > 1) return false
    const option = shown[DIGITS.indexOf(key)] ?? (type === "noul" ? shown["yn".indexOf(key)] : undefined)
    if (option) onAnswer(option)
    // The key goes on into the field.
    else if (key !== " ") finder.current?.focus()
    return option !== undefined
  })

  function onFinderKey(event: KeyboardEvent): void {
    const { key, repeat, isComposing } = event
    const step = { ArrowDown: 1, ArrowUp: -1 }[key]
    if (isComposing) return
    if (step) {
      event.preventDefault()
      setSearch({ typed, marked: Math.max(0, Math.min(shown.length - 1, marked + step)) })
    } else if (key === "Escape") group.current?.focus()
    else if (key === "Enter" && !repeat && typed && shown[marked]) onAnswer(shown[marked])
  }

  return (
    <fieldset class="question stack" ref={group} tabIndex={-1} data-in-hand={isInHand}>
      <legend>
        <Sentence text={ask} />
      </legend>
      {options.length > DIGITS.length && (
        <input
          class="field"
          type="search"
          ref={finder}
          autocomplete="off"
          autocapitalize="none"
          aria-label={t.findOption(options.length)}
          placeholder={t.findOption(options.length)}
          value={typed}
          onInput={({ currentTarget }) => setSearch({ typed: currentTarget.value, marked: 0 })}
          onKeyDown={onFinderKey}
        />
      )}
      <div class="options">
        {shown.map((option, at) => {
          const isMarked = typed !== "" && at === marked
          const key = isMarked ? "Enter" : isInHand && !typed ? DIGITS[at] : undefined
          return (
            <button
              key={String(option.value)}
              aria-pressed={option.value === given}
              aria-keyshortcuts={key}
              data-marked={isMarked}
              ref={isMarked && marked > 0 ? keepInView : null}
              {...deliberately(() => onAnswer(option))}
            >
              <strong>{labelOf(option)}</strong> {key && <Key name={isMarked ? "↵" : key} />}
              <span class="faint small">{option.description}</span>
            </button>
          )
        })}
      </div>
      {shown.length === 0 && <p class="faint">{t.noOption}</p>}
    </fieldset>
  )
}
