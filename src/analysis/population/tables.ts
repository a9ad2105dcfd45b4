import { designEffect } from "../../stats/raking.js";
import { N, number, share, text } from "../columns.js";
import { BY, GROUP } from "../groups.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";
import { isRaked, rakingOf, wordingsOf } from "./raking.js";
import { rakingError, sharesOf, UNPLACED } from "./words.js";

const OTHER = "(other or no answer)";

export function populationTables({ dataset, study }: Samples) {
  const { population } = study.definition;
  if (!population) return [];
  const [raking, { origin }] = [rakingOf(dataset), dataset];
  const error = rakingError(dataset);
  const categories = tabulate(
    {
      id: "population",
      title: "The sample and the population",
      columns: [
        ...[BY, GROUP, text("variable", "Variable"), text("level", "Level"), N],
        ...[share("sample_share", "Sample"), share("population_share", "Population")],
        share("weighted_share", "Weighted"),
      ],
      notes: [`Source of the population's shares: ${population.source}`, ...(error ? [error] : [])],
      empty: NO_PEOPLE,
    },
    (note) =>
      raking?.divisions.flatMap((division) => {
        const { group, variable, unplaced } = division;
        if (unplaced.length > 0) note(UNPLACED);
        if (wordingsOf(study, variable).length > 1) note(`Answers to earlier wordings of ${variable} count too.`);
        const names = { by: group && (population.by ?? null), group: group?.id ?? null, variable, origin };
        return [
          ...sharesOf(raking, division).map(({ tally, sample, weighted }) => ({
            ...{ ...names, level: tally.id, n: tally.rows.length, sample_share: sample },
            ...{ population_share: tally.share, weighted_share: isRaked(raking) ? weighted : null },
          })),
          ...(unplaced.length > 0 ? [{ ...names, level: OTHER, n: unplaced.length }] : []),
        ];
      }) ?? [],
  );
  const weights = tabulate(
    {
      id: "weights",
      title: "The weights from raking",
      columns: [
        ...[text("group", "Group"), N, number("design_effect", "Design effect")],
        ...[number("effective_n", "Effective n", 0), number("min", "Smallest"), number("max", "Largest")],
      ],
      notes: ["The weights have a mean of 1. Design effect = Kish's n Σw² / (Σw)². Effective n = n / design effect."],
      empty: error ?? NO_PEOPLE,
    },
    () => {
      if (!raking || !isRaked(raking)) return [];
      const groups = raking.population.by ? (raking.divisions[0]?.tallies ?? []) : [];
      return [{ id: null, rows: [...raking.people.keys()] }, ...groups].map(({ id, rows }) => {
        const own = Float64Array.from(rows, (row) => raking.weights[row] as number).sort();
        const effect = designEffect(own);
        const sizes = { n: rows.length, design_effect: effect, effective_n: rows.length / effect };
        return { group: id, ...sizes, min: own[0] ?? null, max: own.at(-1) ?? null, origin };
      });
    },
  );
  return [categories, weights];
}

export const populationRows = rowsFrom<typeof populationTables>();
