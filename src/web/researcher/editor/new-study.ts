import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { writeWhole } from "../../../base/write-whole.js";
import type { Drafts } from "../../../editor/drafts.js";
import { titleIn, withTitle } from "../../../editor/titles.js";
import { createFromQualtrics, type OpenedSurvey, openSurvey, type SurveyExtras } from "../../../qualtrics/create.js";
import { picturesInZip } from "../../../qualtrics/pictures.js";
import { describeUnknownFields, summaryOf } from "../../../qualtrics/summary.js";
import { createBlankStudy, createStudy } from "../../../study/create.js";
import { BUNDLED, bundledStudies, STUDY_FILE } from "../../../study/load.js";
import { field } from "../forms.js";
import { editorHome } from "../navigation.js";
import { adminOf, show } from "../pages.js";
import { uploadedFile } from "../uploads.js";
import { SentOnce } from "./sent-once.js";
import { MOST_WAITING, WAITING_MINUTES, type WaitingSurvey, WaitingSurveys } from "./waiting-surveys.js";

const EXPIRED = `The uploaded survey is no longer kept: that ends after ${WAITING_MINUTES} minutes, a restart or ${MOST_WAITING} newer uploads, and once its study is created. If the study is not among your studies, choose the files again.`;

/** Sends the page that follows a form. A double click gets it twice, and the browser shows the second. */
type Reply = (response: Response) => void;

export function newStudyRoutes(drafts: Drafts, now: () => Date): Router {
  const routes = express.Router();
  const waiting = new WaitingSurveys(now);
  const once = new SentOnce<Reply>();

  /** Creates the study, unless a decision is open. An answer can raise a new one, so the page may come again. */
  async function convert(survey: WaitingSurvey, decided = {}, token?: string): Promise<Reply> {
    const { title, opened, asked } = survey;
    const { decisions } = opened.convert("study", { decided, withoutTranslations: true });
    if (decisions.some(({ answer }) => answer === null)) {
      asked.push(...decisions.map(({ id }) => id).filter((id) => !asked.includes(id)));
      const view = {
        decisions: decisions.map((decision) => ({ ...decision, name: fieldOf(asked.indexOf(decision.id)) })),
        token: waiting.keep(survey, token),
        minutes: WAITING_MINUTES,
        isAgain: token !== undefined,
      };
      return (response) => show(response, "editor/decisions", "Questions about the survey", view);
    }
    const { id, made } = await drafts.begin(title, (folder) =>
      createFromQualtrics(folder, titled(opened, title), { decided }),
    );
    return (response) =>
      show(response, "editor/converted", "The survey is converted", {
        ...made,
        summary: summaryOf(made),
        aboutFields: made.unknownFields.length > 0 && describeUnknownFields(made.unknownFields),
        editor: editorHome(adminOf(response), id),
      });
  }

  async function copy(title: string, from: string): Promise<Reply> {
    const { id } = await drafts.begin(title, async (folder) => {
      const file = await (from === "blank" ? createBlankStudy(folder) : createStudy(folder, from));
      await writeWhole(file, withTitle(await readFile(file, "utf8"), title));
    });
    return (response) => response.redirect(303, editorHome(adminOf(response), id));
  }

  routes.get("/new", (_request, response) => showForm(response, { from: "blank" }));

  routes.post("/new", async ({ body }, response) => {
    const [title, from] = [field(body, "title").trim(), field(body, "from")];
    const typed = { title, from, download: field(body, "download") === "yes" };
    const files = ["survey", "responses", "pictures"].map((name) => uploadedFile(body, name));
    const [upload] = files;
    await orFormAgain(response, typed, () =>
      once.run(field(body, "once"), [typed, files.map((file) => file && [file.name, file.bytes.length])], async () => {
        if (!title) throw new UserError("Give the study a title.");
        if (from !== "qualtrics") return copy(title, from);
        if (!upload) throw new UserError("Choose the survey's .qsf file.");
        return convert({ title, opened: await openSurvey(upload, extrasIn(body, typed.download)), asked: [] });
      }),
    );
  });

  routes.post("/new/decisions", async ({ body }, response) => {
    const token = field(body, "token");
    const typed: Typed = { from: "qualtrics" };
    await orFormAgain(response, typed, () =>
      once.run(token, body, async () => {
        const survey = waiting.take(token);
        if (!survey) return (response) => showForm(response.status(410), typed, EXPIRED);
        typed.title = survey.title;
        const answers = survey.asked
          .map((id, index) => [id, field(body, fieldOf(index))])
          .filter(([, option]) => option);
        return convert(survey, Object.fromEntries(answers), token);
      }),
    );
  });
  return routes;
}

/** Puts the title in before the file is sealed, so that it does not count as an edit. */
function titled(opened: OpenedSurvey, title: string): OpenedSurvey {
  return {
    ...opened,
    convert(id, answers) {
      const converted = opened.convert(id, answers);
      return { ...converted, study: withTitle(converted.study, title) };
    },
  };
}

interface Typed {
  title?: string;
  from: string;
  download?: boolean;
}

const fieldOf = (index: number) => `decision-${index + 1}`;

let bundled: [id: string, title: string][] | undefined;

function bundledTitles() {
  bundled ??= bundledStudies().map((id) => [id, titleIn(readFileSync(join(BUNDLED, id, STUDY_FILE), "utf8")) ?? id]);
  return bundled;
}

function showForm(response: Response, typed: Typed, error: string | null = null) {
  show(response, "editor/new", "New study", { bundled: bundledTitles(), once: randomUUID(), typed, error });
}

async function orFormAgain(response: Response, typed: Typed, work: () => Promise<Reply>) {
  try {
    (await work())(response);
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
