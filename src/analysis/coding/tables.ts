import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { accuracyTable } from "./accuracy.js";
import { agreementTables } from "./agreement.js";
import { auditTables } from "./audit.js";
import { codedOf, writersOf } from "./context.js";
import { correctedCodeTables } from "./corrected/tables.js";
import { coverageTable } from "./coverage.js";
import { balanceTable, frequencyTable } from "./frequencies.js";
import { balanceOf } from "./measures.js";

/** The tables about codes, if the study has a codebook, and about faults in explanations. */
export function codingTables(samples: Samples) {
  const { dataset, study } = samples;
  const writers = writersOf(samples);
  const coded = codedOf(samples);
  const audit = dataset.explanationWords ? auditTables(dataset, writers) : [];
  if (coded.length === 0 && study.definition.coding.codebooks.length === 0) return audit;
  const balance = balanceOf(coded, study);
  return [
    coverageTable(coded, writers, dataset.explanationWords),
    ...agreementTables(coded, writers),
    accuracyTable(coded, writers),
    ...correctedCodeTables(samples, coded, writers, balance),
    frequencyTable(coded, writers, study),
    ...(balance ? [balanceTable(balance, writers, study)] : []),
    ...audit,
  ];
}

export const codingRows = rowsFrom<typeof codingTables>();
