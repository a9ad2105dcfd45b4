import type { Ruling } from "../../analysis/protocol/decision.js";
import { type CheckedDecision, describeBasis, labelsOf, originOf } from "../../analysis/protocol/decisions.js";
import { figureTable, warningsOf } from "../../analysis/protocol/tables.js";
import type { Table } from "../../analysis/table.js";
import { choiceSentence } from "../../jobs/sentences.js";
import { printedColumns } from "../../report/print/printed-columns.js";
import type { Study } from "../../study/study.js";
import type { Printer } from "../jobs/terminal.js";
import { textTable } from "../models/status-text.js";
import { shellWord } from "../shell-word.js";

/** A table as the report prints it, without its notes on method. */
function tableText(table: Table, study: Study) {
  const { columns, notes } = printedColumns(
    { ...table, notes: [] },
    { study, origin: "real", participants: [], setups: [] },
  );
  const aligned = columns.map(({ label, cells, numeric }) => {
    const width = numeric ? Math.max(label.length, ...cells.map(({ length }) => length)) : 0;
    return [label, ...cells].map((cell) => cell.padStart(width));
  });
  const rows = table.rows.map((_, row) => aligned.map((cells) => cells[row + 1] ?? ""));
  const headings = aligned.map(([label = ""]) => label);
  return [textTable(headings, rows), ...notes].join("\n");
}

export function decisionText(decision: CheckedDecision, study: Study, replaced: Ruling | null = null) {
  const { ruled, override } = decision;
  const table = figureTable(decision);
  const changed = replaced && labelsOf(replaced.choice) !== labelsOf(ruled.choice);
  const lines = [
    ruled.reason,
    override && `The rule's choice: ${labelsOf(ruled.choice) || "none"}.`,
    ruled.basis?.source && `Provisional: it rests on ${describeBasis(ruled.basis)}.`,
    ...warningsOf(decision),
    changed &&
      `This replaces the rule's choice of ${replaced.decidedAt.slice(0, 10)}: ${labelsOf(replaced.choice) || "none"}.`,
    table.rows.length > 0 && originOf(ruled) !== "real" && `All rows rest on ${originOf(ruled)} data.`,
  ];
  const figures = table.rows.length > 0 ? `\n${tableText(table, study)}\n` : "";
  return [figures, choiceSentence(decision), ...lines.flatMap((line) => (line ? `  ${line}` : []))].join("\n");
}

/** Adds to model selection's output the table behind each decision, and the command to run next. */
export function protocolPrinter(study: Study, name: string): Printer {
  return (event, sentences) => {
    if (event.kind === "phase") return `\n${sentences}`;
    if (event.kind === "decision") return decisionText(event.decision, study, event.replaced);
    if (event.kind === "embedded" && event.table)
      return `${event.table.title}\n${tableText(event.table, study)}\n${sentences}`;
    if (event.kind !== "concluded") return undefined;
    const next = ` For the report: npx twinpanel export ${shellWord(name)} --out FOLDER`;
    return `\n${sentences}${event.outcome.kind === "finished" ? next : ""}`;
  };
}
