import { categoriesOf } from "../../instrument/variable.js";
import { backgroundVariables } from "../../study/languages/variable.js";
import type { Study } from "../../study/study.js";
import { ALPHA, type Finding } from "../analysis.js";
import { holmAdjusted } from "../compare/holm.js";
import { capitalised } from "../prose/apa.js";
import { decimal } from "../prose/numbers.js";
import { variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph, pEquals } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import { unweighted } from "../prose/unweighted.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import { anovaRows } from "./tables.js";

const MOST_NAMED = 4;

/** Names the answers that were compared, where the study file leaves others out. */
function groupsCompared(study: Study, factor: string, levels: string[] | undefined): string | false {
  const variable = backgroundVariables(study).find(({ id }) => id === factor);
  const named = (variable ? categoriesOf(variable) : []).filter(({ value }) => levels?.includes(String(value)));
  return (
    named.length > 0 && `Only people who answered ${named.map(({ label }) => `“${label}”`).join(" or ")} were included.`
  );
}

function factorParagraph(results: Results, factor: string, levels: string[] | undefined): string {
  const { study } = results.dataset;
  const [robust = [], classical = []] = (["anova_hc3", "anova_type_1"] as const).map((table) =>
    withNumbers(anovaRows(results, table), "f", "p", "df", "df_residual").filter(
      (row) => row.factor === factor && row.effect !== "condition",
    ),
  );
  // The robust test is undefined where a cell has no variance, and the classical one then stands in for all scores.
  const isRobust = robust.length >= classical.length;
  const tests = isRobust ? robust : classical;
  if (tests.length === 0) return "";

  const adjusted = holmAdjusted(tests.map(({ p }) => p));
  const clear = tests.filter(({ p }) => p < ALPHA);
  const kept = tests.filter((_, place) => (adjusted[place] ?? 1) < ALPHA);
  const claim = ({ score, effect }: (typeof tests)[number]) =>
    `${effect === "interaction" ? "the interaction with condition" : "the main effect"} on ${scorePhrase(study, score)}`;
  const told = clear.toSorted((first, second) => first.p - second.p).slice(0, MOST_NAMED);
  return paragraph(
    `The conditions were crossed with the answer to ${variablePhrase(study, factor)} in two-way ${unweighted(results.dataset)}ANOVAs${isRobust ? " that allow for unequal variances (Type II tests)" : " (Type I tests)"}.`,
    groupsCompared(study, factor, levels),
    clear.length === 0 &&
      "That answer had no clear main effect on any score tested, and no clear interaction with condition.",
    ...told.map(
      (row) =>
        `${capitalised(claim(row))} was significant, F(${row.df}, ${row.df_residual}) = ${decimal(row.f)}, ${pEquals(row.p)}.`,
    ),
    clear.length > told.length && "The supplement has further significant effects.",
    clear.length > 0 &&
      clear.length === told.length &&
      clear.length < tests.length &&
      "The remaining tests of this grouping, as a main effect or in interaction with condition, were not significant.",
    clear.length > 0 &&
      tests.length > 1 &&
      `After Holm's correction across all tests of this grouping, ${kept.length === 0 ? "no effect" : kept.length === clear.length ? "every significant effect" : `only ${listOf(kept.map(claim), MOST_NAMED)}`} remained significant.`,
  );
}

export const anovaFinding: Finding = {
  topic: "Differences between groups of people",
  table: "anova_hc3",
  part: "people",
  say: (results) =>
    results.dataset.study.definition.analysis.anova.map(({ factor, levels }) =>
      factorParagraph(results, factor, levels),
    ),
};
