import { isNumeric } from "../../instrument/variable.js";
import { attributeDesigns } from "../attribute-designs.js";
import type { Instrument } from "../study.js";
import type { ReportError } from "./report.js";
import { hasId } from "./report.js";

export function checkSimulation(instrument: Instrument, error: ReportError): void {
  const { definition, conditions, factors, questionnaires, scores, variables } = instrument;
  const outcomes = new Set([...scores, ...variables.filter(isNumeric)].map(({ id }) => id));
  const causes = new Map<string, { id: string }[]>([
    ["condition", conditions],
    ...factors.map(({ id, levels }) => [id, levels] as const),
    ...(questionnaires[0]?.draws ?? []).map(({ id, values }) => [id, values] as const),
  ]);
  definition.simulation?.effects.forEach(({ outcome, when }, index) => {
    const conjoint = attributeDesigns(instrument).find(
      (one) => one.kind === "conjoint" && hasId(one.outcomes, outcome),
    );
    if (!conjoint && !outcomes.has(outcome))
      error([index, "outcome"], `${outcome} is no score, and no item with a numeric answer`);
    for (const [name, value] of Object.entries(when)) {
      const values = conjoint?.attributes.find(({ id }) => id === name)?.values ?? causes.get(name);
      const known = values?.map(({ id }) => id);
      const at = [index, "when", name];
      if (!known) error(at, `there is no factor or draw ${name}`);
      else if (!known.includes(value)) error(at, `${name} has no "${value}", only ${known.join(", ")}`);
    }
  });
}
