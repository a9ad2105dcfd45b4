import express, { type Router } from "express";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { field } from "../forms.js";
import { show } from "../pages.js";
import { chooseSample, SIMULATED_MODELS } from "../samples.js";

export function explanationRoutes({ store }: WebContext, { quick }: TaskRunners): Router {
  return express.Router().get("/explanations", async ({ query }, response) => {
    const chosen = await chooseSample(store.reader, response);
    const filter = {
      writer: field(query, "writer"),
      condition: field(query, "condition"),
      item: field(query, "item"),
      after: field(query, "after"),
    };
    const list = await quick.run("explanations", chosen.sample, { ...filter, origin: chosen.sample.origin });
    const simulated = list.entries.some((entry) => entry.simulated);
    const banner = list.writer === "people" ? chosen.banner : simulated ? SIMULATED_MODELS : null;
    show(response, "explanations", "Explanations", { ...chosen, ...list, filter, banner });
  });
}
