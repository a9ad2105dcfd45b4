import type { Dataset, Setup } from "../../analysis/dataset.js";
import type { Column, Row } from "../../analysis/table.js";
import type { Db } from "../../store/tables.js";

/** A file of raw data. Its columns are declared beside its rows, so the codebook writes itself. */
export interface DataFile {
  id: string;
  title: string;
  columns(dataset: Dataset): Column[];
  rows(dataset: Dataset, db: Db): Iterable<Row> | AsyncIterable<Row>;
}

export function column(id: string, label: string, type: Column["type"] = "text"): Column {
  return { id, label, type };
}

export const PARTICIPANT = column("respondent", "The participant's id, as in participants.csv");
export const RESPONDENT = column("respondent", "A participant, or one model setup in one condition and one repeat");
export const KIND = column("kind", "human or model");
export const CONDITION = column("condition", "The condition's id; empty for a participant who was never assigned");
export const ITEM = column("item", "The item's id; see codebook.csv");
export const VALUE = column(
  "value",
  "The answer on the study's scale, never reverse-scored: a number, an option's id or a text",
);
export const SHOWN_VALUE = column(
  "shown_value",
  "The answer as the respondent gave it, which differs where a variant changed the scale",
);
export const INCLUDED = column("included", "Whether the respondent is in the analyses", "boolean");
export const PROVENANCE = [column("origin", "real, preview or simulated"), column("version", "The instrument version")];
export const SETUP = [
  column("model", "The model's name"),
  column("role", "The role that the system message gave it"),
  column("variant", "The prompt variant"),
  column("temperature", "The temperature asked for", "number"),
  column("images", "Whether the model was shown the pictures", "boolean"),
  column("repeat", "The repeat, from 1", "integer"),
];

export function setupCells({ model, role, variant, temperature, images, origin }: Setup): Row {
  return { kind: "model", model, role, variant, temperature, images, origin, included: true };
}
