// How the text does on the judge's cases. Answers that a model has already given are used at once; it is asked only by the button.
import type { Tested } from "@village/server/views/judge-bodies"
import type { JSX } from "preact"
import { useState } from "preact/hooks"
import { Failure, Sentence } from "../controls/states.tsx"
import { call } from "../daemon/client.ts"
import { useAction } from "../daemon/hooks.ts"
import { inSight } from "../daemon/village.ts"
import { percent } from "../words/figures.ts"
import { casesPath, casesSaved } from "./cases.ts"
import { describeDestination, describeRule } from "./destination.ts"
import { Stale } from "./stale.tsx"
import type { Draft } from "./use-draft.ts"
import { type Report, useReport } from "./use-report.ts"
import { words } from "./words.ts"

type Findings = NonNullable<Tested["report"]>

export function Tests({ id, draft }: { id: string; draft: Draft }): JSX.Element {
  const t = words()
  const test = (text: string, ask = false): Promise<Tested> => call("POST", `judges/${id}/test`, { text, ask })
  const known = useReport(draft.valid, test, [casesSaved.value, inSight.value])
  const [lastRun, setLastRun] = useState<Report<Tested>>()
  const run = useAction(async () => {
    const { text } = draft
    setLastRun({ ...(await test(text, true)), text })
    known.reload()
  }, [draft.text])

  const { cases, hosted } = known.value ?? {}
  const shown = known.value?.report ? known.value : lastRun
  const isCurrent = shown?.text === draft.text && shown.cases === cases
  const hasErrors = draft.isChecked && !draft.valid
  return (
    <section class="report card stack" aria-label={t.tests}>
      <div class="row apart">
        <h3>{t.tests}</h3>
        <button class="button" aria-disabled={run.busy || hasErrors} onClick={hasErrors ? undefined : run.run}>
          {run.busy && <span class="spinner" />}
          {t.runTests}
        </button>
      </div>
      <Failure error={run.error ?? known.error} />
      {hasErrors && <p class="faint">{t.mendFirst}</p>}
      {cases === 0 && (
        <p class="faint">
          <Sentence text={t.noCases(casesPath(id))} />
        </p>
      )}
      {cases && !known.value?.report && !isCurrent ? (
        <div>
          <p class="headline">{t.cases(cases)}</p>
          <p class="faint small">{hosted ? t.testsHosted : t.testsLocal}</p>
        </div>
      ) : null}
      {shown?.report && shown.text !== draft.text && <Stale />}
      {shown?.report && <Results cases={shown.cases} {...shown.report} />}
    </section>
  )
}

function Results({ cases, passed, failures, questions, crossValidated }: Findings & { cases: number }): JSX.Element {
  const t = words()
  const unlisted = cases - passed - failures.length
  return (
    <>
      <div>
        <p class={passed === cases ? "headline good" : "headline bad"} role="status">
          {t.passed(passed, cases)}
        </p>
        {questions.map(
          ({ name, labelled, accuracy }) =>
            accuracy !== null && (
              <p class="faint small">
                <code>{name}</code> {t.accuracy(percent(accuracy), labelled)}
              </p>
            ),
        )}
        {crossValidated && <p class="faint small">{t.crossValidated}</p>}
      </div>
      {failures.length > 0 && (
        <ul class="entries" aria-label={t.failingCases} tabIndex={0}>
          {failures.map((failure) => (
            <FailedCase {...failure} />
          ))}
          {unlisted > 0 && <li class="faint">{t.more(unlisted)}</li>}
        </ul>
      )}
    </>
  )
}

function FailedCase({ line, message, expected, got, wrongAnswers }: Findings["failures"][number]): JSX.Element {
  const t = words()
  const labels = (side: "expected" | "got"): string | undefined =>
    wrongAnswers?.map((answer) => `${answer.question} = ${answer[side]}`).join(", ")
  const wanted = expected ? describeDestination(expected) : labels("expected")
  const route = got.reason
    ? `${t.undecided(got.reason)} ${got.detail}`
    : `${describeDestination(got.to)} (${describeRule(got.rule)})`
  return (
    <li>
      <p class="text message">{message}</p>
      <dl class="pairs">
        {wanted && <dt>{t.expected}</dt>}
        {wanted && <dd>{wanted}</dd>}
        <dt>{t.got}</dt>
        <dd>
          <span class="bad">{labels("got") ?? route}</span> <span class="faint">· {t.line(line)}</span>
        </dd>
      </dl>
    </li>
  )
}
