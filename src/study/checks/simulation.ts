import { isNumeric } from "../../instrument/variable.js";
import { attributeDesigns } from "../attribute-designs.js";
import { covariateVariables } from "../covariates.js";
import { covariateNames } from "../simulated-traits.js";
import type { Instrument } from "../study.js";
import type { ReportError } from "./report.js";
import { hasId } from "./report.js";

const notNumeric = (outcome: string) => `${outcome} is no score, and no item with a numeric answer`;

export function checkSimulation(instrument: Instrument, error: ReportError): void {
  const { definition, conditions, factors, questionnaires, scores, variables } = instrument;
  const outcomes = new Set([...scores, ...variables.filter(isNumeric)].map(({ id }) => id));
  const causes = new Map<string, { id: string }[]>([
    ["condition", conditions],
    ...factors.map(({ id, levels }) => [id, levels] as const),
    ...(questionnaires[0]?.draws ?? []).map(({ id, values }) => [id, values] as const),
  ]);
  const { effects = [], covariates = [] } = definition.simulation ?? {};
  effects.forEach(({ outcome, when }, index) => {
    const conjoint = attributeDesigns(instrument).find(
      (one) => one.kind === "conjoint" && hasId(one.outcomes, outcome),
    );
    if (!conjoint && !outcomes.has(outcome)) error(["effects", index, "outcome"], notNumeric(outcome));
    for (const [name, value] of Object.entries(when)) {
      const values = conjoint?.attributes.find(({ id }) => id === name)?.values ?? causes.get(name);
      const known = values?.map(({ id }) => id);
      const at = ["effects", index, "when", name];
      if (!known) error(at, `there is no factor or draw ${name}`);
      else if (!known.includes(value)) error(at, `${name} has no "${value}", only ${known.join(", ")}`);
    }
  });
  const parts = new Set(
    covariateNames(instrument)
      .flatMap((name) => covariateVariables(instrument, name))
      .map(({ id }) => id),
  );
  covariates.forEach(({ outcome, covariate }, index) => {
    const at = ["covariates", index];
    if (!outcomes.has(outcome)) error([...at, "outcome"], notNumeric(outcome));
    if (!covariateVariables(instrument, covariate).some(({ measure }) => measure !== "text"))
      error([...at, "covariate"], `${covariate} is no score, and no rating, number or choice`);
    if (covariateVariables(instrument, outcome).some(({ id }) => parts.has(id)))
      error([...at, "outcome"], `${outcome} is itself a covariate, or shares an item with one`);
  });
}
