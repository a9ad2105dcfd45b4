import { outcomesOf } from "../../study/outcomes.js";
import {
  CONDITION,
  coefficient,
  integer,
  interval,
  N,
  number,
  OUTCOME,
  P,
  REASON,
  SE,
  SETUP,
  unprinted,
  WEIGHTING,
  weightingCells,
  yesNo,
} from "../columns.js";
import { reasonFor } from "../compare/quantity.js";
import { cellFinder } from "../effects/estimates.js";
import { effectsPlan } from "../effects/plan.js";
import { CONTRAST } from "../effects/tables.js";
import { outcomeMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import type { Sample, Samples } from "../samples.js";
import { block, tabulate } from "../tabulate.js";
import type { CorrectedContrast } from "./estimates.js";
import { correctedContrast, predictionsOf } from "./estimates.js";

/** Each outcome's mean in each condition, and then its contrasts. */
function* quantitiesOf({ study, conditions }: Samples) {
  for (const outcome of outcomesOf(study)) {
    const measure = outcomeMeasure(outcome);
    for (const condition of conditions) {
      const names = { outcome: outcome.id, condition, contrast: null, primary: outcome.primary };
      yield { names, terms: [{ measure, condition, weight: 1 }] };
    }
  }
  for (const outcome of effectsPlan(study).outcomes) {
    const cellOf = cellFinder(outcome);
    for (const { id, terms } of outcome.contrasts) {
      const names = { outcome: outcome.id, condition: null, contrast: id, primary: outcome.primary };
      yield { names, terms: terms.map(({ cell, weight }) => ({ ...cellOf(cell), weight })) };
    }
  }
}

function correctedCells({ corrected, people, model, lambdas, further }: CorrectedContrast, isContrast: boolean) {
  return {
    ...{ estimate: corrected.estimate, se: corrected.se, ci_low: corrected.ciLow, ci_high: corrected.ciHigh },
    ...{
      people_estimate: people.estimate,
      people_se: people.se,
      people_ci_low: people.ciLow,
      people_ci_high: people.ciHigh,
    },
    ...{ model_estimate: model, n: people.n, further },
    p: isContrast ? corrected.p : null,
    lambda: isContrast ? null : (lambdas[0] ?? null),
    worth: people.se && corrected.se ? people.n * (people.se / corrected.se) ** 2 : null,
    reason: reasonFor(corrected),
  };
}

export function correctedTables(samples: Samples) {
  const { population } = samples.study.definition.analysis.corrected ?? {};
  if (population === undefined) return [];
  const table = tabulate(
    {
      id: "corrected",
      title: "People's estimates, sharpened by twins and further personas",
      columns: [
        ...[OUTCOME, CONDITION, CONTRAST, ...SETUP, number("estimate", "Corrected"), ...interval(), SE, P],
        ...[
          number("people_estimate", "People alone"),
          number("people_ci_low", "People lower"),
          number("people_ci_high", "People upper"),
        ],
        ...[
          unprinted(number("people_se", "People SE")),
          number("model_estimate", "Model alone"),
          coefficient("lambda", "λ"),
          N,
        ],
        ...[
          integer("further", "Further personas"),
          number("worth", "Worth, in people", 0),
          yesNo("primary", "Primary"),
          ...WEIGHTING,
          REASON,
        ],
      ],
      notes: [
        "A corrected mean is the people's, plus λ times the further personas' minus the twins', without covariates. Worth = how many people alone would be as precise.",
        `It is valid only if the people and the further personas are random draws from this population, and twins and personas were asked alike: ${population}`,
      ],
      expected: true,
      empty: "This needs people, their twins, and further personas answered by the same model with the same settings.",
    },
    () =>
      predictionsOf(samples).map((predictions) => {
        const { twins, further } = predictions;
        const isWeighted = [samples.people, twins, further].some(({ weights }) => weights);
        const plain = <One extends Sample>(sample: One): One => ({ ...sample, ...sample.unweighted });
        const unweighted = [
          { ...samples, people: plain(samples.people) },
          { twins: plain(twins), further: plain(further) },
        ] as const;
        const rows = [];
        for (const { names, terms } of quantitiesOf(samples)) {
          const found = correctedContrast(samples, predictions, terms);
          if (!found || "reason" in found) {
            if (found) rows.push({ ...names, ...found });
            continue;
          }
          const without = isWeighted ? correctedContrast(...unweighted, terms) : null;
          const weighting = weightingCells(without && "corrected" in without ? without.corrected.estimate : null);
          rows.push({
            ...names,
            ...correctedCells(found, names.contrast !== null),
            ...weighting,
            weighted: isWeighted,
          });
        }
        return block(twins.compared, rows);
      }),
  );
  return [table];
}

export const correctedRows = rowsFrom<typeof correctedTables>();
