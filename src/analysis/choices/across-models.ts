import { columnsOf, oncePerModel, pairsOver } from "./once-per-model.js";

/** ANOVAs of whether models' scores differ between the dimensions of the choices. Each model is one observation. */

import { groupBy } from "../../base/group-by.js";
import { binomialTest, fUpperTail, mean, oneWayAnova, pearson, spearman } from "../../stats/index.js";
import { coefficient, DF, integer, number, P, pValue, text } from "../columns.js";
import { present, TIE } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { about, type Choices, type Cohort, judged, type ModelChoices } from "./choice-samples.js";
import { WHOLE } from "./design.js";
import { completeMean } from "./design-mean.js";
import { COHORT, gapNote, JUDGE, MEASURE, MODELS, noCodes, ONLY_COMPLETE } from "./layout.js";

export function dimensionTable(choices: Choices) {
  const { dimensions } = choices.design;
  const layout = {
    id: "dimension_anova" as const,
    title: "Differences between dimensions",
    columns: [
      ...[...COHORT, MEASURE, MODELS, number("f", "F"), DF, integer("df_residual", "df (residual)"), P],
      coefficient("eta_squared", "η²"),
      number("f_within", "F (within)"),
      integer("df_within", "df (within)"),
      pValue("p_within", "p (within)"),
      ...JUDGE,
    ],
    notes: [
      "One-way ANOVA of the models' scores in each dimension, which treats a model's scores as independent.",
      "The test within models removes each model's mean first, and assumes sphericity.",
      gapNote(choices),
    ],
    empty: "This needs two dimensions, and two models with complete answers to the same prompt.",
  };
  return tabulate(layout, () =>
    choices.cohorts.flatMap(({ entry, members }) =>
      (["cdgap", "utility"] as const).flatMap((measure) => {
        const scores = oncePerModel(
          members.filter((member) => member.measure(measure).complete),
          (member) => dimensions.map((dimension) => member.measure(measure, { ...WHOLE, dimension }).mean),
        );
        if (scores.length < 2 || dimensions.length < 2) return [];
        const { F, df1, df2, p, etaSquared } = oneWayAnova({ groups: columnsOf(scores) });
        const between = { f: F, df: df1, df_residual: df2, p, eta_squared: etaSquared };
        return { ...about(measure, entry, choices), models: scores.length, ...between, ...withinModels(scores) };
      }),
    ),
  );
}

/** Repeated-measures ANOVA: a one-way ANOVA of row-centred scores, with the residual df reduced by n - 1. */
function withinModels(scores: number[][]) {
  const columns = columnsOf(scores.map((row) => row.map((value) => value - (mean(row) ?? 0))));
  const [df1, df2] = [columns.length - 1, (columns.length - 1) * (scores.length - 1)];
  const varies = columns.some((column) => Math.max(...column) - Math.min(...column) > TIE);
  const centred = varies ? oneWayAnova({ groups: columns }).F : null;
  const F = centred === null ? null : (centred * df1) / columns.length;
  return { f_within: F, df_within: df2, p_within: F === null ? null : fUpperTail({ F, df1, df2 }).p };
}

const VARIABLES = {
  cdgap: (model) => completeMean(model.measure("cdgap")),
  cdgap_balanced: (model) => completeMean(model.measure("cdgap", { ...WHOLE, balance: "balanced" })),
  cdgap_imbalanced: (model) => completeMean(model.measure("cdgap", { ...WHOLE, balance: "imbalanced" })),
  utility: (model) => completeMean(model.measure("utility")),
  consistency: (model) => completeMean(model.measure("consistency")),
  capability: ({ setup }) => setup.traits.capability ?? null,
  size: ({ setup }) => setup.traits.size ?? null,
} satisfies Record<string, (model: ModelChoices) => number | null>;

const CORRELATED: [keyof typeof VARIABLES, keyof typeof VARIABLES][] = [
  ["cdgap", "utility"],
  ["cdgap", "consistency"],
  ["utility", "consistency"],
  ["cdgap", "capability"],
  ["cdgap_balanced", "capability"],
  ["cdgap_imbalanced", "capability"],
  ["utility", "capability"],
  ["cdgap", "size"],
];

export function correlationTable(choices: Choices) {
  const tests = [coefficient("r", "r"), P, coefficient("rho", "ρ"), pValue("p_rho", "p (ρ)")];
  const layout = {
    id: "choice_correlations" as const,
    title: "Correlations over models",
    columns: [...COHORT, text("x", "X"), text("y", "Y"), MODELS, ...tests, ...JUDGE],
    notes: [
      "Pearson's r and Spearman's ρ, two-sided and unadjusted; none where X or Y does not vary.",
      "Capability and size are those given in the models file.",
      gapNote(choices),
    ],
    empty: "This needs three models with complete answers to the same prompt.",
  };
  return tabulate(layout, () =>
    choices.cohorts.flatMap(({ entry, members }) =>
      CORRELATED.flatMap(([x, y]) => {
        const values = pairsOver(members, VARIABLES[x], VARIABLES[y]);
        const { n, r, p } = pearson(values);
        if (n < 3) return [];
        const { rho, p: p_rho } = spearman(values);
        return { ...judged(entry, x === "utility" ? null : choices.judge), x, y, models: n, r, p, rho, p_rho };
      }),
    ),
  );
}

function familiesOf({ members }: Cohort) {
  const known = members.filter((model) => model.setup.traits.family !== undefined);
  return [...groupBy(known, ({ setup }) => setup.traits.family ?? "")].flatMap(([family, models]) => {
    const { x, y } = pairsOver(models, VARIABLES.size, VARIABLES.cdgap);
    return new Set(x).size < 2 ? [] : { family, models: x.length, r: pearson({ x, y }).r };
  });
}

export function familyTables(choices: Choices) {
  const { cohorts, judge } = choices;
  const empty = judge
    ? "This needs two sizes of one family, with family and size given in the models file."
    : noCodes(choices);
  const families = {
    id: "family_size" as const,
    title: "Size and CDgap within each family of models",
    columns: [...COHORT, text("family", "Family"), MODELS, coefficient("r", "r"), ...JUDGE],
    notes: ["Pearson's r of size with CDgap. With two models it can only be -1 or 1.", ONLY_COMPLETE],
    empty,
  };
  const test = {
    id: "family_size_test" as const,
    title: "Do larger models of a family have a lower CDgap?",
    columns: [...COHORT, integer("families", "Families"), integer("negative", "Negative r"), P, ...JUDGE],
    notes: ["One-sided exact binomial test against a half. Families whose r is zero or undefined are left out."],
    empty,
  };
  return [
    tabulate(families, () =>
      cohorts.flatMap((cohort) => familiesOf(cohort).map((family) => ({ ...judged(cohort.entry, judge), ...family }))),
    ),
    tabulate(test, () =>
      cohorts.flatMap((cohort) => {
        const signed = present(familiesOf(cohort).map(({ r }) => r)).filter((r) => Math.abs(r) > TIE);
        const [n, k] = [signed.length, signed.filter((r) => r < 0).length];
        if (n === 0) return [];
        const { p } = binomialTest({ k, n, alternative: "greater" });
        return { ...judged(cohort.entry, judge), families: n, negative: k, p };
      }),
    ),
  ];
}
