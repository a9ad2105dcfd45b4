import express, { type Router } from "express";
import { dataHeld, deleteStudy, studiesMadeHere } from "../../../editor/deletion.js";
import { draftTitle } from "../../../editor/titles.js";
import { listDeletedStudies } from "../../../store/dashboard/deletion.js";
import type { WebContext } from "../../context.js";
import { editorHome, studyHome } from "../navigation.js";
import { adminOf, redirectSaying, show } from "../pages.js";

/** These routes open no draft, so that a study whose file is lost or unreadable can be deleted too. */
export function deletionRoutes(context: WebContext): Router {
  const { store, studies, now } = context;
  const routes = express.Router();

  routes.get("/:id/delete", async ({ params: { id } }, response, next) => {
    const [live, file] = [studies.get(id), (await studiesMadeHere(context)).get(id)];
    if (!live && !file) return next();
    show(response, "editor/delete", "Delete the study", {
      name: live?.definition.title ?? (await draftTitle(store.reader, id, file)),
      isMadeHere: file !== undefined,
      isPublished: live !== undefined,
      held: await dataHeld(store.reader, id, now()),
      editor: editorHome(adminOf(response), id),
      back: (live ? studyHome : editorHome)(adminOf(response), id),
    });
  });

  routes.post("/:id/delete", async ({ params: { id } }, response) => {
    // The second request of a double click finds the work done.
    const left = (await listDeletedStudies(store.reader)).includes(id) ? [] : await deleteStudy(context, id);
    const remains = left.map((folder) => ` Its folder ${folder} is still there: remove it yourself.`).join("");
    await redirectSaying(response, adminOf(response), `The study is deleted.${remains}`);
  });
  return routes;
}
