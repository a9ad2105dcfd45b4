import type { Problem } from "../../base/problem.js";
import { isNumeric } from "../../instrument/variable.js";
import type { Instrument } from "../study.js";

export function simulationProblems(instrument: Instrument): Problem[] {
  const { definition, conditions, factors, questionnaires, scores, variables } = instrument;
  const outcomes = new Set([...scores, ...variables.filter(isNumeric)].map(({ id }) => id));
  const causes = new Map<string, { id: string }[]>([
    ["condition", conditions],
    ...factors.map(({ id, levels }) => [id, levels] as const),
    ...(questionnaires[0]?.draws ?? []).map(({ id, values }) => [id, values] as const),
  ]);
  return (definition.simulation?.effects ?? []).flatMap(({ outcome, when }, index) => {
    const at = ["simulation", "effects", index];
    const problems: Problem[] = [];
    if (!outcomes.has(outcome))
      problems.push({ path: [...at, "outcome"], message: `${outcome} is no score, and no item with a numeric answer` });
    for (const [name, value] of Object.entries(when)) {
      const known = causes.get(name)?.map(({ id }) => id);
      const message = known
        ? `${name} has no "${value}", only ${known.join(", ")}`
        : `there is no factor or draw ${name}`;
      if (!known?.includes(value)) problems.push({ path: [...at, "when", name], message });
    }
    return problems;
  });
}
