import express, { type Router } from "express";
import { QUESTIONS } from "../../../analysis/protocol/decision.js";
import { listJobs, requestStop } from "../../../store/dashboard/jobs.js";
import { phasesOf } from "../../../study/protocol-phases.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { field, fields } from "../forms.js";
import { act, homeOf, show, studyOf } from "../pages.js";
import { SIMULATED_MODELS } from "../samples.js";
import { JOB_PAGES, jobAt } from "./job-pages.js";
import { jobView } from "./job-view.js";
import type { Jobs } from "./jobs.js";
import { canResume, newJobRoutes } from "./new-job.js";
import { personaRoutes } from "./persona-routes.js";

export function modelRoutes(context: WebContext, runners: TaskRunners, jobs: Jobs): Router {
  const { store, now } = context;
  const routes = express.Router().use(personaRoutes(context, runners));

  for (const page of JOB_PAGES) {
    const { command, path, title, start, task } = page;
    routes.get(path, async (_request, response) => {
      const study = studyOf(response);
      // Read the jobs before the summary, so that a job shown as ended has all its results on the page.
      const listed = (await listJobs(store.reader, study.id, command)).map((job) => jobView(job, now()));
      const summary = await runners.quick.run(task, study, {});
      const banner = summary.banner ?? (listed.some(({ simulated }) => simulated) ? SIMULATED_MODELS : null);
      show(response, path.slice(1), title, {
        ...summary,
        path,
        start,
        jobs: listed,
        live: listed.some(({ alive }) => alive),
        banner,
        phases: phasesOf(study.definition),
      });
    });
    routes.use(newJobRoutes(context, runners, jobs, page));
    routes.get(`${path}/:job`, async ({ params }, response, next) => {
      const job = await jobAt(context, response, params.job);
      if (job.command !== command) return next();
      const unfinished = job.state === "stopped" || job.state === "crashed";
      const resumable = unfinished && (await canResume(context, runners.quick, studyOf(response), job));
      show(response, "job", `${title}: ${job.title}`, {
        job,
        unfinished,
        resumable,
        path,
        section: title,
        banner: job.simulated ? SIMULATED_MODELS : null,
      });
    });
    routes.post(`${path}/:job/stop`, async ({ params, body }, response) => {
      const { number } = await jobAt(context, response, params.job);
      await store.write((db) => requestStop(db, number, field(body, "now") === "yes" ? 2 : 1));
      response.redirect(303, `${homeOf(response)}${path}/${number}`);
    });
  }

  routes.post("/protocol/decisions/:question", async ({ params, body }, response, next) => {
    const question = QUESTIONS.find((known) => known === params.question);
    if (!question) return next();
    const { overrideDecision, restoreDecision } = await import("../../../protocol/override.js");
    await act(response, "/protocol", async () => {
      const [study, restoring] = [studyOf(response), field(body, "restore") === "yes"];
      if (restoring) await restoreDecision(store, study, question);
      else
        await overrideDecision(store, study, {
          question,
          choice: fields(body, "choice"),
          reason: field(body, "reason"),
        });
      const holds = restoring ? "The rule's choice holds again." : "Your choice holds.";
      return `${holds} Run the protocol again for the later phases to follow it.`;
    });
  });
  return routes;
}
