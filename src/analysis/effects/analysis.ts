import { defineAnalysis } from "../analysis.js";
import { setupsFinding } from "../compare/across-setups-finding.js";
import { SHARE_MARGIN } from "../compare/margins.js";
import { variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import type { Results } from "../results.js";
import { studyKind } from "../study-kind.js";
import { modelsFinding, peopleFinding } from "./findings.js";
import { groupsFinding } from "./groups-finding.js";
import { effectsHeadline } from "./headline.js";
import { effectsPlan } from "./plan.js";
import { effectRows, effectTables } from "./tables.js";

function methods(results: Results): string | false {
  const rows = effectRows(results, "effects");
  const { study, setups } = results.dataset;
  const { outcomes } = effectsPlan(study);
  const { equivalenceMargin, scoreMargins } = study.definition.analysis;
  const hasShares = outcomes.some(({ isShare }) => isShare);
  const usual =
    equivalenceMargin ?? "0.5 points on scales of five or more points, and otherwise 0.2 of the people's SD";
  const margins = [
    ...Object.entries(scoreMargins).map(([id, margin]) => `${margin} for ${variablePhrase(study, id)}`),
    ...(outcomes.some(({ isShare }) => !isShare) ? [usual] : []),
    ...(hasShares ? [`${SHARE_MARGIN.size * 100} percentage points for a share`] : []),
  ];
  const covariates = rows.find(({ adjusted_for }) => adjusted_for)?.adjusted_for;
  const isWithin = setups.some(({ kind }) => kind === "personas") || outcomes.some(({ levels }) => levels.length > 1);
  return (
    rows.length > 0 &&
    paragraph(
      `Effects were estimated${setups.length > 0 ? ", separately for people and for each model," : ""} as contrasts between means, with 95% t intervals${rows.some(({ adjusted_for }) => !adjusted_for) ? ` (Welch and Satterthwaite's${rows.some(({ adjusted_for }) => adjusted_for) ? ", where not adjusted" : ""})` : ""}.`,
      isWithin &&
        "Where a respondent contributed to several of these means, the contrast was taken within respondents.",
      "Within each sample, p values were adjusted over the primary outcomes by Holm's method.",
      rows.some(({ weighted }) => weighted) &&
        "Samples with survey weights were weighted, with design-based (linearised) standard errors.",
      covariates &&
        `Effects were adjusted for ${listOf(covariates.split(", ").map((id) => variablePhrase(study, id)))} by least squares, with heteroscedasticity-consistent (HC2) standard errors${isWithin ? ", or clustered ones for contrasts within respondents" : ""}.`,
      effectRows(results, "factorial_anova").some(({ f }) => f !== null) &&
        "Main effects and interactions were tested by F tests with Type III sums of squares.",
      hasShares &&
        "Intervals for unweighted, unadjusted shares added one success and one failure to each cell (Agresti & Caffo, 2000).",
      rows.some(({ gap }) => gap !== null) &&
        `A model matched an effect if the 95% interval of its effect minus the people's${setups.some(({ kind }) => kind === "twins") ? ", paired for twins," : ""} lay within a margin around zero (${margins.join("; ")}). A margin that the study did not set was narrowed to at most half of an effect that people showed.`,
    )
  );
}

export default defineAnalysis({
  title: "Effects",
  tables: effectTables,
  figures: () => import("./figures.js"),
  findings: [
    peopleFinding,
    modelsFinding,
    groupsFinding,
    setupsFinding("effects_by_setup", ["effect_by_setup"], (results) =>
      studyKind(results) === "choices" ? null : "setups",
    ),
  ],
  headline: (results) => (studyKind(results) === "experiment" ? effectsHeadline(results) : []),
  methods,
});
