import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { pipeline } from "node:stream/promises";
import express, { type Response, type Router } from "express";
import { removeAbandoned, withScratchFolder } from "../../../base/temporary-files.js";
import { FORMATS } from "../../../report/format.js";
import { listSetups } from "../../../store/calls/setups.js";
import { listCoders } from "../../../store/coding/coders.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { choiceIn, field } from "../forms.js";
import { show, studyOf } from "../pages.js";
import { chooseSample, SIMULATED_MODELS } from "../samples.js";
import type { Download } from "./files.js";

/** The report's Content-Security-Policy: it has inline styles, and needs no script or other file. */
const REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'";

export function resultRoutes({ store }: WebContext, { slow }: TaskRunners): Router {
  async function showResults(response: Response, view: string, title: string) {
    const chosen = await chooseSample(store.reader, response);
    const setups = await listSetups(store.reader, studyOf(response).id);
    const simulated = setups.some(
      ({ version, origin }) => chosen.sample.versions.includes(version) && origin !== "real",
    );
    const coders = await listCoders(store.reader, { study: studyOf(response).id, version: chosen.sample.versions });
    const rehearsed = chosen.sample.origin === "real" && (simulated || coders.some(({ origin }) => origin !== "real"));
    show(response, view, title, {
      ...chosen,
      rehearsed,
      banner: chosen.banner ?? (simulated ? SIMULATED_MODELS : null),
    });
  }

  removeAbandoned(tmpdir());
  const routes = express.Router();
  routes.get("/report", (_request, response) => showResults(response, "report", "Report"));
  routes.get("/report/page", async (_request, response) => {
    const { sample } = await chooseSample(store.reader, response);
    sendReport(response, await slow.run("report", sample, { origin: sample.origin }));
  });

  routes.get("/downloads", (_request, response) => showResults(response, "downloads", "Downloads"));
  for (const task of ["payments", "backup"] as const)
    routes.get(`/downloads/${task}`, (_request, response) =>
      send(response, (folder) => slow.run(task, studyOf(response), { folder })),
    );
  routes.get("/downloads/package", async ({ query }, response) => {
    const { sample } = await chooseSample(store.reader, response);
    const options = {
      origin: sample.origin,
      realOnly: field(query, "only") === "real",
      freeText: field(query, "freeText") === "yes",
    };
    await send(response, (folder) => slow.run("package", sample, { folder, ...options }));
  });
  routes.get("/downloads/:format", async ({ params, query }, response, next) => {
    const format = choiceIn(params, "format", [...FORMATS, "all"]);
    if (!format) return next();
    const { sample } = await chooseSample(store.reader, response);
    const whose = { origin: sample.origin, realOnly: field(query, "only") === "real" };
    await send(response, (folder) => slow.run("export", sample, { folder, format, ...whose }));
  });
  return routes;
}

export function sendReport(response: Response, page: string): void {
  response.set("Content-Security-Policy", REPORT_POLICY).type("html").send(page);
}

/** Sends a temporary file and deletes it, so that no copy remains if a participant later withdraws. */
export function send(response: Response, write: (folder: string) => Promise<Download>): Promise<void> {
  return withScratchFolder(tmpdir(), "twinpanel-download", async (folder) => {
    const { path, name } = await write(folder);
    response.attachment(name).set("Content-Length", String((await stat(path)).size));
    await pipeline(createReadStream(path), response);
  });
}
