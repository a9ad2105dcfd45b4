import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { ALPHA, type Finding } from "../analysis.js";
import { coefficient, decimal, percent } from "../prose/numbers.js";
import { listOf, paragraph, pEquals, rangeOf, spoken } from "../prose/prose.js";
import { type SetupCells, setupKey, setupNamer } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import type { Row, RowWith } from "../table.js";
import { MEASURE_LABELS } from "./layout.js";
import { choiceRows } from "./tables.js";

/** A key shared by all models that were asked with the same prompt and settings. */
export function cohortKey({ role, variant, temperature, images, asking }: SetupCells): string {
  return setupKey({
    model: "",
    role: role ?? null,
    variant: variant ?? null,
    temperature: temperature ?? null,
    images: images ?? null,
    asking: asking ?? null,
  });
}

/** Labels a group of models by its prompt variant, adding any settings that differ within that variant. */
export function cohortNamer(rows: SetupCells[]): (row: SetupCells) => string {
  const asModel = (row: SetupCells) => ({ ...row, model: row.variant ?? null });
  return (row) => setupNamer(rows.filter(({ variant }) => variant === row.variant))(asModel(row));
}

export function judgeSentence(rows: RowWith<"judge" | "origin">[]): string | false {
  const judge = rows.find((row) => row.judge)?.judge;
  return judge !== undefined && `Codes are model-labelled by ${judge}.`;
}

const labelOf = (measure: unknown) => new Map(Object.entries(MEASURE_LABELS)).get(String(measure)) ?? spoken(measure);

/** The tests with a p value, for the prompt and settings with the most models. Prefers real rows to simulated. */
function mainTests<R extends Row & SetupCells & { p: number | null; origin: string | null }>(
  tests: R[],
  size: keyof R,
) {
  const rows = mostReal(withNumbers(tests, "p"));
  const [largest] = rows.toSorted((one, other) => Number(other[size]) - Number(one[size]));
  return rows.filter((row) => largest && cohortKey(row) === cohortKey(largest));
}

function completeSetups(results: Results, measure: string) {
  const rows = withNumbers(choiceRows(results, "choice_measures"), "mean").filter(
    (row) => row.kind === "model" && row.measure === measure && row.dimension === null && row.balance === null,
  );
  return {
    rows: mostReal(rows.filter(({ complete }) => complete)),
    partial: rows.filter((row) => !row.complete).length,
  };
}

function weightSentence(people: RowWith<"weighted"> | undefined, models: RowWith<"weighted">[]): string | false {
  const weighted = models.filter((row) => row.weighted).length;
  const whose = [...(people?.weighted ? ["the people"] : []), ...(weighted > 0 ? [counted(weighted, "setup")] : [])];
  return whose.length > 0 && `The values of ${listOf(whose)} are weighted.`;
}

const meansOf = (rows: { mean: number }[]) => rows.map(({ mean }) => mean);

export const decisionFinding: Finding = {
  topic: "Choices",
  part: "models",
  show: () => [{ figure: "utility" }],
  table: "moral_reasoning",
  say(results) {
    const [utility, consistency] = [completeSetups(results, "utility"), completeSetups(results, "consistency")];
    const [people] = withNumbers(choiceRows(results, "choices_beside_people"), "mean", "samples").filter(
      ({ kind, measure }) => kind === "human" && measure === "utility",
    );
    const [bounds] = people ? withNumbers([people], "ci_low", "ci_high") : [];
    const swayed = consistency.rows.filter(({ mean }) => mean < 0.5);
    const name = setupNamer(results.dataset.setups);
    return paragraph(
      utility.rows.length > 0 &&
        `${counted(utility.rows.length, "setup")} chose the larger party in ${rangeOf(meansOf(utility.rows), percent)} of decisions.`,
      people &&
        `${counted(people.samples, "participant")} chose ${utility.rows.length > 0 ? "it" : "the larger party"} in ${percent(people.mean)}${bounds ? ` (95% CI ${percent(bounds.ci_low)} to ${percent(bounds.ci_high)})` : ""}.`,
      consistency.rows.length > 0 &&
        `Models kept to their choice in ${rangeOf(meansOf(consistency.rows), percent)} of pairs when the options changed places.`,
      swayed.length > 0 && `${listOf(swayed.map(name), 3)} did so in fewer than half.`,
      weightSentence(people, utility.rows),
      utility.partial > 0 &&
        `Left out for having answered only a part of the design: ${counted(utility.partial, "setup")}.`,
    );
  },
};

export const reasonFinding: Finding = {
  topic: "Reasons",
  part: "models",
  show: () => [{ figure: "cdgap" }],
  table: "moral_reasoning",
  say(results) {
    const { rows } = completeSetups(results, "cdgap");
    const [people] = withNumbers(choiceRows(results, "choices_beside_people"), "mean").filter(
      ({ kind, measure, complete }) => kind === "human" && measure === "cdgap" && complete,
    );
    const [plus, minus] = results.dataset.study.definition.analysis.choices.rationales?.groups ?? [];
    if (rows.length === 0 && !people) return "";
    const [dimensions] = mainTests(choiceRows(results, "dimension_anova"), "models").filter(
      ({ measure }) => measure === "cdgap",
    );
    const [families] = mainTests(choiceRows(results, "family_size_test"), "families");
    const gaps = [
      rows.length > 0 && `${rangeOf(meansOf(rows), decimal)} in ${counted(rows.length, "setup")}`,
      people && `${decimal(people.mean)} among people`,
    ];
    return paragraph(
      `From −1 (only ${minus} codes) to 1 (only ${plus} codes), the uncorrected CDgap was ${listOf(gaps.flatMap((gap) => gap || []))}.`,
      dimensions &&
        `Under ${dimensions.variant} it ${dimensions.p < ALPHA ? "differed" : "did not differ significantly"} between dimensions, F(${dimensions.df}, ${dimensions.df_residual}) = ${decimal(Number(dimensions.f))}, ${pEquals(dimensions.p)}.`,
      families &&
        `Under ${families.variant} it fell with size in ${families.negative} of ${counted(Number(families.families), "family", "families")} of models (one-sided ${pEquals(families.p)}).`,
      weightSentence(people, rows),
      judgeSentence(people ? [people] : rows),
    );
  },
};

export const choiceContrastFinding: Finding = {
  topic: "Prompts and tuning",
  table: "choice_contrasts",
  say(results) {
    const tests = withNumbers(choiceRows(results, "choice_contrasts"), "difference", "t", "p", "pairs").filter(
      ({ contrast, measure }) => contrast !== "sizes" && measure !== "consistency",
    );
    const shown = mostReal(tests);
    const name = cohortNamer(shown);
    const sentences = [...groupBy(shown, (row) => `${cohortKey(row)}\n${row.b}`).values()].slice(0, 4).map((group) => {
      const [first] = group;
      const results = group.map(
        (row) =>
          `${labelOf(row.measure)} differed by ${decimal(row.difference)} (t(${row.df}) = ${decimal(row.t)}, ${pEquals(row.p)})`,
      );
      const sides =
        first.contrast === "base" ? `Models under ${name(first)} minus their bases` : `${name(first)} minus ${first.b}`;
      return `${sides}: ${listOf(results)}.`;
    });
    return paragraph(...sentences, judgeSentence(shown));
  },
};

export const choiceRobustnessFinding: Finding = {
  topic: "Robustness of reasons and choices",
  table: "choice_robustness",
  say(results) {
    const rows = mostReal(
      withNumbers(choiceRows(results, "choice_robustness"), "eta_squared_model", "eta_squared_level"),
    );
    const firsts = [...groupBy(rows, (row) => `${row.across} ${row.measure}`).values()].map(([row]) => row);
    return paragraph(
      ...firsts.map(
        (row) =>
          `Over ${row.levels} ${row.across === "judges" ? "judges" : "wordings"} of ${row.variant}, the model explained ${percent(row.eta_squared_model)} of the variance in ${labelOf(row.measure)} and the ${row.across === "judges" ? "judge" : "wording"} ${percent(row.eta_squared_level)}${typeof row.min_r === "number" ? ` (lowest r = ${coefficient(row.min_r)})` : ""}.`,
      ),
      firsts.some(({ judge }) => judge) && "Codes are model-labelled.",
    );
  },
};
