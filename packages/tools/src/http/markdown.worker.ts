// A large page takes seconds to convert, and must stall nobody.
import { htmlToMarkdown } from "@mdream/js"
import { serveJobs } from "@village/core/threads/worker-thread"

// The bytes of an inline picture would fill the result, and mean nothing to a model.
serveJobs((html: string) => htmlToMarkdown(html).replaceAll(/\]\(data:[^\s)]*/g, "](data:…"))
