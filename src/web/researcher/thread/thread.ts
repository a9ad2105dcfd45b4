// The entry point of the dashboard's worker thread, which has separate connections to the database.
import { createServer } from "node:http";
import { parentPort, workerData } from "node:worker_threads";
import { openStore } from "../../../store/store.js";
import { fileOf, withFile } from "../../../study/load.js";
import type { Study } from "../../../study/study.js";
import { createApp } from "../../app.js";
import type { WebContext } from "../../context.js";
import { openDashboard } from "../dashboard.js";
import type { FromThread, ThreadData, ToThread } from "./messages.js";
import { socketOn } from "./port-socket.js";

const send = (message: FromThread) => parentPort?.postMessage(message);

/** A map of studies that also tells each change to the participants' thread. */
class ServedStudies extends Map<string, Study> {
  constructor(served: ThreadData["studies"]) {
    super();
    for (const { study, file } of served) super.set(study.id, withFile(study, file));
  }

  override set(id: string, study: Study): this {
    send({ kind: "serve", study, file: fileOf(study) });
    return super.set(id, study);
  }

  override delete(id: string): boolean {
    send({ kind: "drop", id });
    return super.delete(id);
  }
}

const { database, studies, settings }: ThreadData = workerData;
const context: WebContext = {
  ...settings,
  store: await openStore(database, { mustExist: true }),
  studies: new ServedStudies(studies),
  now: () => new Date(),
  random: Math.random,
  log: (line) => send({ kind: "log", line }),
};
const dashboard = await openDashboard(context);
const app = createApp(context, dashboard.routes);
const server = createServer(app);

parentPort?.on("message", async (message: ToThread) => {
  if (message.kind === "request") {
    app.locals.failedSaves = message.failedSaves;
    server.emit("connection", Object.assign(socketOn(message.port), { remoteAddress: message.address }));
    return;
  }
  await dashboard.close();
  await context.store.close();
  process.exit();
});
send({ kind: "ready" });
