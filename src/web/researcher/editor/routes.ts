import express, { type Request, type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { type Draft, Drafts } from "../../../editor/drafts.js";
import { SHEET_UPLOAD } from "../../../editor/screens/translation.js";
import type { Submission } from "../../../editor/submit.js";
import { WorkingCopies } from "../../../editor/working-copy.js";
import { parseSheet } from "../../../study/languages/sheet-file.js";
import type { WebContext } from "../../context.js";
import { field } from "../forms.js";
import { show } from "../pages.js";
import { uploadedFile } from "../uploads.js";
import { type AfterChange, editorPage } from "./editor-page.js";
import { participantView } from "./live-view.js";
import { newStudyRoutes } from "./new-study.js";
import { draftOf, homeOf, requireFresh } from "./open-draft.js";
import { publishRoutes } from "./publish.js";
import { type TrialMeans, trialRoutes } from "./trial.js";

/** What a request carries besides the screen's own fields. */
const ENVELOPE = new Set(["_csrf", "shown", "request", "confirmed"]);

export function editorRoutes(context: WebContext, runners: TrialMeans): Router {
  const drafts = new Drafts(context.store, context.studies, context.workspace, context.now);
  const copies = new WorkingCopies(drafts, context.store.reader);

  const routes = express.Router();
  routes.use(newStudyRoutes(drafts, context.now));
  routes.param("draft", async (_request, response, next, id) => {
    response.locals.draft = await drafts.open(id);
    next(response.locals.draft ? undefined : "router");
  });

  async function showEditor({ query }: Request, response: Response, draft: Draft, after: AfterChange = {}) {
    const look = { slot: field(query, "slot"), row: Number(field(query, "row")) || 0 };
    const page = await editorPage(draft, copies.open(draft), homeOf(response), {
      at: field(query, "at"),
      look,
      ...after,
    });
    show(response, "editor/editor", `Edit: ${page.screen.title}`, {
      ...page,
      isServed: context.studies.has(draft.id),
      canRedo: copies.canRedo(draft),
    });
  }

  routes.get("/:draft", async (request, response) => {
    copies.open(draftOf(response), { afresh: true });
    await showEditor(request, response, draftOf(response));
  });

  routes.post("/:draft", async (request, response) => {
    const [draft, { body }] = [draftOf(response), request];
    const token = field(body, "request");
    if (token && token === draft.extras.request) return showEditor(request, response, draft);
    requireFresh(request, draft);
    let after: AfterChange = {};
    try {
      const options = { confirmed: field(body, "confirmed") === "yes", request: token };
      const action = field(body, "do");
      if (action === "undo" || action === "redo") after = await copies[action](draft);
      else
        after = await copies.change(
          draft,
          field(request.query, "at") || "basics",
          await submissionIn(body, drafts, draft),
          options,
        );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      after = {
        refusal: error.message,
        refused: field(body, "do") || Object.keys(body).find((name) => !ENVELOPE.has(name)),
      };
      response.status(422);
    }
    // Until the researcher agrees, nothing is saved and the screen stays where it was.
    if (after.losses?.length) after = { losses: after.losses };
    await showEditor(request, response, (await drafts.open(draft.id)) ?? draft, after);
  });

  routes.get("/:draft/view", async ({ query }, response, next) => {
    const { study } = await copies.open(draftOf(response)).review;
    const wanted = { condition: field(query, "condition"), page: field(query, "page"), item: field(query, "item") };
    const html = study && participantView(study, context.base, homeOf(response), wanted);
    return html ? response.type("html").send(html) : next();
  });

  routes.get("/:draft/pictures/:digest", async ({ params }, response, next) => {
    const { study } = await copies.open(draftOf(response)).review;
    const picture = [...(study?.pictures.values() ?? [])].find(({ digest }) => digest === params.digest);
    return picture ? response.type(picture.mediaType).send(picture.bytes) : next();
  });

  routes.get("/:draft/translations/:language.csv", async ({ params: { language } }, response, next) => {
    const { study, sheets } = await copies.open(draftOf(response), { afresh: true }).review;
    if (!study || !sheets.languages.includes(language)) return next();
    response.attachment(`${language}.csv`).send(sheets.text(study, language));
  });

  routes.use("/:draft", publishRoutes(context, drafts), trialRoutes(context, drafts, runners));
  return routes;
}

/** With `do`, the other fields are what that button reads. Without it, they are the fields that changed. */
async function submissionIn(body: Record<string, unknown>, drafts: Drafts, draft: Draft): Promise<Submission> {
  const sent = (name: string) => field(body, name).replace(/\r\n?/g, "\n").normalize("NFC");
  if (sent("do")) return { changed: [], button: sent("do"), sent };
  const submission: Required<Omit<Submission, "button">> = { changed: [], pictures: [], sheets: [], sent };
  for (const name of Object.keys(body).filter((one) => !ENVELOPE.has(one))) {
    const upload = uploadedFile(body, name);
    if (upload && name === SHEET_UPLOAD) submission.sheets.push([name, (await parseSheet(upload)).entries]);
    else if (upload) submission.pictures.push([name, await drafts.addPicture(draft, upload.name, upload.bytes)]);
    else submission.changed.push([name, sent(name)]);
  }
  return submission;
}
