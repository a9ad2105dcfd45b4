import express, { type Router } from "express";
import { listedName } from "../../../base/words/languages.js";
import { consequencesOf } from "../../../editor/consequences.js";
import { correctionChoices, withChosenCorrections } from "../../../editor/corrections.js";
import { studiesMadeHere } from "../../../editor/deletion.js";
import type { Drafts } from "../../../editor/drafts.js";
import { stateOf } from "../../../editor/extras.js";
import { textGaps } from "../../../editor/text-gaps.js";
import { offeringChanges } from "../../../editor/translations/offering.js";
import { requireExitUrls } from "../../../humans/panels.js";
import { readRecruitmentState } from "../../../store/participants/places.js";
import type { WebContext } from "../../context.js";
import { field, fields as fieldValues } from "../forms.js";
import { studyHome } from "../navigation.js";
import { adminOf, redirectSaying, show } from "../pages.js";
import { draftOf, errorsOf, homeOf, namesOf, requireFresh } from "./open-draft.js";

const AUDIENCE = {
  notOpen: "It does not open the study to participants: that is a step of its own.",
  open: "The study is open, so new participants get it at once.",
  paused: "Recruiting stays paused.",
  closed: "Recruiting stays closed.",
};

export function publishRoutes(context: WebContext, drafts: Drafts): Router {
  const routes = express.Router();

  routes.get("/study.yaml", (_request, response) => response.attachment("study.yaml").send(draftOf(response).text));

  routes.get("/publish", async (_request, response) => {
    const draft = draftOf(response);
    const checked = await drafts.check(draft);
    const live = context.studies.get(draft.id);
    const sheets = await drafts.sheetsOf(draft, checked.study?.definition.languages?.slice(1));
    show(response, "editor/publish", "Publish", {
      draft,
      editor: homeOf(response),
      shown: stateOf(draft),
      audience: AUDIENCE[live ? await readRecruitmentState(context.store.reader, draft.id) : "notOpen"],
      isMadeHere: (await studiesMadeHere(context)).has(draft.id),
      errors: checked.study ? [] : errorsOf(draft, checked).errors,
      corrections: checked.study && (await correctionChoices(context.store.reader, checked.study, live)),
      gaps: checked.study && textGaps(namesOf(draft), checked.study),
      sheets,
      listedName,
      conflict: await drafts.conflicts(draft),
      consequences: checked.study && [
        ...offeringChanges(live, checked.study),
        ...(await consequencesOf(context.store.reader, live, checked.study)),
      ],
    });
  });

  routes.post("/publish", async (request, response) => {
    let draft = draftOf(response);
    requireFresh(request, draft);
    let { study } = await drafts.check(draft);
    const ticked = { join: fieldValues(request.body, "join"), takeBack: fieldValues(request.body, "takeBack") };
    if (study && ticked.join.length + ticked.takeBack.length > 0) {
      await drafts.save(
        draft,
        await withChosenCorrections(context.store.reader, draft.text, study, ticked),
        "change the corrections",
      );
      draft = (await drafts.open(draft.id)) ?? draft;
      ({ study } = await drafts.check(draft));
    }
    if (!study) return response.redirect(303, `${homeOf(response)}/publish`);
    requireExitUrls(study, context.environment);
    await drafts.keepShutAtFirst(draft);
    await drafts.publish(draft, study, field(request.body, "replace"));
    await drafts.removeUnusedPictures(draft);
    await redirectSaying(
      response,
      studyHome(adminOf(response), draft.id),
      `Published. The study file is ${draft.file}.`,
    );
  });

  routes.post("/discard", async (request, response) => {
    requireFresh(request, draftOf(response));
    await drafts.discard(draftOf(response));
    await drafts.removeUnusedPictures(draftOf(response));
    await redirectSaying(
      response,
      homeOf(response),
      "The draft is discarded. This is the study file as it is on disk.",
    );
  });
  return routes;
}
