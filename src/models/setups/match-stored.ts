import { sumOf } from "../../base/sum-of.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import { promptRoles } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { countCheckCalls } from "../asking/checks.js";
import { mostCalls } from "../asking/most-calls.js";
import { modelKey } from "../calls/call.js";
import { encodeTwin } from "../twin.js";
import { assignConditions } from "./assign.js";
import { conditionsOf, type PlannedSetup } from "./planned-setup.js";

/** Returns a function that finds the stored row of a planned model configuration. */
export function storedRows(
  study: Study,
  stored: StoredSetup[],
): (planned: Pick<PlannedSetup, "id" | "sample" | "role">) => StoredSetup | undefined {
  const byId = new Map(stored.map((row) => [row.id, row]));
  const byPlannedId = new Map(stored.map((row) => [row.planned_id, row]));
  // Match a twin by the participant it copies too, since rewording its system message changes its id.
  const twinKey = (...parts: unknown[]) => JSON.stringify(parts);
  const ofVersion = stored.filter(({ twin, version }) => twin && version === study.version);
  const twins = new Map(ofVersion.map((row) => [twinKey(row.sample, row.twin_of, row.twin), row]));
  return ({ id, sample, role: { twin } }) =>
    byId.get(id) ?? byPlannedId.get(id) ?? (twin && twins.get(twinKey(sample, twin.of, encodeTwin(twin))));
}

/**
 * Fills in each planned configuration's condition, call count and hash salt. One that is already stored keeps its id,
 * condition and salt. `study` is the edition in which all of them are asked.
 */
export function withStored(study: Study, planned: PlannedSetup[], stored: StoredSetup[]): PlannedSetup[] {
  const rowOf = storedRows(study, stored);
  const salt = personaSalts(stored);
  const personas = planned.flatMap(({ role, assigned }) => (assigned === null || role.twin ? [] : role));
  const conditions = assignConditions(study, personas, stored);
  return planned.map((unplaced) => {
    const row = rowOf(unplaced);
    const assigned =
      unplaced.assigned === null ? null : (row?.assigned ?? conditions.get(unplaced.role.id) ?? unplaced.assigned);
    const callsIn = (condition: string) => mostCalls(study, unplaced, condition);
    const setup = {
      ...unplaced,
      assigned,
      callsPerRepeat: sumOf(conditionsOf(study, { assigned, role: unplaced.role }), callsIn),
    };
    setup.checkCalls = countCheckCalls(study, setup);
    if (row) return { ...setup, id: row.id, salt: row.drawn_as };
    const { model, role, variant, settings, images } = setup;
    const described = { model: modelKey(model), role: role.id, role_text: role.system, variant: variant.id };
    return {
      ...setup,
      salt: salt(study, { ...described, temperature: settings.temperature, images: Number(images) }),
    };
  });
}

type Described = Pick<StoredSetup, "model" | "role" | "role_text" | "variant" | "temperature" | "images">;

/**
 * Personas with the same text have the same prompts, but each must get its own replies. Returns a function that gives
 * the salt for their call ids: null for the first such persona, and the persona's id for each later one.
 */
export function personaSalts(stored: Described[]): (study: Study, setup: Described) => string | null {
  const firsts = new Map<string, string>();
  const firstLike = ({ model, role, role_text, variant, temperature, images }: Described) => {
    const key = JSON.stringify([model, role_text, variant, temperature, images]);
    if (!firsts.has(key)) firsts.set(key, role);
    return firsts.get(key);
  };
  for (const setup of stored) firstLike(setup);
  return (study, setup) => {
    // Only personas get a salt, so that renaming one of the study's own system prompts does not resend its calls.
    const isPersona = !promptRoles(study.definition.models).some(({ id }) => id === setup.role);
    return firstLike(setup) !== setup.role && isPersona ? setup.role : null;
  };
}
