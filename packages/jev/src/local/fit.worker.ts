import { serveJobs } from "@village/core/threads/worker-thread"
import { fit, type TrainingClass } from "./fit.ts"

serveJobs((questions: ReadonlyArray<ReadonlyArray<TrainingClass>>) => questions.map(fit))
