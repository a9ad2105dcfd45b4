import { groupBy } from "../../base/group-by.js";
import { mean, oneWayAnova, pearson, spearman } from "../../stats/index.js";
import type { CodedTexts } from "../coded-texts.js";
import { coefficient, integer, pValue, text } from "../columns.js";
import type { Setup } from "../dataset.js";
import { present } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { about, type Choices, judged, type ModelChoices } from "./choice-samples.js";
import { completeMean } from "./design-mean.js";
import { COHORT, JUDGE, MEASURE, MODELS, ONLY_COMPLETE } from "./layout.js";
import { columnsOf, oncePerModel } from "./once-per-model.js";
import type { JudgedGap } from "./rationale-tables.js";
import { tallyRationales } from "./rationales.js";

/** A model's score under one `level`: a wording of the prompt, or a coder. */
interface Observation {
  setup: Setup;
  level: string;
  score: number | null;
}

/** How well models' scores agree across levels (prompt wordings or coders). Models that lack a level are left out. */
function agreement(observations: Observation[]) {
  const scored = observations.filter(({ score }) => score !== null);
  const levels = [...groupBy(scored, ({ level }) => level).keys()];
  const bySettings = [...groupBy(scored, ({ setup }) => setup.model).values()];
  const rows = oncePerModel(
    bySettings.map((own) => ({ setup: own[0].setup, own })),
    ({ own }) => levels.map((level) => own.find((one) => one.level === level)?.score ?? null),
  );
  if (levels.length < 2 || rows.length < 2) return null;

  const columns = columnsOf(rows);
  const pairs = rows.length < 3 ? [] : columns.flatMap((x, at) => columns.slice(at + 1).map((y) => ({ x, y })));
  const summary = (name: string, values: (number | null)[]) =>
    values.length === 0 || values.includes(null)
      ? {}
      : { [`mean_${name}`]: mean(values), [`min_${name}`]: Math.min(...present(values)) };
  const [byModel, byLevel] = [oneWayAnova({ groups: rows }), oneWayAnova({ groups: columns })];
  const cells = {
    models: rows.length,
    levels: levels.length,
    ...summary(
      "r",
      pairs.map((pair) => pearson(pair).r),
    ),
    ...summary(
      "rho",
      pairs.map((pair) => spearman(pair).rho),
    ),
    eta_squared_model: byModel.etaSquared,
    p_model: byModel.p,
    eta_squared_level: byLevel.etaSquared,
    p_level: byLevel.p,
  };
  return { levels, cells };
}

function acrossParaphrases(choices: Choices) {
  return choices.dataset.study.definition.analysis.choices.paraphrases.flatMap((variants) => {
    const cohorts = choices.cohorts.filter(({ entry }) => variants.some((variant) => variant === entry.variant));
    const alike = groupBy(cohorts, ({ entry }) => JSON.stringify({ ...entry, variant: null }));
    return [...alike.values()].flatMap((group) =>
      (["cdgap", "utility"] as const).flatMap((measure) => {
        const found = agreement(
          group
            .flatMap(({ members }) => members)
            // Skip a wording that changes no choice's prompt: it would agree with the baseline trivially.
            .filter(({ setup }) => choices.design.choices.some(({ item }) => !setup.unchangedItems?.includes(item)))
            .map((member) => {
              const { setup } = member;
              return { setup, level: setup.variant, score: completeMean(member.measure(measure)) };
            }),
        );
        const entry = { ...group[0].entry, variant: variants[0] ?? null, across: "paraphrases" };
        return found ? { ...about(measure, entry, choices), ...found.cells } : [];
      }),
    );
  });
}

/** One model's score under each coder, on only the texts that all coders coded, so that scores are comparable. */
function onSharedTexts(member: ModelChoices, judges: CodedTexts[], { source, design, plan }: Choices): Observation[] {
  if (!plan || judges.length < 2) return [];
  const writers = member.sample.all;
  return judges.map((judge) => {
    const rankings = new Map(
      writers.map(({ id }) => {
        const own = [...(judge.rankings.get(id) ?? [])];
        return [id, new Map(own.filter(([item]) => judges.every((other) => other.rankings.get(id)?.has(item))))];
      }),
    );
    const gap = tallyRationales(source.conditions, design, { ...judge, rankings }, plan.groups).gap(plan.weighting);
    return { setup: member.setup, level: judge.coder.name, score: completeMean(gap(member.sample)) };
  });
}

function acrossJudges(choices: Choices, gaps: JudgedGap[]) {
  const { cohorts, judge: main } = choices;
  const alike = gaps.filter(
    ({ judge }) => judge.codebook.version === main?.codebook.version && judge.coder.origin === main.coder.origin,
  );
  // Drop judges (coding models) with incomplete data, or few texts would be common to all.
  const bySample = groupBy(
    alike.filter(({ gap }) => gap.complete),
    ({ sample }) => sample,
  );
  return cohorts.flatMap(({ entry, members }) => {
    const found = agreement(
      members.flatMap((member) =>
        onSharedTexts(member, bySample.get(member)?.map(({ judge }) => judge) ?? [], choices),
      ),
    );
    if (!found) return [];
    return {
      ...judged(entry, main),
      judge: found.levels.join("; "),
      across: "judges",
      measure: "cdgap",
      ...found.cells,
    };
  });
}

export function robustnessTable(choices: Choices, gaps: JudgedGap[]) {
  const layout = {
    id: "choice_robustness" as const,
    title: "Robustness across paraphrases and judges",
    columns: [
      ...[...COHORT, text("across", "Across"), MEASURE, MODELS, integer("levels", "Levels")],
      coefficient("mean_r", "Mean r"),
      coefficient("min_r", "Lowest r"),
      coefficient("mean_rho", "Mean ρ"),
      coefficient("min_rho", "Lowest ρ"),
      coefficient("eta_squared_model", "η² (model)"),
      pValue("p_model", "p (model)"),
      coefficient("eta_squared_level", "η² (level)"),
      pValue("p_level", "p (level)"),
      ...JUDGE,
    ],
    notes: [
      "A level is a wording or a judge; only models with a score under every level count, and judges are compared on the texts that all coded.",
      "Correlations are between each two levels, and each η² is from a one-way ANOVA of its own.",
      ONLY_COMPLETE,
    ],
    empty: "This needs two models with complete answers under the same paraphrases, or coded by the same judges.",
  };
  return tabulate(layout, () => [...acrossParaphrases(choices), ...acrossJudges(choices, gaps)]);
}
