import express, { type Router } from "express";
import { counted } from "../../../base/words/counted.js";
import { publishTarget } from "../../../editor/target.js";
import { languageQuery, recruitingQuery } from "../../../humans/panels.js";
import { quotaCounts } from "../../../humans/quotas.js";
import { fieldingWarnings, isHeldBack, isWhollyHeldBack } from "../../../humans/readiness.js";
import { recruitmentOf, setRecruitmentState } from "../../../humans/recruitment.js";
import { editionsOf, offeredEditions } from "../../../study/languages/editions.js";
import { severalLanguages } from "../../../study/languages/variable.js";
import { rootUrl, type WebContext } from "../../context.js";
import { choiceIn, field, refusal, typedNumber } from "../forms.js";
import { act, show, studyOf } from "../pages.js";

const STATE_SET = {
  open: "Recruiting is open.",
  paused: "Recruiting is paused. New arrivals are asked to come back later, and people under way can finish.",
  closed: "Recruiting is closed. New arrivals are turned away, and people under way can finish.",
};

const ARRIVALS = {
  notOpen: "New arrivals are told that the study is not open yet.",
  open: "People with the link can start.",
  full: "Enough people have finished or are under way, so new arrivals are turned away until a place is free.",
  paused: "New arrivals are asked to come back later.",
  closed: "New arrivals are turned away.",
  heldBack: "Nobody can start while people would see a placeholder, since others can reach this server.",
};

const LINK_LABELS: Record<string, string> = {
  prolific: "Prolific: paste this as the study's URL",
  sona: "SONA: paste this as the study's URL",
};

export function recruitingRoutes(context: WebContext): Router {
  const { store, now } = context;

  const routes = express.Router();

  routes.get("/recruiting", async (request, response) => {
    const study = studyOf(response);
    const link = `${rootUrl(context, request)}/s/${study.id}`;
    const recruitment = await recruitmentOf(store.reader, study, now());
    const heldBack = isWhollyHeldBack(study, context.isPublic);
    const editions = severalLanguages(study).length > 0 ? editionsOf(study) : [];
    const linksOf = (query: string) => ({
      link: link + query,
      inLanguages: editions.map((edition) => ({
        language: edition.definition.language,
        link: `${link}${query ? `${query}&` : "?"}${new URLSearchParams(languageQuery(edition))}`,
        isReady: offeredEditions(study).includes(edition),
        heldBack: isHeldBack(edition, context.isPublic),
      })),
    });
    show(response, "recruiting", "Recruiting", {
      recruitment,
      quotas: await quotaCounts(store.reader, study, now()),
      arrivals: ARRIVALS[heldBack ? "heldBack" : recruitment.recruiting],
      warnings: fieldingWarnings(study),
      heldBack,
      openLink: { ...linksOf(""), label: "Anyone with this link can start" },
      local: /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/.test(link),
      panels: study.definition.fielding.panels.map((panel) => ({
        ...panel,
        label: LINK_LABELS[panel.type] ?? `Panel ${panel.id}`,
        ...linksOf(recruitingQuery(panel)),
      })),
    });
  });

  routes.post("/recruiting/state", (request, response) =>
    act(response, "/recruiting", async () => {
      const state = choiceIn(request.body, "state", ["open", "paused", "closed"]);
      if (!state) throw refusal(422, "Recruiting can be open, paused or closed.");
      await setRecruitmentState(store, studyOf(response).id, state);
      const isHeld = state === "open" && isWhollyHeldBack(studyOf(response), context.isPublic);
      return isHeld ? `Recruiting opens once the placeholders are mended. ${ARRIVALS.heldBack}` : STATE_SET[state];
    }),
  );

  routes.post("/recruiting/target", (request, response) =>
    act(response, "/recruiting", async () => {
      const target = typedNumber(field(request.body, "target"), "The target", { min: 1, whole: true });
      const saved = await publishTarget(context, studyOf(response), target);
      if (target === undefined) return `There is no target now, so recruiting goes on until you close it. ${saved}`;
      return `The target is ${counted(target, "participant")}. ${saved}`;
    }),
  );
  return routes;
}
