import { parentPort, workerData } from "node:worker_threads"
import { fit, type Lesson } from "./fit.ts"

const questions: ReadonlyArray<ReadonlyArray<Lesson>> = workerData
parentPort?.postMessage(questions.map(fit))
