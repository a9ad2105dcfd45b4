import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { correlationTable, dimensionTable, familyTables } from "./across-models.js";
import { choicesOf } from "./choice-samples.js";
import { contrastTables } from "./contrasts.js";
import { designOf } from "./design.js";
import { lengthTable, measureTable, moralReasoningTable, responseRateTable, variantTable } from "./measure-tables.js";
import { peopleAndModelTables } from "./people-and-models.js";
import { gapsByJudge, judgeTable, shareTables, weightingTables } from "./rationale-tables.js";
import { robustnessTable } from "./robustness.js";

/** The tables of a study with paired choices. Those that need codes are absent unless the study names a codebook. */
export function choiceTables(samples: Samples) {
  const design = designOf(samples.study);
  if (!design) return [];
  const choices = choicesOf(samples, design);
  const { plan } = choices;
  const gaps = plan ? gapsByJudge(choices, plan) : [];
  return [
    moralReasoningTable(choices),
    measureTable(choices),
    variantTable(choices),
    ...peopleAndModelTables(choices),
    responseRateTable(choices),
    ...(plan ? [...weightingTables(choices), judgeTable(choices, gaps), ...shareTables(choices, plan)] : []),
    ...contrastTables(choices),
    dimensionTable(choices),
    ...(plan ? familyTables(choices) : []),
    correlationTable(choices),
    robustnessTable(choices, gaps),
    lengthTable(choices),
  ];
}

export const choiceRows = rowsFrom<typeof choiceTables>();
