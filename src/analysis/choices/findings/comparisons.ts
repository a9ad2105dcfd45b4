import { groupBy } from "../../../base/group-by.js";
import { entryOf } from "../../../base/record.js";
import { counted } from "../../../base/words/counted.js";
import { ALPHA, type Finding } from "../../analysis.js";
import type { Display } from "../../display.js";
import { grouped } from "../../display.js";
import { amount, capitalised, withInterval } from "../../prose/apa.js";
import { coefficient, count, decimal, percent, pValue } from "../../prose/numbers.js";
import { listOf, paragraph, pEquals, spoken } from "../../prose/prose.js";
import type { Results } from "../../results.js";
import { mostReal, withNumbers } from "../../results.js";
import type { ChoiceMeasure } from "../choice-samples.js";
import { cohortKey, cohortNamer, judgeSentence, MEASURE_TITLES, promptName, withoutParaphrases } from "../names.js";
import { choiceRows } from "../tables.js";
import { hasModels, printedAs, valueText } from "./measured.js";

const MOST = { cohorts: 3, comparisons: 4 };
const MEASURES = ["utility", "cdgap"] as const;

const SUBJECTS: Record<string, string> = {
  utility: "the share of decisions for the larger party",
  cdgap: "CDgap",
  consistency: "the share of choices kept in both orders",
};
const subjectFor = (measure: unknown) => entryOf(SUBJECTS, String(measure)) ?? spoken(measure);
const titleFor = (measure: ChoiceMeasure) => `${MEASURE_TITLES[measure]}${measure === "cdgap" ? "" : " (%)"}`;

/** The groups of models that were asked alike, the largest first, each with its means in the dimensions. */
function cohortsOf(results: Results) {
  const rows = withoutParaphrases(
    mostReal(withNumbers(choiceRows(results, "choice_measures_by_variant"), "mean", "models")),
    results,
  ).filter(({ dimension }) => dimension !== null);
  const name = cohortNamer(rows);
  return [...groupBy(rows, cohortKey)]
    .sort(([, [first]], [, [second]]) => second.models - first.models)
    .slice(0, MOST.cohorts)
    .map(([key, own]) => ({ key, name: name(own[0]), rows: own }));
}

/** "from 61.0% for age to 70.0% for gender". */
function extremes(rows: { measure: string | null; dimension: string | null; mean: number }[]): string | null {
  const sorted = rows.toSorted((first, second) => first.mean - second.mean);
  const [low, high] = [sorted[0], sorted.at(-1)];
  if (!low || !high || low === high) return null;
  const [from, to] = [low, high].map((row) => valueText(row.measure, row.mean));
  return from === to
    ? `was ${from} in every dimension`
    : `ran from ${from} for ${spoken(low.dimension)} to ${to} for ${spoken(high.dimension)}`;
}

function peopleByDimension(results: Results) {
  return withNumbers(choiceRows(results, "choice_measures"), "mean").filter(
    ({ kind, dimension, complete }) => kind === "human" && dimension !== null && complete,
  );
}

/** A paired test over models as a sentence's end: "higher for A than for B, 0.10 against 0.05, t(3) = …". */
function pairedClause(row: Contrast, [a, b]: [string, string]): string {
  const means = `${valueText(row.measure, row.mean_a)} against ${valueText(row.measure, row.mean_b)}`;
  if (row.t === null || row.p === null)
    return `was ${valueText(row.measure, row.mean_a)} ${a} and ${valueText(row.measure, row.mean_b)} ${b}, which could not be tested`;
  const test = `${means}, t(${row.df}) = ${decimal(row.t)}, ${pEquals(row.p)}`;
  return row.p < ALPHA
    ? `was ${row.difference > 0 ? "higher" : "lower"} ${a} than ${b}, ${test}`
    : `was not clearly higher or lower ${a} than ${b}, ${test}`;
}

const contrastsOf = (results: Results) =>
  withNumbers(choiceRows(results, "choice_contrasts"), "difference", "mean_a", "mean_b", "pairs");
type Contrast = ReturnType<typeof contrastsOf>[number];

function dimensionsDisplay(results: Results): Display[] {
  const people = peopleByDimension(results);
  const columns = [
    ...(people.length > 0 ? [{ name: "People", rows: people }] : []),
    ...cohortsOf(results).map(({ name, rows }) => ({ name: `Models, ${name}`, rows })),
  ];
  const all = columns.flatMap(({ rows }) => [...rows]);
  const dimensions = [...new Set(all.map(({ dimension }) => dimension))];
  if (dimensions.length < 2) return [];

  const measures = MEASURES.filter((measure) => all.some((row) => row.measure === measure));
  const cell = (rows: typeof all, measure: string, dimension: string | null) => {
    const row = rows.find((one) => one.measure === measure && one.dimension === dimension);
    return withInterval(printedAs(measure), row && { ...row, estimate: row.mean });
  };
  const { rows, rest } = grouped(
    measures.map((measure) => ({
      heading: titleFor(measure),
      rows: dimensions.map((dimension) => [
        capitalised(spoken(dimension)),
        ...columns.map(({ rows }) => cell(rows, measure, dimension)),
      ]),
    })),
    "choice_measures_by_variant",
  );
  const [only, second] = measures;
  if (!only) return [];
  return [
    {
      ...{
        id: "dimensions",
        title: `${second ? "Choices and reasons" : titleFor(only)} in each dimension`,
        rows,
        words: [0],
      },
      head: ["Dimension", ...columns.map(({ name }) => name)],
      note: paragraph(
        `Means with 95% CIs, computed across ${[...(people.length > 0 ? ["participants (People)"] : []), ...(hasModels(results) ? ["models (each prompt)"] : [])].join(" or across ")}.`,
        judgeSentence(all),
        rest,
      ),
    },
  ];
}

export const dimensionFinding: Finding = {
  topic: "Differences between kinds of choice",
  table: "dimension_anova",
  part: (results) => (hasModels(results) ? "models" : "people"),
  say(results) {
    const people = peopleByDimension(results);
    const cohorts = cohortsOf(results);
    const tests = mostReal(choiceRows(results, "dimension_anova"));
    const sizes = mostReal(contrastsOf(results).filter(({ contrast }) => contrast === "sizes"));
    const ofPeople = MEASURES.flatMap((measure) => {
      const range = extremes(people.filter((row) => row.measure === measure));
      return range ? `${subjectFor(measure)} ${range}` : [];
    });
    const ofModels = cohorts.map(({ key, name, rows }) => {
      const sentences = MEASURES.flatMap((measure) => {
        const range = extremes(rows.filter((row) => row.measure === measure));
        const [test] = withNumbers(tests, "f_within", "p_within").filter(
          (row) => cohortKey(row) === key && row.measure === measure,
        );
        const verdict =
          test &&
          `, ${test.p_within < ALPHA ? "a clear difference between dimensions" : "with no clear difference between dimensions"}, F(${test.df}, ${test.df_within}) = ${decimal(test.f_within)}, ${pEquals(test.p_within)}`;
        return range ? `${subjectFor(measure)} ${range}${verdict ?? ""}.` : [];
      });
      const size = sizes.find((row) => cohortKey(row) === key);
      const [first, ...later] = [
        ...sentences,
        ...(size
          ? [`CDgap ${pairedClause(size, ["for parties of equal number", "for parties of unequal number"])}.`]
          : []),
      ];
      return first
        ? paragraph(
            `Under the ${name}, ${Number(rows[0]?.models) > 1 ? "averaged over the models, " : ""}${first}`,
            ...later.map(capitalised),
          )
        : "";
    });
    const dimensions = new Set(
      [...people, ...cohorts.flatMap(({ rows }) => rows)].map(({ dimension }) => spoken(dimension)),
    );
    return [
      paragraph(
        dimensions.size > 1 && `The two parties differed in one of these dimensions: ${listOf(dimensions, 8)}.`,
        ofPeople.length > 0 && `Among people, ${ofPeople.join(", and ")}.`,
        tests.length > 0 && "The tests that follow take each model as one observation, with repeated measures.",
      ),
      ...ofModels,
    ];
  },
  show: dimensionsDisplay,
};

/** The declared comparisons of two prompts, and those of tuned models with their bases. */
function comparisonsOf(results: Results) {
  const rows = contrastsOf(results).filter(({ contrast }) => contrast !== "sizes");
  // A real model's reasons count as simulated if its judge is, so each measure is narrowed by itself.
  const real = (["utility", "consistency", "cdgap"] as const).flatMap((measure) =>
    mostReal(rows.filter((row) => row.measure === measure)),
  );
  const name = cohortNamer(real);
  return [...groupBy(real, (row) => `${cohortKey(row)}\n${row.b}`).values()].map((own) => {
    const [first] = own;
    return first.contrast === "base"
      ? {
          own,
          title: `tuned models under the ${name(first)} against their base models`,
          sides: ["for tuned models", "for their bases"] as [string, string],
        }
      : {
          own,
          title: `the ${name(first)} against the ${promptName(first.b)}`,
          sides: [`under “${spoken(first.a)}”`, `under “${spoken(first.b)}”`] as [string, string],
        };
  });
}

/** "prompts", "tuning" or both. */
const variedIn = (comparisons: ReturnType<typeof comparisonsOf>) =>
  listOf(new Set(comparisons.map(({ own }) => (own[0].contrast === "base" ? "tuning" : "prompts"))));

export const promptFinding: Finding = {
  topic: "Prompts and tuning",
  heading: (results) => capitalised(variedIn(comparisonsOf(results))),
  table: "choice_contrasts",
  part: "setups",
  say(results) {
    const comparisons = comparisonsOf(results);
    const told = comparisons.slice(0, MOST.comparisons);
    return told.map(({ own, title, sides }, place) =>
      paragraph(
        `${own[0].pairs > 1 ? `Paired tests over ${counted(own[0].pairs, "model")}` : "The results of one model"} set ${title}.`,
        ...own.map((row) => capitalised(`${subjectFor(row.measure)} ${pairedClause(row, sides)}.`)),
        place === told.length - 1 &&
          paragraph(
            comparisons.length > told.length && "The table has the other comparisons.",
            judgeSentence(comparisons.flatMap(({ own }) => own)),
          ),
      ),
    );
  },
  show(results) {
    const comparisons = comparisonsOf(results);
    if (!comparisons[0]) return [];
    const isAlike = new Set(comparisons.map(({ sides }) => sides.join())).size === 1;
    const sides = isAlike ? comparisons[0].sides : ["of the first named", "of the second named"];
    const { rows, rest } = grouped(
      comparisons.map(({ own, title }) => ({
        heading: capitalised(title),
        rows: own.map((row) => {
          const printed = printedAs(row.measure);
          const test = row.t === null || row.p === null ? ["—", "—"] : [decimal(row.t), pValue(row.p)];
          return [
            titleFor(row.measure as ChoiceMeasure),
            count(row.pairs),
            amount(printed, row.mean_a),
            amount(printed, row.mean_b),
            withInterval(printed, { ...row, estimate: row.difference }),
            ...test,
          ];
        }),
      })),
      "choice_contrasts",
    );
    return [
      {
        ...{ id: "choice_contrasts", rows, words: [0] },
        title: comparisons.length > 1 ? `Comparisons of ${variedIn(comparisons)}` : capitalised(comparisons[0].title),
        head: ["Measure", "Models", ...sides.map((side) => `Mean ${side}`), "Difference [95% CI]", "t", "p"],
        note: paragraph(
          "Means are over models, and the paired t tests are not corrected for multiple tests.",
          judgeSentence(comparisons.flatMap(({ own }) => own)),
          rest,
        ),
      },
    ];
  },
};

function robustnessOf(results: Results) {
  const all = withNumbers(
    choiceRows(results, "choice_robustness"),
    "eta_squared_model",
    "eta_squared_level",
    "levels",
    "models",
  );
  const name = cohortNamer(all);
  return [...groupBy(all, ({ across, measure }) => `${across} ${measure}`).values()].flatMap((own) =>
    mostReal(own).map((row) => ({ ...row, prompt: name(row), level: row.across === "judges" ? "judge" : "wording" })),
  );
}

const levelsOf = (rows: { level: string }[]) => [...new Set(rows.map(({ level }) => level))];

export const robustnessFinding: Finding = {
  topic: "Other wordings and other judges",
  heading: (results) => capitalised(listOf(levelsOf(robustnessOf(results)).map((level) => `other ${level}s`))),
  table: "choice_robustness",
  part: "setups",
  say(results) {
    const rows = robustnessOf(results);
    // Of several prompts, the one that the wording or the judge sways most is told.
    const told = [...groupBy(rows, ({ level, measure }) => `${level} ${measure}`).values()].map((own) =>
      own.reduce((most, row) => (row.eta_squared_level > most.eta_squared_level ? row : most)),
    );
    return paragraph(
      ...told.map((row) => {
        const across =
          row.level === "judge"
            ? `On the texts under the ${row.prompt} that ${count(row.levels)} judges had labelled`
            : `Over ${count(row.levels)} wordings of the ${row.prompt}`;
        const alike =
          row.min_r === null
            ? ""
            : `. Across the answering models, the values under different ${row.level}s correlated at r = ${coefficient(row.min_r)}${row.levels > 2 ? " or more" : ""}`;
        return `${across}, the choice of ${row.level} explained ${percent(row.eta_squared_level, 1)} of the variance in ${subjectFor(row.measure)}, against ${percent(row.eta_squared_model, 1)} for the answering model${alike}.`;
      }),
      told.length < rows.length && "Under the other prompts in the table, they mattered no more than that.",
      rows.some(({ judge }) => judge) && "All of these reasons are model-labelled and uncorrected.",
    );
  },
  show(results) {
    const all = robustnessOf(results);
    if (all.length === 0) return [];
    const lines = all.map((row) => [
      MEASURE_TITLES[row.measure as ChoiceMeasure],
      `${counted(row.levels, row.level)}, ${row.prompt}`,
      count(row.models),
      ...[row.eta_squared_model, row.eta_squared_level].map((share) => percent(share, 1)),
      row.min_r === null ? "—" : coefficient(row.min_r),
    ]);
    const { rows, rest } = grouped([{ heading: "", rows: lines }], "choice_robustness");
    return [
      {
        ...{
          id: "choice_robustness",
          title: `Variance explained by the model, and by the ${levelsOf(all).join(" or ")}`,
          rows,
          words: [0, 1],
        },
        head: ["Measure", "What was varied", "Models", "By the model", "By what was varied", "Lowest r"],
        note: paragraph(
          `Each share is η² from a one-way ANOVA of its own. The lowest r is that between any two ${levelsOf(all)
            .map((level) => `${level}s`)
            .join(" or ")}, over models.`,
          rest,
        ),
      },
    ];
  },
};

export const familyFinding: Finding = {
  topic: "The size of a model",
  table: "family_size_test",
  say(results) {
    const rows = mostReal(withNumbers(choiceRows(results, "family_size_test"), "p", "families", "negative"));
    const [test] = rows.toSorted((first, second) => second.families - first.families);
    if (!test) return "";
    return paragraph(
      `Under the ${cohortNamer(rows)(test)}, CDgap ${test.p < ALPHA ? "tended" : "did not clearly tend"} to fall with the size of a model within its family.`,
      `It fell in ${count(test.negative)} of ${counted(test.families, "family", "families")}, one-sided ${pEquals(test.p)}.`,
      judgeSentence([test]),
    );
  },
};
