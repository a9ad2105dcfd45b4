import { groupBy } from "../../base/group-by.js";
import { isManipulationCheck } from "../../instrument/answer.js";
import type { Value, Variable } from "../../instrument/variable.js";
import { fleissKappa, krippendorffAlpha, mean, quantile, sampleSd } from "../../stats/index.js";
import { sum } from "../../stats/moments.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import type { Instrument } from "../../study/study.js";
import {
  coefficient,
  integer,
  number,
  SETUP,
  SETUP_QUALITY,
  share,
  WEIGHTING,
  weightingCells,
  yesNo,
} from "../columns.js";
import type { Setup, Similarities } from "../dataset.js";
import { sampleWeights } from "../frame/weights.js";
import { rowsFrom } from "../results.js";
import type { ModelSample } from "../samples.js";
import { present, type Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { itemsShareUnit } from "../units.js";

const UNITS = integer("units", "Units");

interface Unit {
  item: Variable;
  /** One answer from each repeat. */
  answers: Value[];
  /** The persona's survey weight. */
  weight: number;
}

/** One unit for each item, condition and persona with a readable answer in every repeat. Empty below two repeats. */
function unitsOf(study: Instrument, { all, weights, setup }: Pick<ModelSample, "all" | "weights" | "setup">) {
  const repeats = new Set(all.map(({ repeat }) => repeat)).size;
  if (repeats < 2) return { repeats, units: [] };
  // Repeats get different profiles in a conjoint, so their answers to one task need not agree.
  const repeated = study.variables.filter(
    ({ id, measure, constant }) => measure !== "text" && !constant && !conjointColumns(study).has(id),
  );
  // Asking the checks too must change no other result.
  const items = repeated.filter((item) => !(setup.checks && isManipulationCheck(item)));
  const groups = groupBy(all.entries(), ([, { persona, condition }]) => `${persona?.id}\n${condition}`);
  const units = [...groups.values()].flatMap((group): Unit[] =>
    items
      .map((item) => ({
        item,
        answers: present(group.map(([, { answers }]) => answers.get(item.id))),
        weight: weights?.[group[0][0]] ?? 1,
      }))
      .filter(({ answers }) => answers.length === repeats),
  );
  return { repeats, units };
}

function meanOver(units: Unit[], measure: (answers: Value[]) => number): number | null {
  const total = sum(units.map(({ weight }) => weight));
  return total > 0 ? sum(units.map(({ answers, weight }) => weight * measure(answers))) / total : null;
}

function isSteady(answers: Value[]): boolean {
  return answers.every((answer) => answer === answers[0]);
}

function steadyShare(units: Unit[]): number | null {
  return meanOver(units, (answers) => Number(isSteady(answers)));
}

/** The share of questions that got the same answer in every repeat; null if none was answered repeatedly. */
export function consistencyRate(study: Instrument, setup: Setup): number | null {
  const all = setup.respondents;
  const weights = sampleWeights(all.map(({ persona }) => persona?.weight));
  return steadyShare(unitsOf(study, { all, weights, setup }).units);
}

export function consistencyTables(samples: Samples) {
  const { study, models, dataset } = samples;
  // Distances on a rating scale and in a free number's own unit cannot be averaged together.
  const measured = study.variables.some(({ measure, check }) => measure === "rating" && !check) ? "rating" : "number";
  const alike = itemsShareUnit(study.variables.filter(({ measure, check }) => measure === measured && !check));
  const agreement = [
    share("consistency_rate", "Consistency rate"),
    number("mean_sd", "Mean SD", 3),
    coefficient("fleiss_kappa", "Fleiss's kappa", 3),
    coefficient("krippendorff_alpha", "Alpha (interval)", 3),
    coefficient("krippendorff_ordinal", "Alpha (ordinal)", 3),
  ];
  const consistency = tabulate(
    {
      id: "consistency",
      title: "Consistency of models' answers across repeats",
      columns: [...SETUP, integer("repeats", "Repeats"), UNITS, ...agreement, ...SETUP_QUALITY, ...WEIGHTING],
      notes: [
        "A unit is an item in one condition that was readable in every repeat; repeats are the raters.",
        "Consistency rate = share of units with one answer throughout. Alpha = Krippendorff's alpha.",
      ],
      empty: "No setup has two or more repeats.",
    },
    (note) =>
      models.flatMap((model) => {
        const { repeats, units } = unitsOf(study, model);
        if (repeats < 2) return [];
        if (model.weights)
          note("Weights apply to the consistency rate and the mean SD. Kappa and alpha are unweighted.");
        const rated = units.filter(({ item }) => item.measure === measured);
        const ratings = rated.map(({ answers }) => answers.map(Number));
        const { kappa } = fleissKappa({ ratings: units.map(({ answers }) => answers) });
        const alpha = krippendorffAlpha({ ratings });
        if (!alike) note("Mean SD and alpha are not given, because the items differ in unit.");
        else if (ratings.length < units.length) note(`Mean SD and alpha cover ${measured} items only.`);
        if (units.length > 0 && kappa === null)
          note("Kappa and alpha are undefined for a setup that gave one answer to everything.");
        const spread = {
          mean_sd: meanOver(rated, (answers) => (isSteady(answers) ? 0 : (sampleSd(answers.map(Number)) ?? 0))),
          krippendorff_alpha: alpha.interval,
          krippendorff_ordinal: alpha.ordinal,
        };
        return [
          {
            ...model.alone,
            ...weightingCells(model.weights && steadyShare(units.map((unit) => ({ ...unit, weight: 1 })))),
            repeats,
            units: units.length,
            consistency_rate: steadyShare(units),
            fleiss_kappa: kappa,
            ...(alike && spread),
          },
        ];
      }),
  );
  return dataset.similarities ? [consistency, semanticTable(samples, dataset.similarities)] : [consistency];
}

function semanticTable({ study, models }: Samples, { embedder, units, outdated = [] }: Similarities) {
  const threshold = study.definition.analysis.similarityThreshold;
  const bySetup = groupBy(units, ({ setup }) => setup);
  const summary = [
    coefficient("mean_similarity", "Mean similarity", 3),
    coefficient("min_similarity", "Lowest similarity", 3),
  ];
  return tabulate(
    {
      id: "semantic_consistency",
      title: "Semantic consistency of models' explanations across repeats",
      columns: [
        ...SETUP,
        integer("repeats", "Repeats"),
        UNITS,
        ...summary,
        integer("below_threshold", `Units below ${threshold}`),
        yesNo("current", "Up to date"),
        ...SETUP_QUALITY,
      ],
      notes: [
        `A unit is an item in one condition. Its similarity is the mean pairwise cosine of its explanations, embedded by ${embedder}. Repeats = the most explanations that a unit had then.`,
      ],
      empty: "No setup has embedded explanations from two or more repeats.",
    },
    (note) =>
      models.flatMap(({ setup, alone, weights }) => {
        const own = bySetup.get(setup.id) ?? [];
        const repeats = own.reduce((most, { explanations }) => Math.max(most, explanations), 1);
        const current = !outdated.includes(setup.id);
        if (!current)
          note("A setup that is not up to date has explanations that were never embedded. Run twinpanel embed again.");
        else if (own.length > 0 && setup.respondents.some(({ repeat }) => repeat > repeats))
          note("Some repeats gave no explanations.");
        if (own.length === 0 && current) return [];
        if (weights) note("Similarities are unweighted.");
        const values = own.map(({ similarity }) => similarity);
        const below = values.filter((value) => value < threshold).length;
        return [
          {
            ...alone,
            repeats: own.length > 0 ? repeats : null,
            units: values.length,
            mean_similarity: mean(values),
            min_similarity: quantile(values, 0),
            below_threshold: own.length > 0 ? below : null,
            current,
          },
        ];
      }),
  );
}

export const consistencyRows = rowsFrom<typeof consistencyTables>();
