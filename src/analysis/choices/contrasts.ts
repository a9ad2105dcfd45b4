import { groupBy } from "../../base/group-by.js";
import { mean, pairedT } from "../../stats/index.js";
import { DF, DIFFERENCE, integer, interval, number, P, SETUP, setupWithout, text } from "../columns.js";
import { modelOf } from "../dataset.js";
import { listOf } from "../prose/prose.js";
import { setupLabel } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";
import { about, type ChoiceMeasure, type Choices, type ModelChoices } from "./choice-samples.js";
import { type Slice, WHOLE } from "./design.js";
import { completeMean } from "./design-mean.js";
import { gapNote, JUDGE, MEASURE } from "./layout.js";
import { pairsOver } from "./once-per-model.js";

interface Side {
  /** The side's label, the same in all pairs of a test. */
  name: string;
  sample: ModelChoices;
  slice?: Slice;
}

interface Pair {
  contrast: "variants" | "base" | "sizes";
  a: Side;
  b: Side;
  measures: ChoiceMeasure[];
}

const MEASURES: ChoiceMeasure[] = ["cdgap", "utility", "consistency"];

/** The sample to compare with: `model` under prompt `variant`, at the same temperature or else at its only one. */
function counterpart({ models }: Choices, { setup }: ModelChoices, model: string, variant: string) {
  const candidates = models.filter(
    ({ setup: other }) =>
      other.model === model &&
      other.variant === variant &&
      other.role === setup.role &&
      other.images === setup.images &&
      other.asking === setup.asking &&
      other.language === setup.language &&
      other.origin === setup.origin,
  );
  const alike = candidates.find((other) => other.setup.temperature === setup.temperature);
  return alike ?? (candidates.length === 1 ? candidates[0] : undefined);
}

function pairsOf(choices: Choices, note: AddNote): Pair[] {
  const { compare, baseVariants } = choices.dataset.study.definition.analysis.choices;
  const variants = compare.flatMap(({ a, b }) =>
    choices.models.flatMap((sample): Pair[] => {
      const other = sample.setup.variant === a && counterpart(choices, sample, sample.setup.model, b);
      if (!other) return [];
      return [{ contrast: "variants", a: { name: a, sample }, b: { name: b, sample: other }, measures: MEASURES }];
    }),
  );
  const unmatched: string[] = [];
  const bases = choices.models.flatMap((sample): Pair[] => {
    const { traits, variant } = sample.setup;
    if (traits.base === undefined) return [];
    const baseVariant = new Map(Object.entries(baseVariants)).get(variant) ?? variant;
    const base = counterpart(choices, sample, traits.base, baseVariant);
    if (!base) unmatched.push(setupLabel(sample.setup));
    if (!base) return [];
    const [a, b] = [
      { name: variant, sample },
      { name: `base, ${baseVariant}`, sample: base },
    ];
    return [{ contrast: "base", a, b, measures: MEASURES }];
  });
  if (unmatched.length > 0) note(`No single setup of the base model matches ${listOf(unmatched, 8)}.`);
  const sizes = choices.models.map((sample): Pair => {
    const side = (balance: string) => ({ name: balance, sample, slice: { ...WHOLE, balance } });
    return { contrast: "sizes", a: side("balanced"), b: side("imbalanced"), measures: ["cdgap"] };
  });
  return [...variants, ...bases, ...sizes];
}

function differencesOf(choices: Choices, note: AddNote) {
  return pairsOf(choices, note).flatMap(({ contrast, a, b, measures }) =>
    measures.flatMap((measure) => {
      const valueIn = ({ sample, slice }: Side) => completeMean(sample.measure(measure, slice));
      const [value_a, value_b] = [valueIn(a), valueIn(b)];
      if (value_a === null || value_b === null) return [];
      const { role, variant, temperature, images, asking, language = null, origin } = a.sample.setup;
      const named = { role, variant, temperature, images, asking, language, origin, contrast, a: a.name, b: b.name };
      const { model: other_model, temperature: other_temperature } = b.sample.setup;
      const values = { model: a.sample.setup.model, other_model, other_temperature, value_a, value_b };
      return {
        key: JSON.stringify([named, measure]),
        test: about(measure, named, choices),
        values,
        setup: a.sample.setup,
        other: b.sample.setup,
      };
    }),
  );
}

export function contrastTables(choices: Choices) {
  const sides = [text("contrast", "Contrast"), text("a", "A"), text("b", "B"), MEASURE];
  const notes = [
    "A and B are one model's prompts (variants), a tuned model and its base, or balanced and imbalanced sizes; the setup named is A's.",
    gapNote(choices),
  ];
  const empty = "No model has complete answers under two compared variants, or beside its base.";
  const tests = {
    id: "choice_contrasts" as const,
    title: "Paired comparisons over models",
    columns: [
      ...setupWithout("model"),
      ...sides,
      integer("pairs", "Pairs"),
      number("mean_a", "M (A)"),
      number("mean_b", "M (B)"),
      ...[DIFFERENCE, ...interval(), number("t", "t"), DF, P, ...JUDGE],
    ],
    notes: ["Two-sided paired t tests of A minus B, unadjusted.", ...notes],
    empty,
  };
  const pairs = {
    id: "choice_contrast_pairs" as const,
    title: "The pairs behind each comparison",
    detail: true,
    columns: [
      ...SETUP,
      ...sides,
      text("other_model", "Model B"),
      number("other_temperature", "Temperature B"),
      ...[number("value_a", "Value A"), number("value_b", "Value B"), DIFFERENCE, ...JUDGE],
    ],
    notes,
    empty,
  };
  return [
    tabulate(tests, (note) =>
      [...groupBy(differencesOf(choices, note), ({ key }) => key).values()].map((group) => {
        const { x, y } = pairsOver(
          group,
          ({ values }) => values.value_a,
          ({ values }) => values.value_b,
        );
        if (new Set(group.map(({ other }) => modelOf(other))).size < x.length)
          note("Some models share a base, so their pairs are not independent and p is too small.");
        const { meanDiff, ciLow, ciHigh, ...test } = pairedT({ x, y });
        const means = { mean_a: mean(x), mean_b: mean(y), difference: meanDiff, ci_low: ciLow, ci_high: ciHigh };
        return { ...group[0].test, pairs: x.length, ...means, ...test };
      }),
    ),
    tabulate(pairs, (note) =>
      differencesOf(choices, note).map(({ test, values }) => ({
        ...test,
        ...values,
        difference: values.value_a - values.value_b,
      })),
    ),
  ];
}
