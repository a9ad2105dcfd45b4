import type { Variable } from "../instrument/variable.js";
import type { Instrument } from "./study.js";

/** The columns that a covariate is made of: a score's items, or one demographic or questionnaire variable. */
export function covariateVariables({ scores, demographicVariables, variables }: Instrument, name: string): Variable[] {
  const score = scores.find(({ id }) => id === name);
  return score?.items ?? [...demographicVariables, ...variables].filter(({ id }) => id === name).slice(0, 1);
}
