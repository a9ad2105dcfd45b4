// A draft is tried on the served study's own pages, which take whatever study `studyOf` gives them.
import express, { type RequestHandler, type Router } from "express";
import type { Drafts } from "../../../editor/drafts.js";
import type { WebContext } from "../../context.js";
import { sentWhole } from "../background/study-reference.js";
import type { TaskRunners } from "../background/task-runner.js";
import { show, studyOf, type Trial } from "../pages.js";
import { previewRoutes } from "../people/preview.js";
import { sendReport } from "../results/downloads.js";
import { planRoutes } from "../results/plan.js";
import type { DraftPreviews } from "./draft-previews.js";
import { draftOf, errorsOf, homeOf } from "./open-draft.js";

const TABS = ["preview", "prompts", "plan", "report"];
const SIMULATED = "Simulated data: a program made up these participants, this model and all their answers.";

/** What the dashboard lends to the trying of drafts. */
export interface TrialMeans extends TaskRunners {
  previews: DraftPreviews;
}

export function trialRoutes(context: WebContext, drafts: Drafts, { previews, ...runners }: TrialMeans): Router {
  const asStudy =
    (current: string): RequestHandler =>
    async ({ method }, response, next) => {
      const draft = draftOf(response);
      const checked = await drafts.check(draft);
      const { study } = checked;
      const { title, errors } = study ? { title: study.definition.title, errors: [] } : errorsOf(draft, checked);
      Object.assign(response.locals, { study, trial: { editor: homeOf(response), current, title } satisfies Trial });
      if (study) return next();
      show(response.status(method === "GET" ? 200 : 422), "editor/untriable", "The draft has errors", { errors });
    };

  // The same draft gives the same report, so the last one is kept for a reload and for "Open on its own".
  let last: { revision: string; page: Promise<string> } | undefined;

  const routes = express.Router();
  for (const tab of TABS) routes.use(`/${tab}`, asStudy(tab));
  routes.use(
    previewRoutes((study) => previews.siteOf(study), {
      "/preview": { title: "Preview", parts: ["take"] },
      "/prompts": { title: "Prompts", parts: ["prompts"] },
    }),
    planRoutes(context, runners),
  );
  routes.get("/report", (_request, response) =>
    show(response, "editor/simulated-report", "Simulated report", { banner: SIMULATED }),
  );
  routes.get("/report/page", async (_request, response) => {
    const study = studyOf(response);
    if (last?.revision !== study.revision)
      last = { revision: study.revision, page: runners.slow.run("simulatedReport", sentWhole(study), {}) };
    const page = await last.page.catch((error) => {
      last = undefined;
      throw error;
    });
    sendReport(response, page);
  });
  return routes;
}
