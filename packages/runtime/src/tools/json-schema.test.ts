import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { expect, test } from "vitest"
import { validatorOf } from "./json-schema.ts"

const compiled = (schema) => Effect.runPromise(validatorOf(schema))
const mistakes = async (schema, value) => Result.getOrThrow(await compiled(schema))(value)

test("two callers' schemas with one $id are each their own", async () => {
  expect(await mistakes({ $id: "answer", type: "string" }, 1)).toBe("$ must be string")
  expect(await mistakes({ $id: "answer", type: "number" }, 1)).toBeUndefined()
})

test.each([undefined, "http://json-schema.org/draft-07/schema#"])(
  "a wrong schema of the dialect %s is refused, and the next is not",
  async ($schema) => {
    expect(await compiled({ $schema, required: "total" })).toEqual(
      Result.fail("schema is invalid: data/required must be array"),
    )
    expect(await mistakes({ $schema, required: ["total"] }, {})).toBe("$ must have required property 'total'")
  },
)

test("a schema marked $async is enforced like any other", async () => {
  expect(await mistakes({ $async: true, type: "string" }, 1)).toBe("$ must be string")
})
