import express, { type RequestHandler, type Router } from "express";
import { fieldingWarnings, isHeldBack } from "../../../humans/readiness.js";
import { recruitmentOf } from "../../../humans/recruitment.js";
import { listSetups } from "../../../store/calls/setups.js";
import { countParticipants } from "../../../store/participants/reads.js";
import { listUnerased } from "../../../store/participants/withdrawals.js";
import { listStudies } from "../../../store/studies.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { show, studyOf } from "../pages.js";
import { chooseSample } from "../samples.js";

export function studiesPage({ store, studies, now, isPublic }: WebContext): RequestHandler {
  return async (_request, response) => {
    const cards = [];
    for (const study of studies.values()) {
      const setups = await listSetups(store.reader, study.id);
      const models = (origin: string) => new Set(setups.filter((s) => s.origin === origin).map((s) => s.label)).size;
      cards.push({
        ...study,
        recruitment: await recruitmentOf(store.reader, study, now()),
        heldBack: isHeldBack(study, isPublic),
        warnings: fieldingWarnings(study).length,
        models: models("real"),
        simulatedModels: models("simulated"),
        simulatedPeople: await countParticipants(store.reader, study.id, "simulated"),
      });
    }
    const unserved = (await listStudies(store.reader)).filter((id) => !studies.has(id));
    show(response, "studies", "Studies", { cards, unserved });
  };
}

export function overviewRoutes({ store, now, isPublic }: WebContext, { quick }: TaskRunners): Router {
  return express.Router().get("/", async (_request, response) => {
    const study = studyOf(response);
    const chosen = await chooseSample(store.reader, response);
    show(response, "overview", "Overview", {
      ...chosen,
      ...(await quick.run("progress", chosen.sample, { origin: chosen.sample.origin, now: now() })),
      recruitment: await recruitmentOf(store.reader, study, now()),
      warnings: fieldingWarnings(study),
      heldBack: isHeldBack(study, isPublic),
      unerased: await listUnerased(store.reader, study.id),
      previewed: (await countParticipants(store.reader, study.id, "preview")) > 0,
      modelsAsked: (await listSetups(store.reader, study.id)).length > 0,
    });
  });
}
