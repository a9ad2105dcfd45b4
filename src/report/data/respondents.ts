import { type Dataset, isIncluded, type Participant } from "../../analysis/dataset.js";
import type { Column, Row } from "../../analysis/table.js";
import { variablesOf } from "../../instrument/item.js";
import { scoreOf } from "../../instrument/score.js";
import type { Answers, Variable } from "../../instrument/variable.js";
import { listParticipants, streamAnswers } from "../../store/participants/reads.js";
import type { Db } from "../../store/tables.js";
import {
  CONDITION,
  column,
  type DataFile,
  INCLUDED,
  KIND,
  PROVENANCE,
  RESPONDENT,
  SETUP,
  setupCells,
} from "./data-file.js";

function itemColumn({ id, measure }: Variable, label: string): Column {
  return column(id, label, measure === "rating" ? "integer" : measure === "number" ? "number" : "text");
}

/** Reasons have a column where the study asks for them, and where some were given before it ceased to. */
function isExplained({ id, explain }: Variable, { explained }: Dataset): boolean {
  return explain !== "no" || !!explained?.includes(id);
}

function answerColumns(item: Variable, label: string, dataset: Dataset): Column[] {
  const reasons = column(`${item.id}_explanation`, `The reasons given for ${item.id}`);
  return [itemColumn(item, label), ...(isExplained(item, dataset) ? [reasons] : [])];
}

export function participantCells(participant: Participant, { origin, study }: Dataset): Row {
  const { id, condition } = participant;
  return {
    respondent: id,
    kind: "human",
    condition,
    origin,
    version: study.version,
    included: isIncluded(participant),
  };
}

/** Each participant with the reasons that they gave. The dataset holds none, so they are read one person at a time. */
export async function* withExplanations(dataset: Dataset, db: Db) {
  const { study, origin, participants } = dataset;
  if (!study.variables.some((item) => isExplained(item, dataset))) {
    for (const participant of participants) yield { participant, explanations: new Map<string, string>() };
    return;
  }
  const sample = { study: study.id, version: study.version, origin };
  const numbers = new Map((await listParticipants(db, sample)).map(({ id, number }) => [id, number]));
  // The participants and the stream are both in the order of these numbers.
  const answers = streamAnswers(db, sample);
  try {
    let next = await answers.next();
    for (const participant of participants) {
      const explanations = new Map<string, string>();
      for (; !next.done && next.value.participant === numbers.get(participant.id); next = await answers.next()) {
        if (next.value.explanation !== null) explanations.set(next.value.item, next.value.explanation);
      }
      yield { participant, explanations };
    }
  } finally {
    await answers.return?.();
  }
}

/** The layout that `import` reads without a map. */
export const participantsFile: DataFile = {
  id: "participants",
  title: "Participants, one to a row",
  columns: (dataset) => [
    column("id", "The participant's id. It is never a recruitment panel's id"),
    CONDITION,
    column("status", "complete, started, screened_out, full or withdrawn"),
    ...PROVENANCE,
    INCLUDED,
    column("exclusions", "Why a participant who finished is not analysed, parted by semicolons"),
    column("quality_flags", "The quality rules broken, parted by semicolons"),
    column("collected_by", "survey or import"),
    column("stratum", "The group within which assignment was balanced"),
    column("total_seconds", "From consent to the last page", "number"),
    column("page_order", "The pages' ids in the order drawn, parted by spaces"),
    ...dataset.study.demographics.flatMap(variablesOf).flatMap((item) => answerColumns(item, item.text, dataset)),
    ...dataset.study.items
      .flatMap(variablesOf)
      .flatMap((item) => answerColumns(item, "The answer as given, never reverse-scored; see codebook.csv", dataset)),
  ],
  async *rows(dataset, db) {
    for await (const { participant, explanations } of withExplanations(dataset, db)) {
      const row: Row = {
        id: participant.id,
        condition: participant.condition,
        status: participant.status,
        origin: dataset.origin,
        version: dataset.study.version,
        included: isIncluded(participant),
        exclusions: participant.exclusions.join(";"),
        quality_flags: participant.flags.join(";"),
        collected_by: participant.source,
        stratum: participant.stratum,
        total_seconds: participant.seconds,
        page_order: participant.pageOrder?.join(" ") ?? null,
        ...participant.demographics,
      };
      for (const [item, value] of participant.answers) row[item] = value;
      for (const [item, explanation] of explanations) row[`${item}_explanation`] = explanation;
      yield row;
    }
  },
};

const SCORE_KEYS = [RESPONDENT, KIND, CONDITION, INCLUDED, ...PROVENANCE, ...SETUP];
const scoreColumnId = (id: string) => (SCORE_KEYS.some((key) => key.id === id) ? `score_${id}` : id);

export const scoresFile: DataFile = {
  id: "scores",
  title: "Scores of every respondent",
  columns: ({ study: { scores } }) => [
    ...SCORE_KEYS,
    ...scores.map(({ id, label }) => column(scoreColumnId(id), `${label}; see codebook_scores.csv`, "number")),
  ],
  *rows(dataset) {
    const { scores, version } = dataset.study;
    const scored = (answers: Answers) =>
      Object.fromEntries(scores.map((score) => [scoreColumnId(score.id), scoreOf(score, answers)]));
    for (const participant of dataset.participants)
      yield { ...participantCells(participant, dataset), ...scored(participant.answers) };
    for (const setup of dataset.setups) {
      for (const { id, condition, repeat, answers } of setup.respondents)
        yield { respondent: id, condition, repeat, version, ...setupCells(setup), ...scored(answers) };
    }
  },
};
