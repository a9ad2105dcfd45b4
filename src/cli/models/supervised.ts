// The command line, as the dashboard starts it. A message from the server stands for Ctrl-C, which Windows cannot
// send to another process. So does the server's end, lest a run go on spending with nobody able to stop it.
function interrupt(): void {
  if (!process.emit("SIGINT")) process.exit(2);
}

if (!process.connected) interrupt();
process.on("message", interrupt).on("disconnect", interrupt);
process.channel?.unref();
// Once the server is gone nobody reads the output, but the replies in flight must still be stored.
process.stderr.on("error", () => {});

await import("../main.js");
