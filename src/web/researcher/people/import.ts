import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { OVERLAPS } from "../../../humans/import/overlap.js";
import { describeStoredImport, describeUndo, undoImport } from "../../../humans/import/undo.js";
import { mapBeside } from "../../../qualtrics/create.js";
import { codedIn, listImports } from "../../../store/participants/import-history.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { choiceIn, field } from "../forms.js";
import { act, show, studyOf } from "../pages.js";
import { withRemedies } from "../remedies.js";
import { uploadedFile } from "../uploads.js";

const TWINS = new Map([
  ["yes", true],
  ["no", false],
]);

/** The import pages. The file is uploaded again at each step, since it may hold names that the server must not keep. */
export function importRoutes({ store }: WebContext, { slow }: TaskRunners): Router {
  const routes = express.Router();
  const importsOf = async (response: Response) =>
    (await listImports(store.reader, studyOf(response).id)).map((stored) => ({
      ...stored,
      description: describeStoredImport(stored),
    }));
  const showForm = async (response: Response, values: object) =>
    show(response, "import", "Import", { ...values, imports: await importsOf(response) });

  routes.get("/import", async (_request, response) =>
    showForm(response, { step: null, simulated: false, encoding: "", map: await mapBeside(studyOf(response)) }),
  );

  routes.post("/import", async ({ body }, response) => {
    const form = {
      map: field(body, "earlierMap") || field(body, "map"),
      simulated: field(body, "simulated") === "yes",
      encoding: field(body, "encoding").trim() || undefined,
      overlap: choiceIn(body, "overlap", OVERLAPS),
      model: field(body, "model").trim() || undefined,
      twins: TWINS.get(field(body, "twins")),
      shown: field(body, "shown"),
    };
    const file = uploadedFile(body, "file");
    const confirmed = field(body, "confirmed");
    const outcome = file
      ? await slow.run("upload", studyOf(response), { ...form, fileName: file.name, confirmed }, file.bytes)
      : { step: "refused", reason: "Choose a file." };
    const reason = "reason" in outcome ? withRemedies(outcome.reason) : undefined;
    await showForm(response.status(outcome.step === "refused" ? 422 : 200), { ...form, ...outcome, reason });
  });

  routes.get("/import/undo", async ({ query }, response, next) => {
    const stored = (await importsOf(response)).find(({ number }) => String(number) === field(query, "number"));
    if (!stored || stored.undoneAt) return next();
    const coded = (await codedIn(store.reader, studyOf(response).id, stored.number)).length;
    show(response, "undo-import", "Undo an import", { ...stored, coded });
  });

  routes.post("/import/undo", ({ query, body }, response) =>
    act(response, "/import", async () => {
      const number = Number(field(query, "number"));
      const withCodes = field(body, "withCodes") === "yes";
      const result = await undoImport(store, studyOf(response).id, number, { withCodes });
      if (result.outcome === "held") throw new UserError(describeUndo(number, result));
      return describeUndo(number, result);
    }),
  );
  return routes;
}
