/** Parsed JSON, which a test may read as whatever shape it expects. */
export type Json = ReturnType<typeof JSON.parse>
