import express, { type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { StudyDocument } from "../../../editor/document.js";
import type { Drafts } from "../../../editor/drafts.js";
import { createFromQualtrics, openSurvey } from "../../../qualtrics/create.js";
import { describeNotes } from "../../../qualtrics/notes.js";
import { createBlankStudy, createStudy } from "../../../study/create.js";
import { bundledStudies } from "../../../study/load.js";
import { field } from "../forms.js";
import { editorHome } from "../navigation.js";
import { adminOf, show } from "../pages.js";
import { uploadedFile } from "../uploads.js";

export function newStudyRoutes(drafts: Drafts): Router {
  const routes = express.Router();
  const form = (title = "", from = "blank", error: string | null = null) => ({
    bundled: bundledStudies(),
    typed: { title, from },
    error,
  });
  routes.get("/new", (_request, response) => show(response, "editor/new", "New study", form()));

  routes.post("/new", async ({ body }, response) => {
    const [title, from] = [field(body, "title").trim(), field(body, "from")];
    const upload = uploadedFile(body, "survey");
    try {
      if (!title) throw new UserError("Give the study a title.");
      if (from === "qualtrics" && !upload) throw new UserError("Choose the survey's .qsf file.");
      const { id, made } = await drafts.begin(title, async (folder) => {
        if (upload) return createFromQualtrics(folder, await openSurvey(upload));
        await (from === "blank" ? createBlankStudy(folder) : createStudy(folder, from));
        return null;
      });
      await entitle(drafts, id, title);
      const editor = editorHome(adminOf(response), id);
      if (!made) return response.redirect(303, editor);
      show(response, "editor/converted", "The survey is converted", {
        ...made,
        notes: describeNotes(made.notes),
        editor,
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      show(response.status(422), "editor/new", "New study", form(title, from, error.message));
    }
  });
  return routes;
}

async function entitle(drafts: Drafts, id: string, title: string) {
  const draft = await drafts.open(id);
  if (!draft) return;
  const document = new StudyDocument(draft.text);
  document.set(["title"], title);
  await drafts.save(draft, document.toString(), "set the title");
}
