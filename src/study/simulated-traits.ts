import { normal, seededRandom } from "../base/random.js";
import { sumOf } from "../base/sum-of.js";
import { covariateVariables } from "./covariates.js";
import type { Instrument, Study } from "./study.js";

/** In standard deviations of one item, for each of the trait's: how far a trait moves the answers that it is behind. */
const SHIFT = { ownItems: 0.9, allCovariates: 0.7, outlook: 0.9 };

/** The trait that lets twins predict their people in a study with corrected estimates. No id has this form. */
const OUTLOOK = "(outlook)";

/** The covariates of the analysis, and any others that the simulation names. */
export function covariateNames({ definition: { analysis, simulation } }: Instrument): string[] {
  const declared = (simulation?.covariates ?? []).map(({ covariate }) => covariate);
  return [...new Set([...(analysis.effects?.covariates ?? []), ...declared])];
}

/**
 * The traits of simulated respondents. Each covariate has one, which decides the answer to it and moves the outcomes.
 * A trait derives from the respondent's name, so a simulated twin has those of its person.
 */
export function simulatedTraits(study: Study) {
  const { simulation, analysis } = study.definition;
  const declared = simulation?.covariates;
  const names = covariateNames(study);
  const behind = new Map(names.flatMap((name) => covariateVariables(study, name).map(({ id }) => [id, name] as const)));

  const levelOf = (respondent: string, trait: string) =>
    normal(seededRandom(JSON.stringify([study.id, respondent, trait])));

  function slopesOn(variable: string): { covariate: string; shift: number }[] {
    const own = behind.get(variable);
    if (own !== undefined) return [{ covariate: own, shift: SHIFT.ownItems }];
    const slopes =
      declared?.filter(({ outcome }) => covariateVariables(study, outcome).some(({ id }) => id === variable)) ??
      names.map((covariate) => ({ covariate, shift: SHIFT.allCovariates / Math.sqrt(names.length) }));
    return analysis.corrected ? [...slopes, { covariate: OUTLOOK, shift: SHIFT.outlook }] : slopes;
  }

  return {
    /** The respondent's trait behind this variable, as a standard normal deviate. Null if it is no covariate. */
    levelBehind(variable: string, respondent: string): number | null {
      const trait = behind.get(variable);
      return trait === undefined ? null : levelOf(respondent, trait);
    },
    /** How far the respondent's traits move an answer, in standard deviations. */
    shift: (variable: string, respondent: string) =>
      sumOf(slopesOn(variable), ({ covariate, shift }) => shift * levelOf(respondent, covariate)),
  };
}

/** An option's place from -1, the first, to 1, the last. A trait moves a choice towards the later options. */
export function optionPlace(index: number, options: number): number {
  return options > 1 ? (2 * index) / (options - 1) - 1 : 0;
}
