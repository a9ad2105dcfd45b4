import express, { type Response, type Router } from "express";
import { versionOf } from "../../../base/digest.js";
import { UserError } from "../../../base/user-error.js";
import { priceOf } from "../../../models/providers/model-spec.js";
import { readCommitments } from "../../../models/spending/budget.js";
import { dollars } from "../../../models/spending/cost.js";
import type { Db } from "../../../store/tables.js";
import { codebooksOf } from "../../../study/codebook.js";
import { defaultPrompt, promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import type { Lanes } from "../background/lane.js";
import { field, fields, typedNumber } from "../forms.js";
import { homeOf, show, studyOf } from "../pages.js";
import { type JobPage, jobAt } from "./job-pages.js";
import type { Jobs } from "./jobs.js";
import { chosenModels, modelsOffered, nameOf, typedRows } from "./model-choice.js";
import { type Order, orderOf } from "./orders.js";

/** The form that starts a command. It starts only what it has just estimated, and anything else is estimated first. */
export function newJobRoutes(context: WebContext, { quick, slow }: Lanes, jobs: Jobs, page: JobPage): Router {
  const { command, path, start: title } = page;

  async function choicesFor(study: Study) {
    const { writers = [], usualWriters = [] } = command === "judge" ? await quick.run("judges", study, {}) : {};
    return { ...(await modelsOffered(context.environment)), writers, usualWriters };
  }

  function showForm(response: Response, form: object, shown: object) {
    const study = studyOf(response);
    const { models } = study.definition;
    show(response, "new-job", title, {
      ...{ command, path, nameOf, estimate: null, error: null },
      ...{ roles: promptRoles(models), variants: promptVariants(models), usual: defaultPrompt(models) },
      codebooks: codebooksOf(study),
      blank: Object.keys(form).length === 0,
      values: (name: string) => fields(form, name),
      rows: typedRows(form),
      ...shown,
    });
  }

  const routes = express.Router();
  routes.get(`${path}/new`, async ({ query }, response) => {
    const form = query.again ? JSON.parse((await jobAt(context, response, query.again)).form) : {};
    showForm(response, form, await choicesFor(studyOf(response)));
  });

  routes.post(`${path}/new`, async ({ body }, response) => {
    const study = studyOf(response);
    const choices = await choicesFor(study);
    const { _csrf, budget, confirmed, ...form } = body;
    try {
      const order = orderOf(command, study, chosenModels(form, choices), form, choices.writers);
      const terms = await termsOf(context.store.reader, study, order);
      if (confirmed !== terms.checked) {
        const estimate = { ...(await slow.run("estimate", study, order)), ...terms };
        return showForm(response, form, { ...choices, estimate, budget: field(body, "budget") });
      }
      const limit = terms.paid ? budgetOf(body, terms.spent) : undefined;
      response.redirect(
        303,
        `${homeOf(response)}${path}/${await jobs.start(study, order, JSON.stringify(form), limit)}`,
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      showForm(response.status(422), form, { ...choices, error: error.message });
    }
  });
  return routes;
}

async function termsOf(db: Db, study: Study, order: Order) {
  const prices = order.models.map(priceOf);
  const paid = prices.some((price) => price && price.input + price.output > 0);
  // A lab's own server needs no price, unless a budget has to be kept beside it.
  const unpriced = order.models.find((model) => !priceOf(model) && (paid || model.provider !== "compatible"));
  if (unpriced)
    throw new UserError(
      `The budget depends on the price of ${nameOf(unpriced)}. Give it one in the models file, if only 0.`,
    );
  const { spent, inBatches } = await readCommitments(db, study.id);
  return {
    checked: versionOf([study.revision, order]),
    unpriced: prices.includes(null),
    paid,
    spent: spent + inBatches,
  };
}

function budgetOf(form: unknown, spent: number): number {
  const usd = typedNumber(field(form, "budget"), "The budget", { min: 0.01, max: 1e6 });
  if (usd === undefined) throw new UserError("Give a budget, the most that the study may spend in all.");
  if (usd <= spent)
    throw new UserError(`The budget is the study's total, so it must be more than the ${dollars(spent)} used so far.`);
  return usd;
}
