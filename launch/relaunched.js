// The launcher cannot pass on a SIGKILL, so the command watches for the end of its channel instead.
const die = () => process.kill(process.pid, "SIGKILL")
if (!process.connected) die()
process.on("disconnect", die).channel.unref()

await import("../bin/village.js")
