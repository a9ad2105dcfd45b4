import express, { type RequestHandler, type Router } from "express";
import { lastStep } from "../../store/dashboard/drafts.js";
import { coderRoutes } from "../coder/coder-routes.js";
import { codingRoutes } from "../coder/researcher-routes.js";
import type { WebContext } from "../context.js";
import { pollPublications } from "../live-studies.js";
import { cookieSecret, endOutdatedSessions } from "./access/sessions.js";
import { signInGate } from "./access/sign-in.js";
import { startProgram } from "./background/programs.js";
import { ProcessRunner, type TaskRunner } from "./background/task-runner.js";
import { deletionRoutes } from "./editor/delete.js";
import { DraftPreviews } from "./editor/draft-previews.js";
import { editorRoutes } from "./editor/routes.js";
import { Jobs } from "./models/jobs.js";
import { modelRoutes } from "./models/routes.js";
import { CODING_PATH, EDITOR_PATH } from "./navigation.js";
import { errorPage, notFound, studyOf } from "./pages.js";
import { importRoutes } from "./people/import.js";
import { overviewRoutes, studiesPage } from "./people/overview.js";
import { rosterRoutes } from "./people/participants.js";
import { previewRoutes } from "./people/preview.js";
import { recruitingRoutes } from "./people/recruiting.js";
import { resultRoutes } from "./results/downloads.js";
import { explanationRoutes } from "./results/explanations.js";
import { planRoutes } from "./results/plan.js";
import { tryWriting } from "./storage-notice.js";

export interface Dashboard {
  routes: Router;
  /** Stops the dashboard's child processes, and waits for them to save their work. */
  close(): Promise<void>;
}

/** Opens the dashboard in the calling thread. The server uses `openDashboardThread` instead. */
export async function openDashboard(
  context: WebContext,
  {
    newRunner = (): TaskRunner => new ProcessRunner(context),
    startJob = () => startProgram(context, "job-process"),
  } = {},
): Promise<Dashboard> {
  const runners = { quick: newRunner(), slow: newRunner() };
  const jobs = new Jobs(context, startJob);
  const previews = new DraftPreviews(context);
  const routes = express.Router();
  routes.use((_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  const secret = await cookieSecret(context.store);
  await endOutdatedSessions(context, secret);
  routes.use(signInGate(context, secret, previews.routes));

  // Complete any interrupted import or undo first, so that no page shows half of its rows.
  routes.use(async ({ method }, _response, next) => {
    if (method === "GET") await context.store.settle();
    next();
  });
  routes.use(tryWriting(context));
  routes.get("/", studiesPage(context));
  routes.use(EDITOR_PATH, deletionRoutes(context), editorRoutes(context, { ...runners, previews }));
  routes.use(["/studies/:study", `${CODING_PATH}/:study`], (request, response, next) => {
    response.locals.study = context.studies.get(String(request.params.study));
    return response.locals.study ? next() : notFound(request, response, next);
  });
  routes.use(["/studies/:study/preview", "/studies/:study/plan"], async (_request, response, next) => {
    response.locals.hasDraft = (await lastStep(context.store.reader, studyOf(response).id)) !== undefined;
    next();
  });
  routes.use(
    "/studies/:study",
    overviewRoutes(context, runners),
    previewRoutes(async () => context, { "/preview": { title: "Preview", parts: ["take", "prompts"] } }),
    planRoutes(context, runners),
    recruitingRoutes(context),
    rosterRoutes(context, runners),
    importRoutes(context, runners),
    modelRoutes(context, runners, jobs),
    explanationRoutes(context, runners),
    resultRoutes(context, runners),
  );
  routes.use(CODING_PATH, codingRoutes(context));
  routes.use(notFound, errorPage(context));

  // Polled in the dashboard's thread, since loading a published study would delay participants.
  const poller = await pollPublications(context);
  // Poll before each request too: the researcher may have just published a study through another server.
  const upToDate: RequestHandler = (_request, _response, next) => poller.catchUp().then(() => next());
  return {
    routes: express.Router().use(coderRoutes(context)).use("/admin", upToDate, routes),
    async close() {
      poller.stop();
      await Promise.all([jobs.close(), runners.quick.close(), runners.slow.close(), previews.close()]);
    },
  };
}
