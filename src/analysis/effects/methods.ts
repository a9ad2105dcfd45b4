import { groupBy } from "../../base/group-by.js";
import { isMarginStated, knownMargin, SHARE_MARGIN } from "../compare/margins.js";
import { showsEffect } from "../compare/rows.js";
import { outcomeName, variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { tellsEffects } from "../study-kind.js";
import { isRating } from "../units.js";
import { restsOnRepeats } from "./comparisons.js";
import type { PlannedOutcome } from "./plan.js";
import { effectsPlan } from "./plan.js";
import { effectRows } from "./tables.js";

/** The margin of each outcome, as the study or the defaults give it. */
function marginSentence(results: Results): string {
  const { study, setups } = results.dataset;
  const primary = effectsPlan(study).outcomes.filter((outcome) => outcome.primary);
  const wordsFor = ({ isShare, score }: PlannedOutcome) => {
    const size = isShare ? SHARE_MARGIN.size * 100 : knownMargin(study, score);
    return size === null
      ? "0.2 of the people's SD"
      : `${size}${isShare ? " percentage points" : isRating(score) ? " points" : ""}`;
  };
  const groups = [...groupBy(primary, wordsFor)];
  const margins = groups.map(([words, own]) =>
    groups.length > 1
      ? `${words} for ${listOf(
          own.map(({ id }) => outcomeName(study, id).phrase),
          2,
        )}`
      : words,
  );
  const isNarrowed = effectRows(results, "effects").some(({ kind, ...row }) => {
    const outcome = primary.find(({ id }) => id === row.outcome);
    return (
      kind === "people" &&
      outcome &&
      (outcome.isShare || !isMarginStated(study, outcome.score)) &&
      showsEffect({ kind, ...row })
    );
  });
  return paragraph(
    `A model matched an effect if the 95% interval of its effect minus the people's${setups.some(({ kind }) => kind === "twins") ? ", paired for twins," : ""} lay within a margin around zero.`,
    `The margin was ${listOf(margins)}.`,
    isNarrowed &&
      "It was narrowed to half of the people's effect if that effect was significant and its half was the smaller value.",
  );
}

export function effectsMethods(results: Results): string | false {
  const rows = effectRows(results, "effects").filter(({ primary, estimate }) => primary && estimate !== null);
  const { study, setups } = results.dataset;
  const outcomes = effectsPlan(study).outcomes.filter(({ primary }) => primary);
  const covariates = rows.find(({ adjusted_for }) => adjusted_for)?.adjusted_for;
  const isWithin = setups.some(({ kind }) => kind === "personas") || outcomes.some(({ levels }) => levels.length > 1);
  const isPlain = (isShare: boolean) =>
    rows.some(
      (row) =>
        !row.adjusted_for &&
        outcomes.some((one) => one.id === row.outcome && one.isShare === isShare && !(isShare && row.weighted)),
    );
  const contrasts = new Set(rows.map(({ outcome, contrast }) => `${outcome}\n${contrast}`)).size;
  const weighted = new Set(
    rows.flatMap((row) =>
      row.weighted
        ? row.kind === "people"
          ? "the participants"
          : `the respondents of ${setupNamer(setups)(row)}`
        : [],
    ),
  );
  const hasFTests =
    tellsEffects(results) &&
    outcomes.some(({ design }) => design.cells.length > 2) &&
    effectRows(results, "factorial_anova").some(({ f }) => f !== null);
  return (
    rows.length > 0 &&
    paragraph(
      `Effects were estimated${setups.length > 0 ? ", separately for people and for each model," : ""} as contrasts between means, with 95% intervals.`,
      isPlain(false) &&
        `${covariates ? "Without covariates, these" : "These"} were Welch's t intervals, which do not assume equal variances.`,
      isPlain(true) && "Intervals for shares added one success and one failure to each cell (Agresti & Caffo, 2000).",
      isWithin &&
        "Where a respondent contributed to several of these means, the contrast was taken within respondents.",
      weighted.size > 0 &&
        `Survey weights were applied to ${listOf(weighted, 3)}, with design-based (linearised) standard errors.`,
      restsOnRepeats(rows, results) &&
        "Where a model sampled its answers or was shown something random, its few repeats could agree by chance, so a minimum variance was assumed. That minimum was the people's variance times (R × df + 4) / (df + 4), where R is the ratio of the model's variance to the people's, averaged over all conditions, and df is the number of degrees of freedom behind R.",
      covariates &&
        `Effects were adjusted for ${listOf(covariates.split(", ").map((id) => variablePhrase(study, id)))} by least squares, with heteroscedasticity-consistent (HC2) standard errors${isWithin ? ", or clustered ones for contrasts within respondents" : ""}.`,
      hasFTests && "The F tests of the experimental factors used Type III sums of squares (factorial_anova.csv).",
      contrasts > 1 &&
        "The p values printed are not corrected for multiple tests; Holm's correction over the contrasts that could be tested in each sample is reported separately.",
      rows.some(({ gap }) => gap !== null) && marginSentence(results),
    )
  );
}
