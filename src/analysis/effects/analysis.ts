import { defineAnalysis } from "../analysis.js";
import { setupsFinding } from "../compare/across-setups-finding.js";
import { SHARE_MARGIN } from "../compare/margins.js";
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
  const margins = [
    ...Object.entries(scoreMargins).map(([id, margin]) => `${margin} for ${id}`),
    equivalenceMargin ?? "0.5 points on scales of five or more points, else 0.2 of the people's SD",
    ...(outcomes.some(({ isShare }) => isShare) ? [`${SHARE_MARGIN.size} for a share`] : []),
  ];
  const covariates = rows.find(({ adjusted_for }) => adjusted_for)?.adjusted_for;
  return (
    rows.length > 0 &&
    paragraph(
      "Effects were contrasts of cell means with 95% Welch-Satterthwaite intervals, taken within each respondent who answered several cells; p values were Holm-adjusted over each sample's primary outcomes.",
      rows.some(({ weighted }) => weighted) &&
        "Samples with survey weights were weighted, with design-based (linearised) standard errors.",
      covariates &&
        `They were adjusted for ${listOf(covariates.split(", "))} by least squares, with HC2 errors, or clustered errors where respondents answered several cells.`,
      effectRows(results, "factorial_anova").some(({ f }) => f !== null) && "F tests used Type III sums of squares.",
      outcomes.some(({ isShare }) => isShare) &&
        "Intervals for unweighted, unadjusted shares added one success and one failure to each cell (Agresti & Caffo, 2000).",
      rows.some(({ gap }) => gap !== null) &&
        `A model's effect minus the people's${setups.some(({ kind }) => kind === "twins") ? ", paired for twins," : ""} counted as matched if its 95% interval lay within the margin (${margins.join("; ")}). A default margin was at most half of an effect that people showed.`,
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
