import { pick, seededRandom } from "../../base/random.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import type { Role } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";

/**
 * Gives each persona, in the file's order, one of the conditions that have the fewest so far. A persona keeps the
 * condition that it has in any stored setup, so that models are compared on the same and a longer file costs no old call.
 */
export function assignConditions(study: Study, personas: Role[], stored: StoredSetup[]): Map<string, string> {
  const before = new Map<string, string>();
  for (const { version, role, role_text, assigned } of stored.toReversed())
    if (assigned !== null && version === study.version) before.set(JSON.stringify([role, role_text]), assigned);

  const counts = new Map(study.conditions.map(({ id }) => [id, 0]));
  const conditions = new Map<string, string>();
  const give = (persona: string, condition: string) => {
    conditions.set(persona, condition);
    counts.set(condition, (counts.get(condition) ?? 0) + 1);
  };
  for (const { id, system } of personas) {
    const condition = before.get(JSON.stringify([id, system]));
    if (condition !== undefined && !conditions.has(id)) give(id, condition);
  }
  for (const { id } of personas) {
    if (conditions.has(id)) continue;
    const fewest = Math.min(...counts.values());
    const open = [...counts].flatMap(([condition, count]) => (count === fewest ? condition : []));
    give(id, pick(open, seededRandom(JSON.stringify([study.id, "assign", id]))));
  }
  return conditions;
}
