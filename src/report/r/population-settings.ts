import { wordingsOf } from "../../analysis/population/raking.js";
import type { Samples } from "../../analysis/samples.js";
import { type Margin, populationOf } from "../../study/population.js";
import { freeName } from "../data/design.js";
import { list, quoted, vector } from "./values.js";

const numbers = (values: number[]) =>
  `c(${values.map((value) => String(value).replace("Infinity", "Inf")).join(", ")})`;

export function populationSettings({ study }: Samples): string {
  const population = populationOf(study);
  if (!population) return "";
  const { by, groups, maxWeight } = population;
  const marginEntry = ({ variable, categories }: Margin) => {
    const ranges = categories.flatMap(({ range }) => range ?? []);
    const kinds =
      ranges.length > 0
        ? `from = ${numbers(ranges.map(({ min }) => min))}, to = ${numbers(ranges.slice(-1).map(({ max }) => max))}`
        : `options = ${vector(categories.map(({ id }) => id))}`;
    return `\n    list(columns = ${vector(wordingsOf(study, variable.id))}, ${kinds}, shares = ${numbers(categories.map(({ share }) => share))})`;
  };
  const entries = groups.map(
    ({ id, share, margins }) =>
      `list(id = ${quoted(id ?? "")}, share = ${share}, margins = list(${margins.map(marginEntry).join(",")}))`,
  );
  return `# The population's groups, each with its margins. A margin's columns are the wordings of one question.
population <- ${list(entries)}
population_by <- ${vector(by === "language" ? [by] : by ? wordingsOf(study, by.id) : [])}
max_weight <- ${maxWeight ?? "Inf"}
starting_weight_column <- ${quoted(freeName(study, "starting_weight", "sample"))}`;
}
