import type { Variable } from "../instrument/variable.js";
import { backgroundVariables } from "./languages/variable.js";
import type { Instrument } from "./study.js";

/** The columns that a covariate is made of: a score's items, or one demographic or questionnaire variable. */
export function covariateVariables(study: Instrument, name: string): Variable[] {
  const score = study.scores.find(({ id }) => id === name);
  return (
    score?.items ?? [...backgroundVariables(study), ...study.variables].filter(({ id }) => id === name).slice(0, 1)
  );
}
