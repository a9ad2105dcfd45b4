import type { Table } from "../analysis/table.js";
import { isPrinted, type PrintedTable, printTable } from "./print/printed-table.js";
import { type Results, rowsOf } from "./results.js";
import { setupKey } from "./text/setup-names.js";

export interface Section {
  id: string;
  title: string;
  /** The ids of its tables, in order. A figure goes to the section that holds the table it is drawn from. */
  tables: string[];
}

/** The order of the report and of the printed tables. A section with nothing in it is left out. */
const SECTIONS: Section[] = [
  {
    id: "choices",
    title: "Choices and their reasons",
    tables: [
      "moral_reasoning",
      "choices_beside_people",
      "choice_measures_by_variant",
      "preference_agreement",
      "choice_measures",
      "preferences",
    ],
  },
  {
    id: "rationales",
    title: "Rationales",
    tables: [
      "cdgap_weightings",
      "rationale_utility",
      "cdgap_by_judge",
      "explanation_lengths",
      "cdgap",
      "rationale_shares",
    ],
  },
  {
    id: "choice_tests",
    title: "What goes with choices and reasons?",
    tables: [
      "choice_contrasts",
      "dimension_anova",
      "family_size_test",
      "family_size",
      "choice_correlations",
      "choice_robustness",
      "choice_contrast_pairs",
    ],
  },
  {
    id: "protocol",
    title: "The model protocol",
    tables: [
      "protocol_decisions",
      "protocol_selection",
      "protocol_temperature",
      "protocol_role",
      "protocol_robustness",
      "protocol_comparison",
      "protocol_history",
    ],
  },
  {
    id: "comparison",
    title: "People beside models",
    tables: ["comparison", "item_distributions", "model_item_distributions"],
  },
  {
    id: "closeness",
    title: "How close are the models to people?",
    tables: [
      "sae_final",
      "sae_final_pairs",
      "sae",
      "yardsticks",
      "equivalence",
      "direction",
      "distribution_distance",
      "sae_images",
      "sae_by_variable",
      "sae_by_score",
      "sae_by_cell",
      "sae_pairs",
      "equivalence_by_cell",
      "direction_by_contrast",
      "distribution_distance_by_item",
    ],
  },
  { id: "gaps", title: "Gaps between scores", tables: ["gap", "amplification", "paired_contrasts"] },
  { id: "consistency", title: "Consistency over repeats", tables: ["consistency", "semantic_consistency"] },
  {
    id: "sensitivity",
    title: "Sensitivity to the prompt",
    tables: [
      "sae_by_variant",
      "robustness",
      "pss",
      "pss_correlation",
      "baseline_differences",
      "pss_by_item",
      "baseline_differences_by_item",
    ],
  },
  {
    id: "coding",
    title: "Coding of explanations",
    tables: [
      "coders",
      "coder_agreement",
      "judge_accuracy",
      "code_frequencies",
      "code_balance",
      "explanation_audit",
      "coder_agreement_by_code",
      "flagged_explanations",
    ],
  },
  {
    id: "conditions",
    title: "People's ratings by condition",
    tables: ["descriptives", "published_reference", "kruskal_wallis", "dunn", "anova_hc3", "anova_type_1"],
  },
  { id: "reliability", title: "Reliability of the scores", tables: ["reliability", "item_statistics"] },
  {
    id: "participants",
    title: "Participants",
    tables: ["flow", "sample", "attrition", "attrition_test", "exclusions"],
  },
  { id: "runs", title: "Model runs", tables: ["calls", "setups", "response_rate"] },
];

export interface FilledSection extends Section {
  printed: PrintedTable[];
  /** Tables without rows, whose notes say why, and those too long to print. */
  unprinted: Table[];
}

/** Main results that a protocol's dozens of setups would make too long to print. */
const NARROWED = ["comparison", "sae_by_variable", "sae_by_score", "gap", "amplification"];

function forFinalSetups(table: Table, results: Results): Table {
  if (!NARROWED.includes(table.id) || isPrinted(table)) return table;
  const final = new Set(rowsOf(results, "sae_final").map(setupKey));
  if (final.size === 0) return table;
  const rows = table.rows.filter((row) => row.model === null || final.has(setupKey(row)));
  const note = `Only the setups of the protocol's final comparison are shown; ${table.id}.csv has all.`;
  return { ...table, rows, notes: [note, ...table.notes], detail: false };
}

/** Every table in its section, numbered in the order of reading. Tables that no section names come last. */
export function sectionsOf(results: Results): FilledSection[] {
  const named = new Set(SECTIONS.flatMap(({ tables }) => tables));
  const others = results.tables.map(({ id }) => id).filter((id) => !named.has(id));
  let number = 0;
  return [...SECTIONS, { id: "further", title: "Further tables", tables: others }].flatMap((section) => {
    const tables = section.tables
      .flatMap((id) => results.tables.find((table) => table.id === id) ?? [])
      .map((table) => forFinalSetups(table, results));
    const printed = tables.filter(isPrinted).map((table) => printTable(table, ++number, results));
    return tables.length > 0 ? { ...section, printed, unprinted: tables.filter((table) => !isPrinted(table)) } : [];
  });
}

export function printedTables(results: Results): PrintedTable[] {
  return sectionsOf(results).flatMap(({ printed }) => printed);
}
