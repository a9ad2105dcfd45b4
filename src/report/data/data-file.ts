import {
  type Dataset,
  isIncluded,
  type ModelRespondent,
  modelInclusion,
  type Participant,
  type Setup,
} from "../../analysis/dataset.js";
import { modelWeights } from "../../analysis/frame/weights.js";
import type { Column, Row } from "../../analysis/table.js";
import type { Db } from "../../store/tables.js";
import { answeredCells } from "./language.js";

/** A file of raw data. The codebook is generated from its columns. */
export interface DataFile {
  id: string;
  title: string;
  columns(dataset: Dataset): Column[];
  /** Yields rows in batches, since awaiting each of millions takes longer than writing it. */
  pages(dataset: Dataset, db: Db): Iterable<Page> | AsyncIterable<Page>;
}

/** Rows, and the values that they all share, such as the respondent's id. On a clash, `shared` wins. */
interface Page {
  shared?: Row;
  rows: Row[];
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
export const PROVENANCE = [
  column("origin", "real, preview or simulated"),
  column("version", "The instrument version that was answered"),
];
export const SETUP = [
  column("model", "The model's name"),
  column("role", "The role that the system message gave it, or the id of its persona, twin or imported row"),
  column("variant", "The prompt variant"),
  column("temperature", "The temperature asked for", "number"),
  column("images", "Whether the model was shown the pictures", "boolean"),
  column("repeat", "The repeat, from 1", "integer"),
];

/** These columns go last, so that the other columns keep the positions that scripts may rely on. */
export const SAMPLE = [
  column("asking", "How the model was asked: item, conversation or questionnaire; unknown for imported answers"),
  column("sample", "The role under which the tables list it: its own, or personas, twins or imported"),
  column("twin_of", "For a twin, its participant's id"),
  column("weight", "The respondent's weight, where an import, raking or a file of personas gave one", "number"),
];

export const KEY_COLUMNS = [RESPONDENT, KIND, CONDITION, INCLUDED, ...PROVENANCE, ...SETUP, ...SAMPLE];

export function participantCells(participant: Participant, { origin, study }: Dataset) {
  const { id, condition, weight = null, version } = participant;
  const included = isIncluded(participant);
  return { respondent: id, kind: "human", condition, origin, ...answeredCells(study, version), included, weight };
}

/** The values that identify a model configuration, or one of its personas, in a row. */
function setupCells(setup: Setup, role = setup.role) {
  const { model, variant, images, asking, origin } = setup;
  const temperature = setup.imported ? null : setup.temperature;
  return { kind: "model", model, role, variant, temperature, images, asking, sample: setup.role, origin };
}

export function* modelRespondents(dataset: Dataset) {
  const isAnalysed = modelInclusion(dataset);
  const weightsAmong = modelWeights(dataset);
  const cellsOf = (setup: Setup, one: ModelRespondent, weight: number | null = null) =>
    Object.assign(setupCells(setup, one.persona?.id), {
      respondent: one.id,
      condition: one.condition,
      repeat: one.repeat,
      ...answeredCells(dataset.study, one.version),
      included: isAnalysed(one),
      twin_of: one.persona?.twinOf ?? null,
      weight,
    });
  for (const setup of dataset.setups) {
    const weightOf = weightsAmong(setup.respondents.filter(isAnalysed));
    for (const respondent of setup.respondents)
      yield { setup, respondent, cells: cellsOf(setup, respondent, weightOf(respondent)) };
  }
}

export function* everyRespondent(dataset: Dataset) {
  for (const respondent of dataset.participants) yield { respondent, cells: participantCells(respondent, dataset) };
  yield* modelRespondents(dataset);
}
