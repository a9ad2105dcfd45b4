import express, { type Request, type Response, type Router } from "express";
import { digest } from "../../../base/digest.js";
import { UserError } from "../../../base/user-error.js";
import { consequencesOf } from "../../../editor/consequences.js";
import { correctionChoices, withChosenCorrections } from "../../../editor/corrections.js";
import { StudyDocument } from "../../../editor/document.js";
import { CHANGED_ELSEWHERE, type Checked, type Draft, Drafts } from "../../../editor/drafts.js";
import { applyAction, applyFields, applyPastes, type Submitted } from "../../../editor/edits.js";
import { everyField, type FormField, formAt, pathName, pathOf } from "../../../editor/form.js";
import { requireExitUrls } from "../../../humans/panels.js";
import type { WebContext } from "../../context.js";
import { field, fields as fieldValues, refusal } from "../forms.js";
import { editorHome, studyHome } from "../navigation.js";
import { adminOf, queryString, redirectSaying, show } from "../pages.js";
import { uploadedFile } from "../uploads.js";
import { editorPage, errorLinks } from "./editor-page.js";
import { liveView, participantView } from "./live-view.js";
import { newStudyRoutes } from "./new-study.js";

const draftOf = (response: Response): Draft => response.locals.draft;
const homeOf = (response: Response) => editorHome(adminOf(response), draftOf(response).id);
const placeOf = ({ query }: Request) => field(query, "at") || "basics";

export function editorRoutes(context: WebContext): Router {
  const drafts = new Drafts(context.store, context.studies, context.workspace, context.now);
  // Caches the last validation, since an editor page, its preview and its pictures all validate the same draft.
  let last: { key: string; checked: Checked } | undefined;
  async function check(draft: Draft, afresh = true): Promise<Checked> {
    const key = digest(draft.file + draft.text);
    if (afresh || last?.key !== key) last = { key, checked: await drafts.check(draft) };
    return last.checked;
  }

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

  routes.get("/:draft/study.yaml", (_request, response) =>
    response.attachment("study.yaml").send(draftOf(response).text),
  );

  routes.get("/:draft/publish", async (_request, response) => {
    const draft = draftOf(response);
    const checked = await check(draft);
    const live = context.studies.get(draft.id);
    show(response, "editor/publish", "Publish", {
      draft,
      editor: homeOf(response),
      shown: digest(draft.text),
      errors: errorLinks(readable(draft, checked), checked.errors),
      corrections: checked.study && (await correctionChoices(context.store.reader, checked.study, live)),
      conflict: await drafts.conflicts(draft),
      consequences: checked.study && (await consequencesOf(context.store.reader, live, checked.study)),
    });
  });

  routes.post("/:draft/publish", async (request, response) => {
    let draft = draftOf(response);
    sentBy(request, draft);
    let { study } = await check(draft);
    const ticked = { join: fieldValues(request.body, "join"), takeBack: fieldValues(request.body, "takeBack") };
    if (study && ticked.join.length + ticked.takeBack.length > 0) {
      await drafts.save(
        draft,
        await withChosenCorrections(context.store.reader, draft.text, study, ticked),
        "change the corrections",
      );
      draft = (await drafts.open(draft.id)) ?? draft;
      ({ study } = await check(draft));
    }
    if (!study) return response.redirect(303, `${homeOf(response)}/publish`);
    requireExitUrls(study, context.environment);
    await drafts.publish(draft, study);
    await redirectSaying(
      response,
      studyHome(adminOf(response), draft.id),
      `Published. The study file is ${draft.file}.`,
    );
  });

  routes.post("/:draft/discard", async (request, response) => {
    sentBy(request, draftOf(response));
    await drafts.discard(draftOf(response));
    await redirectSaying(
      response,
      homeOf(response),
      "The draft is discarded. This is the study file as it is on disk.",
    );
  });
  return routes;
}

/** Returns a reader of the form's fields. Throws 409 if the draft has changed since the form was shown. */
function sentBy({ body }: Request, draft: Draft): Submitted {
  if (field(body, "shown") !== digest(draft.text))
    throw refusal(409, `${CHANGED_ELSEWHERE} Copy what you typed, and reload.`);
  return (name) => (Object.hasOwn(body, name) ? field(body, name).replace(/\r\n?/g, "\n") : undefined);
}

/** Parses the draft for editing. Throws if it is invalid YAML or too large. */
function readable(draft: Draft, { errors: [first] }: Checked) {
  if (first?.path.length === 0 && first.message.startsWith(draft.file)) throw new UserError(first.message);
  return new StudyDocument(draft.text);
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
