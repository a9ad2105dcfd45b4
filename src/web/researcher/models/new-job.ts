import { readFile } from "node:fs/promises";
import express, { type Response, type Router } from "express";
import { versionOf } from "../../../base/digest.js";
import { UserError } from "../../../base/user-error.js";
import type { CallingSpec } from "../../../jobs/spec.js";
import { nameOf, priceOf } from "../../../models/providers/model-spec.js";
import { readCommitments } from "../../../models/spending/budget.js";
import { dollars } from "../../../models/spending/cost.js";
import { listJobs, type StoredJob } from "../../../store/dashboard/jobs.js";
import type { JobCommand } from "../../../store/dashboard/tables.js";
import type { Db } from "../../../store/tables.js";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import type { TaskRunner, TaskRunners } from "../background/task-runner.js";
import { field, typedNumber } from "../forms.js";
import { homeOf, show, studyOf } from "../pages.js";
import { withRemedies } from "../remedies.js";
import { estimateView, type FormChoices, formView } from "./form-view.js";
import { specOf } from "./job-form.js";
import { type JobPage, jobAt } from "./job-pages.js";
import type { Jobs } from "./jobs.js";
import { modelsOffered } from "./model-choice.js";
import { personasOffered } from "./persona-choice.js";

async function formChoices(context: WebContext, quick: TaskRunner, study: Study, command: JobCommand, form: unknown) {
  const { writers = [], usualWriters = [] } = command === "judge" ? await quick.run("judges", study, {}) : {};
  const personas = await personasOffered(context.store.reader, study, form);
  return { ...(await modelsOffered(context.environment)), writers, usualWriters, personas };
}

/** Whether a stopped job still has model calls to send. Another job may have sent them meanwhile. */
export async function canResume(
  context: WebContext,
  quick: TaskRunner,
  study: Study,
  job: Pick<StoredJob, "command" | "form">,
): Promise<boolean> {
  try {
    const form = JSON.parse(job.form);
    const choices = await formChoices(context, quick, study, job.command, form);
    return await quick.run("callsToSend", study, specOf(job.command, study, form, choices));
  } catch (error) {
    // Offer to resume anyway: the form then shows the problem, such as a model missing from the models file.
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** The form that starts a job. The first POST shows an estimate, and a second with the same settings starts the job. */
export function newJobRoutes(context: WebContext, { quick, slow }: TaskRunners, jobs: Jobs, page: JobPage): Router {
  const { command, path, start: title } = page;
  const choicesFor = (study: Study, form: unknown) => formChoices(context, quick, study, command, form);

  function showForm(response: Response, form: object, choices: FormChoices, shown: object = {}) {
    const view = formView(command, studyOf(response), form, choices);
    show(response, "new-job", title, { command, path, estimate: null, error: null, budget: "", ...view, ...shown });
  }

  const routes = express.Router();
  routes.get(`${path}/new`, async ({ query }, response) => {
    const job = query.again ? await jobAt(context, response, query.again) : null;
    const budget = job?.budget_usd?.toFixed(2) ?? "";
    const form = job ? JSON.parse(job.form) : {};
    showForm(response, form, await choicesFor(studyOf(response), job ? form : query), { budget });
  });

  routes.post(`${path}/new`, async ({ body }, response) => {
    const study = studyOf(response);
    const choices = await choicesFor(study, body);
    const { _csrf, budget: _budget, confirmed, ...form } = body;
    const budget = field(body, "budget");
    try {
      const spec = specOf(command, study, form, choices);
      const terms = await termsOf(context.store.reader, study, spec);
      const [checked, after] = field(body, "confirmed").split(".");
      if (checked !== terms.checked) {
        const [latest] = await listJobs(context.store.reader, study.id, command);
        const view = estimateView(command, await slow.run("estimate", study, spec), terms.spent, budget);
        const estimate = { ...view, ...terms, confirmed: `${terms.checked}.${latest?.number ?? 0}` };
        return showForm(response, form, choices, { estimate, budget });
      }
      const budgetUsd = terms.paid ? budgetOf(body, terms.spent) : undefined;
      const number = await jobs.start(study, { ...spec, budgetUsd }, JSON.stringify(form), Number(after));
      response.redirect(303, `${homeOf(response)}${path}/${number}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      showForm(response.status(422), form, choices, { error: withRemedies(error.message), budget });
    }
  });
  return routes;
}

async function termsOf(db: Db, study: Study, spec: CallingSpec) {
  const prices = spec.models.map(priceOf);
  const paid = prices.some((price) => price && price.input + price.output > 0);
  // A self-hosted server needs no price, unless the job also has paid models and so a budget.
  const unpriced = spec.models.find((model) => !priceOf(model) && (paid || model.provider !== "compatible"));
  if (unpriced)
    throw new UserError(
      `The budget depends on the price of ${nameOf(unpriced)}. Give it one in the models file, if only 0.`,
    );
  const personas =
    spec.command === "run" && typeof spec.personas === "string" ? await readFile(spec.personas, "base64") : null;
  const { spent, inBatches } = await readCommitments(db, study.id);
  return {
    checked: versionOf([study.revision, spec, personas]),
    unpriced: prices.includes(null),
    paid,
    spent: spent + inBatches,
  };
}

function budgetOf(form: unknown, spent: number) {
  const usd = typedNumber(field(form, "budget"), "The budget", { min: 0.01, max: 1e6 });
  if (usd === undefined) throw new UserError("Give a budget, the most that the study may spend in all.");
  if (usd <= spent)
    throw new UserError(`The budget is the study's total, so it must be more than the ${dollars(spent)} used so far.`);
  return usd;
}
