import express, { type RequestHandler, type Router } from "express";
import { count } from "../../../analysis/prose/numbers.js";
import { studiesMadeHere } from "../../../editor/deletion.js";
import { draftTitle } from "../../../editor/titles.js";
import { fieldingWarnings, isWhollyHeldBack } from "../../../humans/readiness.js";
import { recruitmentOf } from "../../../humans/recruitment.js";
import { listSetups } from "../../../store/calls/setups.js";
import { listStudyFiles, studiesWithDrafts } from "../../../store/dashboard/drafts.js";
import { countPeople } from "../../../store/participants/reads.js";
import { listUnerased } from "../../../store/participants/withdrawals.js";
import { listStudies } from "../../../store/studies.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { show, studyOf } from "../pages.js";
import { chooseSample } from "../samples.js";

const FIRST_STEPS = [
  [
    "preview",
    "preview",
    "Preview the questionnaire",
    "Take it as a participant without being counted, and read the prompts that models get.",
  ],
  ["consent", "recruiting", "Complete the consent text", "Fill in every placeholder before the link goes out."],
  ["target", "recruiting", "Set a target and share the link", "Recruiting stops by itself at the target."],
  ["models", "runs", "Ask models", "You see the cost before anything is sent."],
  ["report", "report", "Read the report", "Findings, figures and tables, ready for a paper."],
] as const;

export function studiesPage(context: WebContext): RequestHandler {
  const { store, studies, now, isPublic } = context;
  return async (_request, response) => {
    const cards = [];
    for (const study of studies.values()) {
      const setups = await listSetups(store.reader, study.id);
      const models = (origin: string) => new Set(setups.filter((s) => s.origin === origin).map((s) => s.model)).size;
      cards.push({
        ...study,
        recruitment: await recruitmentOf(store.reader, study, now()),
        heldBack: isWhollyHeldBack(study, isPublic),
        warnings: fieldingWarnings(study).length,
        models: models("real"),
        simulatedModels: models("simulated"),
        imported: await countPeople(store.reader, study.id, "real", "import"),
        simulatedPeople: await countPeople(store.reader, study.id, "simulated"),
      });
    }
    const unpublished = new Map<string, string>();
    for (const { study: id, file } of await listStudyFiles(store.reader))
      if (!studies.has(id)) unpublished.set(id, await draftTitle(store.reader, id, file));
    const drafts = await studiesWithDrafts(store.reader);
    const unserved = (await listStudies(store.reader)).filter((id) => !studies.has(id) && !unpublished.has(id));
    show(response, "studies", "Studies", {
      cards,
      unserved,
      unpublished,
      drafts,
      madeHere: await studiesMadeHere(context),
    });
  };
}

export function overviewRoutes({ store, now, isPublic }: WebContext, { quick }: TaskRunners): Router {
  return express.Router().get("/", async (_request, response) => {
    const study = studyOf(response);
    const chosen = await chooseSample(store.reader, response);
    const progress = await quick.run("progress", chosen.sample, { origin: chosen.sample.origin, now: now() });
    const { total, imported, conditions, finishedAndWithdrew } = progress;
    const recruitment = await recruitmentOf(store.reader, study, now());
    const warnings = fieldingWarnings(study);
    const done: Record<string, boolean> = {
      preview: (await countPeople(store.reader, study.id, "preview")) > 0,
      consent: warnings.length === 0,
      target: recruitment.target !== null,
      models: (await listSetups(store.reader, study.id)).length > 0,
    };
    show(response, "overview", "Overview", {
      ...chosen,
      ...progress,
      recruitment,
      warnings,
      heldBack: isWhollyHeldBack(study, isPublic),
      unerased: await listUnerased(store.reader, study.id),
      steps: FIRST_STEPS.map(([id, page, name, text]) => ({ done: done[id], page, name, text })),
      largestCondition: Math.max(...conditions.map(({ all }) => all)),
      finishedNote:
        (imported.all > 0
          ? `${count(imported.finished)} imported, ${count(total.finished - imported.finished)} in the survey here`
          : `of ${count(total.all)} who consented`) +
        (finishedAndWithdrew > 0 ? `; ${count(finishedAndWithdrew)} then withdrew` : ""),
    });
  });
}
