// Test runners write caches into the project, and some stop if they cannot. In a read-only folder those go elsewhere.
import { mkdirSync } from "node:fs"
import path from "node:path"
import * as Result from "effect/Result"
import { entryAt } from "../fence/disk.ts"
import type { Layout } from "./layout.ts"

/** Lines for a shell whose temporary files are in $TMPDIR. */
export const CACHES_IN_TMP = [
  'export PYTEST_ADDOPTS="-o cache_dir=$TMPDIR/.cache/pytest $PYTEST_ADDOPTS"',
  'export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$TMPDIR/.cache/cargo}"',
]

/** Vite, and so Vitest, compiles its settings into a folder that no variable moves. That gets a scratch folder over it. */
export function withViteScratch(layout: Layout, workDir: string): Layout {
  const packages = path.join(workDir, "node_modules")
  const usesVite = entryAt(packages)?.isDirectory() && ["vite", "vitest"].some((name) => entryAt(`${packages}/${name}`))
  if (!usesVite) return layout
  const folder = path.join(packages, ".vite-temp")
  Result.try(() => mkdirSync(folder))
  return entryAt(folder)?.isDirectory() ? { ...layout, places: [...layout.places, [folder, "scratch"]] } : layout
}
