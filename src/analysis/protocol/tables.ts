import { CAVEAT, coefficient, integer, number, READABLE, share, text, yesNo } from "../columns.js";
import type { Dataset } from "../dataset.js";
import { ROBUST_BELOW, SENSITIVE_FROM } from "../sensitivity/sensitivity.js";
import type { Column } from "../table.js";
import { tabulate } from "../tabulate.js";
import type { Question } from "./decision.js";
import {
  type CheckedDecision,
  checkedDecisions,
  describeBasis,
  labelsOf,
  originOf,
  PHASE_OF,
  QUESTION_TITLES,
} from "./decisions.js";

const FIGURE_TABLES: Record<Question, string> = {
  models: "protocol_selection",
  temperature: "protocol_temperature",
  role: "protocol_role",
  robustness: "protocol_robustness",
  closest: "protocol_comparison",
};

const ENTRANT = [text("model", "Model"), yesNo("images", "Images")];
const ROLE = text("role", "Role");
const TEMPERATURE = number("temperature", "Temperature");
const RANK = integer("rank", "Rank");
const SHARED = [integer("shared_cells", "Shared cells"), number("shared_sae", "SAE")];

const LAYOUTS: Record<Question, { title: string; columns: Column[]; method: string }> = {
  models: {
    title: "Selection of models",
    columns: [...ENTRANT, RANK, ...SHARED, text("outcome", "Outcome"), ROLE, TEMPERATURE, READABLE],
    method: "Setups with and without images are ranked apart, each on the cells that its ranked setups share.",
  },
  temperature: {
    title: "Choice of temperature",
    columns: [...ENTRANT, ROLE, TEMPERATURE, share("consistency_rate", "Consistency rate"), READABLE],
    method: "Consistency rate = share of items, each in one condition, with one answer in all repeats.",
  },
  role: {
    title: "Choice of role",
    columns: [...ENTRANT, ROLE, TEMPERATURE, ...SHARED, yesNo("lowest", "Lowest"), READABLE],
    method: "Each model's roles are compared on the cells that they share.",
  },
  robustness: {
    title: "Robustness of the chosen models",
    columns: [
      ...ENTRANT,
      text("category", "Category"),
      integer("prompts", "Prompts"),
      coefficient("mean_pss", "Mean PSS", 4),
      number("largest_shift", "Largest shift"),
      text("robustness", "Robustness"),
      ROLE,
      TEMPERATURE,
      READABLE,
    ],
    method: `A mean PSS below ${ROBUST_BELOW} is highly robust, and from ${SENSITIVE_FROM} sensitive. Largest shift = the furthest that a variant moved a score in any condition, where all scores share a unit.`,
  },
  closest: {
    title: "Final comparison of the chosen models with people",
    columns: [
      ...ENTRANT,
      RANK,
      ...SHARED,
      number("sae_low", "Lower bound"),
      number("sae_high", "Upper bound"),
      share("first_share", "Ranked first"),
      ROLE,
      TEMPERATURE,
      READABLE,
    ],
    method:
      "On the baseline prompt. Bounds (at least 95%, given where every cell is shared) and the share ranked first come from resamples of the participants. The models were chosen against the same reference, which flatters their SAE.",
  },
};

export function warningsOf({ ruled, override, outdated }: CheckedDecision): string[] {
  return [
    ...(override ? [`The researcher chose ${labelsOf(override.choice)} instead: ${override.reason}`] : []),
    ...ruled.remarks,
    ...ruled.caveats.map((caveat) => `Caveat: ${caveat}`),
    ...outdated.map((change) => `Out of date: ${change}`),
  ];
}

export function figureTable(decision: CheckedDecision) {
  const { question, ruled } = decision;
  const { title, columns, method } = LAYOUTS[question];
  const against = ruled.basis ? [`SAE = sum of absolute errors against ${describeBasis(ruled.basis)}.`] : [];
  return tabulate(
    {
      id: FIGURE_TABLES[question],
      title,
      columns: [...columns, CAVEAT],
      notes: [...against, method, ruled.reason, ...warningsOf(decision)],
      empty: ruled.reason,
    },
    () => ruled.figures.map((row) => ({ ...row, origin: originOf(ruled) })),
  );
}

function summaryTable(checked: CheckedDecision[]) {
  const columns = [
    text("phase", "Phase"),
    text("decision", "Decision"),
    text("choice", "Choice"),
    text("decided_by", "Decided by"),
    text("rule_choice", "Rule's choice"),
    yesNo("complete", "Complete data"),
    yesNo("current", "Up to date"),
    CAVEAT,
  ];
  const layout = {
    id: "protocol_decisions" as const,
    title: "Decisions of the protocol",
    columns,
    notes: [],
    empty: "",
  };
  return tabulate(layout, (note) =>
    checked.map(({ question, ruled, override, choice, outdated }) => {
      if (ruled.basis?.source)
        note(`Provisional: too few people had answered, so SAE rests on ${describeBasis(ruled.basis)}.`);
      if (override) note(`The researcher's reason (${question}): ${override.reason}`);
      if (!ruled.complete) note("Where the data are not complete, setups with calls pending were left out.");
      if (outdated.length > 0) note("Run the protocol again to decide on the present data.");
      return {
        phase: PHASE_OF[question],
        decision: QUESTION_TITLES[question],
        choice: labelsOf(choice) || "undecided",
        decided_by: override ? "researcher" : "rule",
        rule_choice: override && (labelsOf(ruled.choice) || "undecided"),
        complete: ruled.complete,
        current: outdated.length === 0,
        caveat: ruled.caveats.length > 0,
        origin: originOf(ruled),
      };
    }),
  );
}

function historyTable({ decisions = [] }: Dataset, [first]: CheckedDecision[]) {
  const columns = [
    text("decided_at", "Time"),
    text("question", "Decision"),
    text("decided_by", "Decided by"),
    text("choice", "Choice"),
    text("basis", "Reference"),
    text("grounds", "Reason"),
  ];
  const title = "Every decision of the protocol, in order";
  return tabulate({ id: "protocol_history", title, detail: true, columns, notes: [], empty: "" }, () =>
    decisions.map((decision) => ({
      decided_at: decision.decidedAt,
      question: decision.question,
      decided_by: decision.by,
      choice: labelsOf(decision.choice),
      basis: decision.by === "rule" && decision.basis ? describeBasis(decision.basis) : null,
      grounds: decision.reason,
      origin: decision.by === "rule" ? originOf(decision) : first ? originOf(first.ruled) : decision.origin,
    })),
  );
}

export function protocolTables(dataset: Dataset) {
  const checked = checkedDecisions(dataset);
  if (checked.length === 0) return [];
  const revised = (dataset.decisions ?? []).length > checked.length;
  return [summaryTable(checked), ...checked.map(figureTable), ...(revised ? [historyTable(dataset, checked)] : [])];
}
