import { serveJobs } from "@village/core/threads/worker-thread"
import { fit, type Lesson } from "./fit.ts"

serveJobs((questions: ReadonlyArray<ReadonlyArray<Lesson>>) => questions.map(fit))
