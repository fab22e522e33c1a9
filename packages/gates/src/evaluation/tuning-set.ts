import * as Schema from "effect/Schema"
import { type Case, DataSet } from "./data-set.ts"
import cases from "./tuning-set.model-labelled.json" with { type: "json" }

/** Written and labelled by a model. It is for trying thresholds on, and is far too small to prove anything. */
export const tuningSet: ReadonlyArray<Case> = Schema.decodeUnknownSync(DataSet)(cases)
