import { z } from "zod";
import { recordOf } from "../../base/record.js";
import { countUnasked } from "../../store/calls/respondents.js";
import { countCells, type StoredSetup } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import { promptRoles, promptVariants } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { storedChecks, unplannedChecks } from "../asking/checks.js";
import type { Persona } from "../personas.js";
import { modelSpec } from "../providers/model-spec.js";
import { decodeTwin } from "../twin.js";
import { namedLanguage } from "./by-edition.js";
import type { PlannedSetup } from "./planned-setup.js";

const storedSettings = z.looseObject({
  maxTokens: z.number(),
  constrained: z.boolean().optional(),
  deployment: z.string().optional(),
  attempts: z.int().default(1),
});
const storedColumns = recordOf(z.string());

/** Rebuilds a model configuration from its row. `study` must be the saved copy that `row.revision` names. */
export function plannedFrom(study: Study, row: StoredSetup): PlannedSetup {
  const variant = promptVariants(study.definition.models).find(({ id }) => id === row.variant);
  if (!variant) throw new Error(`Revision ${row.revision} has no variant ${row.variant}.`);
  const { deployment, attempts, checks: _, checkCalls: __, ...others } = storedSettings.parse(JSON.parse(row.settings));
  return {
    id: row.id,
    model: { ...modelSpec(deployment ? row.model.slice(0, -` @ ${deployment}`.length) : row.model), deployment },
    role: storedRole(row),
    language: namedLanguage(study),
    asking: row.asking,
    assigned: row.assigned,
    salt: row.drawn_as,
    variant,
    images: row.images === 1,
    settings: { ...others, temperature: row.temperature },
    repeats: row.repeats,
    callsPerRepeat: row.calls_per_repeat,
    ...storedChecks(row),
    maxAttempts: attempts,
    caveats: [],
  };
}

export function storedRole(row: StoredSetup): Persona {
  const columns = row.persona === null ? undefined : storedColumns.parse(JSON.parse(row.persona));
  return { id: row.role, system: row.role_text, columns, twin: decodeTwin(row) };
}

/**
 * A persona's columns as JSON, or `{}` if it has none. Null for the study's own roles and for copies of participants.
 */
export function personaColumn(study: Study, { id, columns, twin }: Persona): string | null {
  if (!columns && (twin || promptRoles(study.definition.models).some((role) => role.id === id))) return null;
  return JSON.stringify(columns ?? {});
}

/** An upper bound on the calls that a stored model configuration still needs. */
export async function callsLeft(
  db: Db,
  study: Study,
  setup: PlannedSetup,
  number: number,
  retryFailed = false,
): Promise<number> {
  let left = setup.repeats * setup.callsPerRepeat + setup.checkCalls - (await countUnasked(db, number, setup.repeats));
  for (const { state, max_attempts, count } of await countCells(
    db,
    number,
    setup.repeats,
    unplannedChecks(study, setup),
  )) {
    const unfinished = state === "pending" || (retryFailed && state === "failed") || max_attempts !== setup.maxAttempts;
    if (!unfinished) left -= count;
  }
  return Math.max(0, left);
}
