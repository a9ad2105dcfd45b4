import express, { type Request, type Router } from "express";
import type { StudyDocument } from "../../../editor/document.js";
import { type Draft, Drafts } from "../../../editor/drafts.js";
import { applyAction, applyFields, applyPastes } from "../../../editor/edits.js";
import { everyField, type FormField, formAt, pathName, pathOf } from "../../../editor/form.js";
import type { WebContext } from "../../context.js";
import { field } from "../forms.js";
import { queryString, show } from "../pages.js";
import { uploadedFile } from "../uploads.js";
import { editorPage } from "./editor-page.js";
import { liveView, participantView } from "./live-view.js";
import { newStudyRoutes } from "./new-study.js";
import { cachedCheck, draftOf, homeOf, readable, sentBy } from "./open-draft.js";
import { publishRoutes } from "./publish.js";
import { type TrialMeans, trialRoutes } from "./trial.js";

const placeOf = ({ query }: Request) => field(query, "at") || "basics";

export function editorRoutes(context: WebContext, runners: TrialMeans): Router {
  const drafts = new Drafts(context.store, context.studies, context.workspace, context.now);
  const check = cachedCheck(drafts);

  const routes = express.Router();
  routes.use(newStudyRoutes(drafts, context.now));
  routes.param("draft", async (_request, response, next, id) => {
    response.locals.draft = await drafts.open(id);
    next(response.locals.draft ? undefined : "router");
  });

  routes.get("/:draft", async (request, response) => {
    const draft = draftOf(response);
    const checked = await check(draft);
    const document = readable(draft, checked);
    const at = placeOf(request);
    const page = editorPage(draft, document, at, checked);
    if (!page) return response.redirect(303, homeOf(response) + queryString({ at: nearest(document, at) }));
    const view = checked.study && liveView(checked.study, document, at, field(request.query, "condition"));
    const link = (values: object) => homeOf(response) + queryString({ at, condition: view?.condition, ...values });
    const isServed = context.studies.has(draft.id);
    show(response, "editor/editor", `Edit ${page.title}`, {
      ...page,
      view,
      link,
      editor: homeOf(response),
      isServed,
    });
  });

  routes.post("/:draft", async (request, response) => {
    const draft = draftOf(response);
    const sent = sentBy(request, draft);
    const action = sent("do") ?? "";
    const goTo = (at: string) =>
      response.redirect(303, homeOf(response) + queryString({ at, condition: sent("condition") }));
    if (action === "undo") return drafts.undo(draft).then(() => goTo(placeOf(request)));

    const document = readable(draft, await check(draft, false));
    const fields = formAt(document, placeOf(request)) ?? [];
    const typed = applyFields(document, fields, sent);
    const others = [
      ...(await attachPictures(drafts, draft, document, fields, request)),
      ...applyPastes(document, fields, sent),
    ];
    const done = applyAction(document, fields, action, sent);
    const changes = [...typed.map((label) => `edit “${label}”`), ...others, ...(done ? [done.change] : [])];
    const text = changes.length > 0 ? document.toString() : draft.text;
    if (text !== draft.text)
      await drafts.save(draft, text, `${changes.join(", ")} (${placeOf(request)})`, changes.length === typed.length);
    if (action === "publish") response.redirect(303, `${homeOf(response)}/publish`);
    else goTo(done?.at ?? placeOf(request));
  });

  routes.get("/:draft/view", async ({ query }, response, next) => {
    const { study } = await check(draftOf(response), false);
    const wanted = { condition: field(query, "condition"), page: field(query, "page"), item: field(query, "item") };
    const html = study && participantView(study, context.base, homeOf(response), wanted);
    return html ? response.type("html").send(html) : next();
  });

  routes.get("/:draft/pictures/:digest", async ({ params }, response, next) => {
    const { study } = await check(draftOf(response), false);
    const picture = [...(study?.pictures.values() ?? [])].find(({ digest }) => digest === params.digest);
    return picture ? response.type(picture.mediaType).send(picture.bytes) : next();
  });

  routes.use("/:draft", publishRoutes(context, drafts, check), trialRoutes(context, check, runners));
  return routes;
}

/** The nearest existing ancestor of `at`, which may have been removed by a delete or an undo. */
function nearest(document: StudyDocument, at: string) {
  const keys = at.split(".");
  const names = keys.map((_, dropped) => keys.slice(0, keys.length - dropped).join("."));
  return names.find((name) => pathOf(document, name) && formAt(document, name)) ?? "pages";
}

async function attachPictures(
  drafts: Drafts,
  draft: Draft,
  document: StudyDocument,
  fields: FormField[],
  { body }: Request,
) {
  const changes: string[] = [];
  for (const { path } of everyField(fields).filter(({ path }) => path.at(-1) === "image")) {
    const upload = uploadedFile(body, `${pathName(path)}|upload`);
    if (!upload) continue;
    document.set([...path, "file"], await drafts.addPicture(draft, upload.name, upload.bytes));
    changes.push("add a picture");
  }
  return changes;
}
