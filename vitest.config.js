import { defineConfig } from "vitest/config"

/** Suites that need a download or a server are named `*.<suite>.test.ts`, and each has a command of its own. */
const suite = (name) => ({
  test: { name, include: [`{packages,tests}/**/*.${name}.test.ts`], testTimeout: 900_000, hookTimeout: 900_000 },
})

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "quick",
          include: ["{packages,tests}/**/*.test.ts"],
          exclude: ["**/node_modules/**", "**/*.*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      suite("models"),
      suite("sandbox"),
      suite("llama"),
      suite("install"),
    ],
  },
})
