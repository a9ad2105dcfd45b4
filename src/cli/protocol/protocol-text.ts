import type { Basis, Ruling } from "../../analysis/models/decision.js";
import { type CheckedStanding, describeBasis, labelsOf, QUESTION_TITLES } from "../../analysis/models/decisions.js";
import { figureTable, warningsOf } from "../../analysis/models/protocol-tables.js";
import type { Table } from "../../analysis/table.js";
import { dollars } from "../../models/spending/cost.js";
import { type Forecast, type Need, totalNeed } from "../../protocol/forecast.js";
import type { ProtocolOutcome } from "../../protocol/run-protocol.js";
import { smallReferenceNotices } from "../../protocol/small-reference.js";
import { printTable } from "../../report/print/printed-table.js";
import { resultsOf } from "../../report/results.js";
import { PHASES, type Phase } from "../../study/protocol-phases.js";
import type { Study } from "../../study/study.js";
import { textTable } from "../models/status-text.js";
import { shellWord } from "../shell-word.js";

/** A table as the report prints it, without its notes on method. */
export function tableText(table: Table, study: Study): string {
  const results = resultsOf({ study, origin: "real", participants: [], setups: [] }, []);
  const { columns, notes } = printTable({ ...table, notes: [] }, 0, results);
  const aligned = columns.map(({ label, cells, numeric }) => {
    const width = numeric ? Math.max(label.length, ...cells.map(({ length }) => length)) : 0;
    return [label, ...cells].map((cell) => cell.padStart(width));
  });
  const rows = table.rows.map((_, row) => aligned.map((cells) => cells[row + 1] ?? ""));
  const headings = aligned.map(([label = ""]) => label);
  return [textTable(headings, rows), ...notes].join("\n");
}

export function basisText(basis: Basis, study: Study): string {
  if (basis.source === null)
    return [`Models are compared with ${describeBasis(basis)}.`, ...smallReferenceNotices(basis, study)].join(" ");
  return `There are no human data yet, or too few. Models are compared instead with ${describeBasis(basis)}, so the decisions are provisional. Once five people have answered in every condition, run the protocol again: it reuses every stored call.`;
}

export function phaseHeading(phase: Phase): string {
  return `\nPhase ${PHASES.indexOf(phase) + 1}: ${phase}`;
}

export function choiceText({ question, choice, override }: CheckedStanding): string {
  return `${QUESTION_TITLES[question]}: ${labelsOf(choice) || "undecided"}${override ? " (overridden)" : ""}`;
}

export function decisionText(standing: CheckedStanding, study: Study, replaced: Ruling | null = null): string {
  const { ruled, override } = standing;
  const table = figureTable(standing);
  const changed = replaced && labelsOf(replaced.choice) !== labelsOf(ruled.choice);
  const lines = [
    ruled.reason,
    override && `The rule's choice: ${labelsOf(ruled.choice) || "none"}.`,
    ruled.basis?.source && `Provisional: it rests on ${describeBasis(ruled.basis)}.`,
    ...warningsOf(standing),
    changed &&
      `This replaces the rule's choice of ${replaced.decidedAt.slice(0, 10)}: ${labelsOf(replaced.choice) || "none"}.`,
    ...table.notes.filter((note) => note.startsWith("All rows rest on")),
  ];
  const figures = table.rows.length > 0 ? `\n${tableText(table, study)}\n` : "";
  return [figures, choiceText(standing), ...lines.flatMap((line) => (line ? `  ${line}` : []))].join("\n");
}

const READABLE_ADVICE =
  "npx twinpanel status shows what became of the calls. For unreadable replies try --constrained, and for cut-off ones a higher --max-tokens.";

export function outcomeText(outcome: ProtocolOutcome, name: string, alone: Phase | undefined): string {
  if (outcome.kind === "halted") {
    return `The ${outcome.phase} phase has decided nothing, because ${outcome.pending} of its calls are pending. Stored replies are kept, and the next run sends only the rest.`;
  }
  if (outcome.kind === "undecided") {
    const { question, options } = outcome.ruling;
    const override = options.length > 0 ? ` To go on all the same, choose with --override ${question}.` : "";
    return `The protocol ends here, undecided. ${READABLE_ADVICE}${override}`;
  }
  const ended = alone ? `The ${alone} phase is finished` : "The protocol is finished";
  const gaps = outcome.complete
    ? "."
    : ", but without the setups named above, whose calls are pending. Mend the cause and run it again to decide with them.";
  return `${ended}${gaps} For the report: npx twinpanel export ${shellWord(name)} --out FOLDER`;
}

export function forecastText({ phases, phaseSetups }: Forecast, budgetUsd: number | undefined): string {
  const total = totalNeed(phases);
  const row = (name: string, { calls, inputTokens, mostOutputTokens, mostUsd }: Need, exact: boolean) => [
    name,
    calls,
    exact ? "exact" : "at most",
    inputTokens,
    mostOutputTokens,
    mostUsd === null ? "unknown" : dollars(mostUsd),
  ];
  const exact = phases.every((phase) => phase.exact);
  const table = textTable(
    ["Phase", "To send", "", "Input tokens", "Most output tokens", "Most cost"],
    [...phases.map((phase) => row(phase.phase, phase, phase.exact)), row("total", total, exact)],
  );
  const attempts = Math.max(1, ...phaseSetups.map(({ planned }) => planned.maxAttempts));
  const sentences = [
    `${exact ? "" : "At most "}${total.calls} calls would be sent.`,
    total.mostUsd === null
      ? "The cost is unknown, because not every model has a price in the models file."
      : `They cost up to about ${dollars(total.mostUsd)}, if every reply uses its whole allowance.`,
    attempts > 1 && `An unreadable call is drawn up to ${attempts} times, which the cost allows for.`,
    !exact && "Phases that follow an open decision are counted for its dearest outcome.",
    budgetUsd !== undefined &&
      (total.mostUsd ?? 0) > budgetUsd &&
      "That is more than the budget, which may stop the run.",
  ];
  return `${table}\n\n${sentences.filter(Boolean).join(" ")}`;
}
