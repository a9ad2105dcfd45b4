import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { findPersonaFile, listPersonaFiles, removePersonaFile } from "../../../store/dashboard/persona-files.js";
import { populationOf } from "../../../study/population.js";
import { MAX_PERSONAS, MAX_ROWS, MAX_TEXT_MEGABYTES, MAX_WORKBOOK_MEGABYTES } from "../../../tables/limits.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { choiceIn, field, typedNumber } from "../forms.js";
import { act, homeOf, show, studyOf } from "../pages.js";
import { FIELD_LABELS, withRemedies } from "../remedies.js";
import { uploadedFile } from "../uploads.js";
import type { PersonaOrder } from "./persona-tasks.js";

const SOURCES = ["margins", "records", "file"] as const;
const LIMITS = {
  personas: MAX_PERSONAS,
  records: MAX_ROWS,
  text: MAX_TEXT_MEGABYTES,
  workbook: MAX_WORKBOOK_MEGABYTES,
};

function orderOf(form: unknown, name: string | undefined): PersonaOrder {
  const from = choiceIn(form, "from", SOURCES) ?? "margins";
  if (from !== "margins" && name === undefined) throw new UserError("Choose a file.");
  if (from === "file") return { from, name: name ?? "" };
  const size = typedNumber(field(form, "size"), "The number of personas", { min: 1, max: MAX_PERSONAS, whole: true });
  if (size === undefined) throw new UserError("Give the number of personas.");
  const seed = typedNumber(field(form, "seed"), "The seed", { whole: true });
  if (from === "margins") return { from, size, seed };
  const columns = field(form, "columns")
    .split(",")
    .flatMap((column) => column.trim() || []);
  const weight = field(form, "weight").trim() || undefined;
  return { from, size, seed, name: name ?? "", weight, columns: columns.length > 0 ? columns : undefined };
}

/** Making, uploading and looking at personas. They are kept in the database, so that a run can go on after a restart. */
export function personaRoutes({ store, now }: WebContext, { quick, slow }: TaskRunners): Router {
  async function showForms(response: Response, form: unknown, error: string | null) {
    const study = studyOf(response);
    const from = choiceIn(form, "from", SOURCES) ?? "margins";
    show(response, "personas", "Personas", {
      ...{ limits: LIMITS, labels: FIELD_LABELS, population: populationOf(study) },
      files: await listPersonaFiles(store.reader, study.id),
      errorIn: (source: string) => (source === from ? error : null),
      typed: (source: string, name: string) => (source === from ? field(form, name) : ""),
    });
  }
  const fileAt = (response: Response, digest: string) =>
    /^\w+$/.test(digest) ? findPersonaFile(store.reader, studyOf(response).id, digest) : undefined;

  const routes = express.Router();
  routes.get("/personas", (_request, response) => showForms(response, {}, null));

  routes.post("/personas", async ({ body }, response) => {
    try {
      const file = uploadedFile(body, "file");
      const order = { ...orderOf(body, file?.name), time: now().toISOString() };
      const digest = await slow.run("savePersonas", studyOf(response), order, file?.bytes);
      response.redirect(303, `${homeOf(response)}/personas/${digest}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await showForms(response.status(422), body, withRemedies(error.message));
    }
  });

  routes.get("/personas/:digest", async ({ params }, response, next) => {
    const file = await fileAt(response, params.digest);
    if (!file) return next();
    const read = await quick.run("personas", studyOf(response), { digest: file.digest }).catch((error) => {
      if (error instanceof UserError) return { error: withRemedies(error.message) };
      throw error;
    });
    show(response, "persona-file", "Personas", { file, error: null, withRemedies, ...read });
  });

  routes.get("/personas/:digest/download", async ({ params }, response, next) => {
    const file = await fileAt(response, params.digest);
    if (!file) return next();
    response.attachment(file.name).type("application/octet-stream").send(Buffer.from(file.bytes));
  });

  routes.post("/personas/:digest/remove", ({ params }, response) =>
    act(response, "/personas", async () => {
      const file = await fileAt(response, params.digest);
      if (file) await store.write((db) => removePersonaFile(db, file.study, file.digest));
      return "The personas were removed from this list. Answers that models gave as them are kept.";
    }),
  );
  return routes;
}
