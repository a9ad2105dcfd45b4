import { z } from "zod";
import { groupBy } from "../../base/group-by.js";
import { firstAndLastSent } from "../../store/calls/cell-reads.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import { aliasCaveat, samplingRefused } from "../providers/caveats.js";
import { modelSpec } from "../providers/model-spec.js";
import { setAsideCaveats } from "./replacements.js";

/** Request fields that affect the answers, and that are dropped when a server refuses them. */
const DECISIVE = ["temperature", "top_p", "topP", "reasoning_effort"];

const sentFields = z.looseObject({ options: z.record(z.string(), z.unknown()).optional() });

/** The warnings about the stored setups of one sample, each given once. */
export async function sampleCaveats(db: Db, rows: [StoredSetup, ...StoredSetup[]], reportedModels: string[]) {
  const found = [];
  // Among personas with the same expected warnings, inspect the requests of only the first and the last.
  for (const alike of groupBy(rows, (row) => row.caveats).values())
    for (const row of new Set([alike[0], alike.at(-1) ?? alike[0]]))
      found.push(await setupCaveats(db, row, reportedModels));
  const caveats = [...new Set(found.flatMap((one) => one.caveats)), ...(await setAsideCaveats(db, rows))];
  return { caveats, ownTemperature: found.some((one) => one.ownTemperature) };
}

/** Warnings about a model's settings: those known at planning, and those that its stored replies reveal. */
async function setupCaveats(db: Db, setup: StoredSetup, reportedModels: string[]) {
  const planned = z.array(z.string()).parse(JSON.parse(setup.caveats));
  const foreseen = setup.own_temperature === 1;
  if (setup.origin === "simulated") return { caveats: planned, ownTemperature: foreseen };
  const model = modelSpec(setup.model.split(" @ ")[0] ?? setup.model);
  const sent = (await firstAndLastSent(db, setup.number)).map((json) => {
    const fields = sentFields.parse(JSON.parse(json));
    // Ollama has its sampling settings under `options`.
    return { ...fields, ...fields.options };
  });
  const sentTo = (field: string) => sent.filter((fields) => field in fields).length;
  const changed = DECISIVE.filter((field) => sentTo(field) > 0 && sentTo(field) < sent.length);
  const unforeseen = foreseen
    ? []
    : [
        ...reportedModels.flatMap((name) => aliasCaveat(model, name) ?? []),
        ...(sent.length > 0 && sentTo("temperature") === 0 ? [samplingRefused(model.id)] : []),
      ];
  const partly =
    changed.length > 0 ? [`${model.id} was sent ${changed.join(" and ")} with only some of its calls.`] : [];
  return { caveats: [...planned, ...unforeseen, ...partly], ownTemperature: foreseen || unforeseen.length > 0 };
}
