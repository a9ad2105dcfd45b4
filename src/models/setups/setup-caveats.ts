import { z } from "zod";
import { firstAndLastSent } from "../../store/calls/cell-reads.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import { aliasCaveat, samplingRefused } from "../providers/caveats.js";
import { modelSpec } from "../providers/model-spec.js";

/** Request fields that affect the answers, and that are dropped when a server refuses them. */
const DECISIVE = ["temperature", "top_p", "topP", "reasoning_effort"];

const sentFields = z.looseObject({ options: z.record(z.string(), z.unknown()).optional() });

/** Warnings about a model's settings: those known at planning, and those that its stored replies reveal. */
export async function setupCaveats(db: Db, setup: StoredSetup, reportedModels: string[]) {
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
