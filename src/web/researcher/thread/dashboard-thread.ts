import { once } from "node:events";
import { request as httpRequest } from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { MessageChannel, Worker } from "node:worker_threads";
import express, { type Request, type Response } from "express";
import { messageOf } from "../../../base/user-error.js";
import { CODER_PATH } from "../../../coding/links.js";
import { fileOf, withFile } from "../../../study/load.js";
import type { WebContext } from "../../context.js";
import { failedSavesOf } from "../../failed-saves.js";
import type { Dashboard } from "../dashboard.js";
import type { FromThread, ThreadData, ToThread } from "./messages.js";
import { socketOn } from "./port-socket.js";

const PROGRAM = new URL("../../../../dist/web/researcher/thread/thread.js", import.meta.url);
const RESTART_MS = 5000;
/** A small space for new objects is swept often, which frees an upload's chunks as they pass. V8's default is 48 MB. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 3 };
const STOPPED = "The dashboard stopped before it could answer. Try again. The server's output says why it stopped.";

/**
 * Runs the dashboard and the coders' pages in a worker thread, and forwards their requests unparsed, so that nothing a
 * researcher does slows the thread that answers participants.
 */
export async function openDashboardThread(context: WebContext): Promise<Dashboard> {
  let running: Promise<Worker> | undefined;
  let stopped = false;
  /** Returns the worker. If it dies, a timer restarts it, since it also polls for published studies. */
  const thread = () => {
    running ??= startThread(context, () => {
      running = undefined;
      setTimeout(() => stopped || thread().catch(() => {}), RESTART_MS).unref();
    });
    return running;
  };
  await thread().catch((error) => {
    stopped = true;
    throw error;
  });

  const routes = express.Router();
  routes.use(["/admin", CODER_PATH], async (request, response) => {
    try {
      await forward(await thread(), request, response);
    } catch {
      if (response.headersSent) response.destroy();
      else response.status(503).type("text").send(STOPPED);
    } finally {
      // Drain an upload that was refused unread, or the browser will not show the response.
      request.unpipe().resume();
    }
  });
  return {
    routes,
    async close() {
      stopped = true;
      const worker = await running?.catch(() => undefined);
      if (!worker) return;
      worker.postMessage({ kind: "close" } satisfies ToThread);
      await once(worker, "exit");
    },
  };
}

async function startThread(context: WebContext, onExit: () => void) {
  const { store, studies, now: _now, random: _random, log, ...settings } = context;
  const workerData: ThreadData = {
    database: store.location,
    studies: [...studies.values()].map((study) => ({ study, file: fileOf(study) })),
    settings: { ...settings, environment: { ...settings.environment } },
  };
  const worker = new Worker(PROGRAM, { workerData, execArgv: [], resourceLimits: RESOURCE_LIMITS });
  worker.on("exit", onExit).on("error", (error) => log(`The dashboard stopped: ${messageOf(error)}`));
  await new Promise<void>((ready, fail) => {
    worker.once("error", fail).on("message", (message: FromThread) => {
      if (message.kind === "ready") ready();
      else if (message.kind === "log") log(message.line);
      else if (message.kind === "drop") studies.delete(message.id);
      else studies.set(message.study.id, withFile(message.study, message.file));
    });
  });
  return worker;
}

async function forward(worker: Worker, request: Request, response: Response) {
  const { port1, port2: port } = new MessageChannel();
  const about = { address: request.socket.remoteAddress, failedSaves: failedSavesOf(request) };
  worker.postMessage({ kind: "request", port, ...about } satisfies ToThread, [port]);
  // Copying an upload's chunks would leave over 30 MB of garbage in this thread.
  const socket = socketOn(port1, { transfer: true });
  response.on("close", () => socket.destroy());
  const { method, originalUrl: path, headers } = request;
  const passed = httpRequest({ method, path, headers, createConnection: () => socket as Socket });
  // Safe to ignore: a request error also makes one of the awaits below throw.
  request.pipe(passed.on("error", () => {}));
  const [answer] = await once(passed, "response");
  // Drop the hop-by-hop headers, which describe the connection between the threads.
  const { connection: _connection, "keep-alive": _keepAlive, "transfer-encoding": _encoding, ...kept } = answer.headers;
  await pipeline(answer, response.writeHead(answer.statusCode, kept));
}
