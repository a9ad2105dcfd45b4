import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { StudyDocument } from "../../../editor/document.js";
import type { Drafts } from "../../../editor/drafts.js";
import { createFromQualtrics, openSurvey, type SurveyExtras } from "../../../qualtrics/create.js";
import { picturesInZip } from "../../../qualtrics/pictures.js";
import { describeUnknownFields, firstFew, groupedNotes, summaryOf } from "../../../qualtrics/summary.js";
import { createBlankStudy, createStudy } from "../../../study/create.js";
import { bundledStudies } from "../../../study/load.js";
import { field } from "../forms.js";
import { editorHome } from "../navigation.js";
import { adminOf, show } from "../pages.js";
import { uploadedFile } from "../uploads.js";
import { MOST_WAITING, WAITING_MINUTES, type WaitingSurvey, WaitingSurveys } from "./waiting-surveys.js";

const EXPIRED = `The uploaded survey is no longer kept: that ends after ${WAITING_MINUTES} minutes, a restart or ${MOST_WAITING} newer uploads, and once its study is created. If the study is not among your studies, choose the files again.`;

export function newStudyRoutes(drafts: Drafts, now: () => Date): Router {
  const routes = express.Router();
  const waiting = new WaitingSurveys(now);

  /** Creates the study, unless a decision is open. An answer can raise a new one, so the page may come again. */
  async function convert(response: Response, survey: WaitingSurvey, decided = {}, token?: string) {
    const { title, opened, asked } = survey;
    const { decisions } = opened.convert("study", { decided });
    if (decisions.some(({ answer }) => answer === null)) {
      asked.push(...decisions.map(({ id }) => id).filter((id) => !asked.includes(id)));
      return show(response, "editor/decisions", "Questions about the survey", {
        decisions: decisions.map((decision) => ({ ...decision, name: fieldOf(asked.indexOf(decision.id)) })),
        token: waiting.keep(survey, token),
        minutes: WAITING_MINUTES,
        isAgain: token !== undefined,
      });
    }
    const { id, made } = await drafts.begin(title, (folder) => createFromQualtrics(folder, opened, { decided }));
    await entitle(drafts, id, title);
    show(response, "editor/converted", "The survey is converted", {
      ...made,
      summary: summaryOf(made),
      aboutFields: made.unknownFields.length > 0 && describeUnknownFields(made.unknownFields),
      groups: groupedNotes(made.notes),
      firstFew,
      editor: editorHome(adminOf(response), id),
    });
  }

  routes.get("/new", (_request, response) => showForm(response, { from: "blank" }));

  routes.post("/new", async ({ body }, response) => {
    const [title, from] = [field(body, "title").trim(), field(body, "from")];
    const download = field(body, "download") === "yes";
    const upload = uploadedFile(body, "survey");
    const extras = extrasIn(body, download);
    await orFormAgain(response, { title, from, download }, async () => {
      if (!title) throw new UserError("Give the study a title.");
      if (upload) return convert(response, { title, opened: await openSurvey(upload, extras), asked: [] });
      if (from === "qualtrics" || extras.responses || extras.pictures?.files)
        throw new UserError("Choose the survey's .qsf file.");
      const { id } = await drafts.begin(title, (folder) =>
        from === "blank" ? createBlankStudy(folder) : createStudy(folder, from),
      );
      await entitle(drafts, id, title);
      response.redirect(303, editorHome(adminOf(response), id));
    });
  });

  routes.post("/new/decisions", async ({ body }, response) => {
    const token = field(body, "token");
    const survey = waiting.take(token);
    if (!survey) return showForm(response.status(410), { from: "qualtrics" }, EXPIRED);
    const answers = survey.asked.map((id, index) => [id, field(body, fieldOf(index))]).filter(([, option]) => option);
    await orFormAgain(response, { title: survey.title, from: "qualtrics" }, () =>
      convert(response, survey, Object.fromEntries(answers), token),
    );
  });
  return routes;
}

interface Typed {
  title?: string;
  from: string;
  download?: boolean;
}

const fieldOf = (index: number) => `decision-${index + 1}`;

function showForm(response: Response, typed: Typed, error: string | null = null) {
  show(response, "editor/new", "New study", { bundled: bundledStudies(), typed, error });
}

async function orFormAgain(response: Response, typed: Typed, work: () => Promise<void>) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    showForm(response.status(422), typed, error.message);
  }
}

function extrasIn(body: Record<string, unknown>, download: boolean): SurveyExtras {
  const zip = uploadedFile(body, "pictures");
  return {
    responses: uploadedFile(body, "responses"),
    pictures: zip || download ? { files: zip && picturesInZip(zip.bytes, zip.name), download } : undefined,
  };
}

async function entitle(drafts: Drafts, id: string, title: string) {
  const draft = await drafts.open(id);
  if (!draft) return;
  const document = new StudyDocument(draft.text);
  document.set(["title"], title);
  await drafts.save(draft, document.toString(), "set the title");
}
