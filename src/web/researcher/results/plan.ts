import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import type { Assumptions } from "../../../sharing/plan/assumptions.js";
import { PLAN_FORMATS } from "../../../sharing/plan/formats.js";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import { sentWhole } from "../background/study-reference.js";
import type { TaskRunners } from "../background/task-runner.js";
import { choiceIn, field, fields, typedNumber } from "../forms.js";
import { type FormChoices, formView } from "../models/form-view.js";
import { runOf } from "../models/job-form.js";
import { chosenModels, modelsOffered, typedRows } from "../models/model-choice.js";
import { personasOffered } from "../models/persona-choice.js";
import { show, studyOf } from "../pages.js";
import { withRemedies } from "../remedies.js";
import { send } from "./downloads.js";

const INPUTS = [
  {
    name: "effect",
    label: "Effect on a rating",
    hint: "In standard deviations (d). Empty for 0.2, 0.5 and 0.8.",
  },
  { name: "share", label: "Share in one condition", hint: "For a choice, such as 0.5." },
  { name: "otherShare", label: "Share in the other", hint: "Such as 0.6." },
  { name: "power", label: "Power", hint: "The chance of detecting the effect. Empty for 0.8." },
  { name: "alpha", label: "Alpha", hint: "Two-sided. Empty for 0.05." },
  {
    name: "correlation",
    label: "Correlation within people",
    hint: "Where each person answers at several levels. Empty for 0.5.",
  },
  {
    name: "explained",
    label: "Variance explained by covariates",
    hint: "If the study has any, such as 0.3. Empty for 0, 0.25 and 0.5.",
  },
  {
    name: "amce",
    label: "Effect of a conjoint's attribute",
    hint: "On the chance of being chosen. Empty for 0.03, 0.05 and 0.1.",
  },
  { name: "target", label: "Target size", hint: "In all conditions together. Empty for the study file's." },
];

function assumptionsOf(form: object): Assumptions {
  const { share, otherShare, ...numbers } = Object.fromEntries(
    INPUTS.map(({ name, label }) => [name, typedNumber(field(form, name), label, { whole: name === "target" })]),
  );
  if (share !== undefined && otherShare !== undefined) return { ...numbers, shares: [share, otherShare] };
  if ((share ?? otherShare) !== undefined) throw new UserError("Give both shares, or neither.");
  return numbers;
}

function plannedRun(study: Study, form: object, choices: FormChoices) {
  const namesModels = typedRows(form).length + fields(form, "listed").length > 0;
  return runOf(study, form, choices, namesModels ? chosenModels(form, choices) : []);
}

export function planRoutes({ environment, store }: WebContext, { slow }: TaskRunners): Router {
  /** Writing a study plan calls no model, so providers without an API key are offered too. */
  async function choicesOf(response: Response, form: unknown): Promise<FormChoices> {
    const offered = await modelsOffered(environment);
    const providers = offered.providers.map((provider) => ({ ...provider, missingKey: undefined }));
    return {
      ...offered,
      providers,
      writers: [],
      usualWriters: [],
      personas: await personasOffered(store.reader, studyOf(response), form),
    };
  }

  function showForm(response: Response, form: object, choices: FormChoices, error: string | null) {
    const inputs = INPUTS.map((input) => ({ ...input, min: null, value: field(form, input.name) }));
    const view = formView("run", studyOf(response), form, choices);
    view.main.boxes = view.main.boxes.filter(({ name }) => name !== "confirmConsent");
    show(response, "plan", "Plan", { ...view, command: "run", error, power: { ticks: [], inputs, boxes: [] } });
  }

  const routes = express.Router();
  routes.get("/plan", async (_request, response) => showForm(response, {}, await choicesOf(response, {}), null));
  routes.post("/plan", async ({ body }, response) => {
    const [study, choices] = [studyOf(response), await choicesOf(response, body)];
    try {
      const format = choiceIn(body, "format", PLAN_FORMATS) ?? "docx";
      const options = { assumptions: assumptionsOf(body), run: plannedRun(study, body, choices) };
      await send(response, (folder) => slow.run("plan", sentWhole(study), { folder, format, ...options }));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      showForm(response.status(422), body, choices, withRemedies(error.message));
    }
  });
  return routes;
}
