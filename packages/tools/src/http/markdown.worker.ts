// A large or deeply nested page takes seconds to convert, and must stall nobody.
import { serveJobs } from "@village/core/threads/worker-thread"
import { NodeHtmlMarkdown } from "node-html-markdown"

// The converter takes a doctype for text.
serveJobs((html: string) =>
  NodeHtmlMarkdown.translate(html.replace(/<!doctype[^>]*>/i, ""), { ignore: ["svg", "noscript", "template"] }),
)
