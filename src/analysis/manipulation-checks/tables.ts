import { isManipulationCheck, passesCheck } from "../../instrument/answer.js";
import type { Item } from "../../instrument/item.js";
import { questionnaire } from "../../instrument/questionnaire.js";
import { outcomesOfVariables } from "../../study/outcomes.js";
import { countedVisits } from "../../study/standing.js";
import type { Study } from "../../study/study.js";
import { CONDITION, ITEM, OUTCOME, share, weightingCells } from "../columns.js";
import { contrastOf } from "../compare/cell-means.js";
import { compare } from "../compare/compare.js";
import { marginOf, SHARE_MARGIN } from "../compare/margins.js";
import { COMPARED, comparedRows } from "../compare/rows.js";
import { effectsOn } from "../effects/estimates.js";
import { planner } from "../effects/plan.js";
import { CONTRAST } from "../effects/tables.js";
import type { Measure } from "../frame/measures.js";
import { withRakedWeights } from "../population/raking.js";
import { rowsFrom } from "../results.js";
import { type Samples, samplesOf } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";

/** The check as a condition asks it, since the answers that pass may differ between conditions. */
export function checkIn(study: Study, condition: string, id: string): Item | undefined {
  return questionnaire(study, condition).items.get(id)?.item;
}

/** Everyone who finished, and their twins. Leaving out those who failed a check would make any check look good. */
function beforeExclusions(samples: Samples): Samples {
  const { dataset } = samples;
  const counted = countedVisits(dataset.participants);
  if (counted.every(({ exclusions }) => exclusions.length === 0)) return samples;
  const participants = counted.map((person) => (person.exclusions.length > 0 ? { ...person, exclusions: [] } : person));
  return samplesOf(withRakedWeights({ ...dataset, participants }));
}

function passRates(samples: Samples, id: string) {
  return samples.conditions.flatMap((condition) => {
    const item = checkIn(samples.study, condition, id);
    if (!item) return [];
    const measure: Measure = {
      column: (subset) =>
        subset.column(({ answers }) => {
          const passes = passesCheck(item, answers);
          return passes === null ? null : Number(passes);
        }),
    };
    return compare(samples, contrastOf([{ measure, condition, weight: 1 }])).map(({ model, own, unweighted }) => ({
      ...(model?.alone ?? { origin: samples.dataset.origin }),
      ...{ item: id, condition, kind: model ? "model" : "people", n: own?.n ?? null, pass_rate: own?.estimate ?? null },
      ...weightingCells(unweighted),
    }));
  });
}

function contrasts(samples: Samples, id: string, contrastsOf: ReturnType<typeof planner>, note: AddNote) {
  const { study } = samples;
  const variables = study.variables.filter((variable) => variable.id === id);
  const outcomes = outcomesOfVariables(study, variables).filter(({ isDefault }) => isDefault);
  const questions = outcomes.flatMap((one) => {
    const [levels, isShare] = [[[one]], one.option !== null];
    const planned = { ...one, levels, isShare, selfSelected: false, ...contrastsOf(levels) };
    const [effectOf, margin] = [effectsOn(study, planned, note), isShare ? SHARE_MARGIN : marginOf(samples, one.score)];
    return planned.contrasts.map((contrast) => ({
      ...{ names: { item: id, outcome: one.id, contrast: contrast.id }, quantity: effectOf(contrast) },
      ...{ margin, primary: true },
    }));
  });
  return comparedRows(samples, questions, note).map(({ primary: _, ...row }) => row);
}

export function checkTables(analysed: Samples) {
  const { study } = analysed;
  const [checks, demographic] = [
    study.items.filter(isManipulationCheck),
    study.demographics.filter(isManipulationCheck),
  ];
  if (checks.length + demographic.length === 0) return [];
  const compared = COMPARED.filter(
    (column): column is Exclude<typeof column, { id: "primary" }> => column.id !== "primary",
  );
  return [
    tabulate(
      {
        id: "manipulation_checks",
        title: "Manipulation checks, before exclusions",
        columns: [ITEM, CONDITION, share("pass_rate", "Passed"), OUTCOME, CONTRAST, ...compared],
        notes: [
          "From everyone who finished and answered the check, whether excluded or not. “Don't know” fails it.",
          "Rows with a condition give the share who passed. Rows with a contrast test the check's answer as an outcome: its mean, or each option's share. Holm's correction covers one sample's contrasts on one check.",
        ],
        expected: true,
        empty: "Nobody has answered a manipulation check.",
      },
      (note) => {
        for (const { id } of demographic) note(`${id} is among the demographic questions, and is not tested.`);
        const [samples, contrastsOf] = [beforeExclusions(analysed), planner(study)];
        return checks.flatMap(({ id }) => [...passRates(samples, id), ...contrasts(samples, id, contrastsOf, note)]);
      },
    ),
  ];
}

export const checkRows = rowsFrom<typeof checkTables>();
