import { isNumeric } from "../../instrument/variable.js";
import { covariateVariables } from "../covariates.js";
import type { Instrument } from "../study.js";
import type { ReportError } from "./report.js";

export function checkSimulation(instrument: Instrument, error: ReportError): void {
  const { definition, conditions, factors, questionnaires, scores, variables } = instrument;
  const outcomes = new Set([...scores, ...variables.filter(isNumeric)].map(({ id }) => id));
  const causes = new Map<string, { id: string }[]>([
    ["condition", conditions],
    ...factors.map(({ id, levels }) => [id, levels] as const),
    ...(questionnaires[0]?.draws ?? []).map(({ id, values }) => [id, values] as const),
  ]);
  const checkOutcome = (outcome: string, at: (string | number)[]) => {
    if (!outcomes.has(outcome)) error([...at, "outcome"], `${outcome} is no score, and no item with a numeric answer`);
  };
  const { effects = [], covariates = [] } = definition.simulation ?? {};
  effects.forEach(({ outcome, when }, index) => {
    checkOutcome(outcome, ["effects", index]);
    for (const [name, value] of Object.entries(when)) {
      const known = causes.get(name)?.map(({ id }) => id);
      const at = ["effects", index, "when", name];
      if (!known) error(at, `there is no factor or draw ${name}`);
      else if (!known.includes(value)) error(at, `${name} has no "${value}", only ${known.join(", ")}`);
    }
  });
  const named = [...(definition.analysis.effects?.covariates ?? []), ...covariates.map((one) => one.covariate)];
  const parts = new Set(named.flatMap((name) => covariateVariables(instrument, name)).map(({ id }) => id));
  covariates.forEach(({ outcome, covariate }, index) => {
    const at = ["covariates", index];
    checkOutcome(outcome, at);
    if (!covariateVariables(instrument, covariate).some(({ measure }) => measure !== "text"))
      error([...at, "covariate"], `${covariate} is no score, and no rating, number or choice`);
    if (covariateVariables(instrument, outcome).some(({ id }) => parts.has(id)))
      error([...at, "outcome"], `${outcome} is itself a covariate, or shares an item with one`);
  });
}
