import { type Dataset, isIncluded } from "../../analysis/dataset.js";
import { isRaked, rakingOf } from "../../analysis/population/raking.js";
import type { Column, Row } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { scoreOf } from "../../instrument/score.js";
import type { Variable } from "../../instrument/variable.js";
import { explanationsOf } from "../../store/samples/participants.js";
import type { Db } from "../../store/tables.js";
import { allVersions } from "../../study/languages/editions.js";
import { severalLanguages } from "../../study/languages/variable.js";
import { withPicturesDescribed } from "../../study/prose.js";
import { standingOf } from "../../study/standing.js";
import type { Study } from "../../study/study.js";
import {
  CONDITION,
  column,
  type DataFile,
  everyRespondent,
  INCLUDED,
  KEY_COLUMNS,
  modelRespondents,
  PROVENANCE,
  SAMPLE,
} from "./data-file.js";
import { freeName, levelsAndDraws, notShown, orders } from "./design.js";
import { answeredCells, languageColumn } from "./language.js";

const AT_A_TIME = 500;
const AS_GIVEN = "The answer as given, never reverse-scored; see codebook.csv";
const PAGE_ORDER = column("page_order", "The pages' ids in the order drawn, parted by spaces");

export function variableColumn({ id, measure }: Variable, label: string): Column {
  return column(id, label, measure === "rating" ? "integer" : measure === "number" ? "number" : "text");
}

/** Whether an item gets a column of explanations: the study asks for them, or some are stored. */
function isExplained({ id, explain }: Item, { explained }: Dataset): boolean {
  return explain !== "no" || !!explained?.includes(id);
}

function answerColumns(item: Item, dataset: Dataset, label?: string): Column[] {
  const reasons = column(`${item.id}_explanation`, `The reasons given for ${item.id}`);
  const values = withPicturesDescribed(dataset.study, variablesOf(item)).map((variable) =>
    variableColumn(variable, label ?? variable.text),
  );
  return isExplained(item, dataset) ? [...values, reasons] : values;
}

/** Each participant with their explanations, which are read from the database in batches. */
export async function* withExplanations(dataset: Dataset, db: Db) {
  const { study, origin, participants } = dataset;
  const cohort = { study: study.id, version: allVersions(study), origin };
  const anyExplained = study.items.some((item) => isExplained(item, dataset));
  for (let start = 0; start < participants.length; start += AT_A_TIME) {
    const some = participants.slice(start, start + AT_A_TIME);
    const ids = some.map(({ id }) => id);
    const given = groupBy(anyExplained ? await explanationsOf(db, cohort, ids) : [], ({ id }) => id);
    for (const participant of some) {
      const own = given.get(participant.id)?.map(({ item, explanation }) => [item, explanation ?? ""] as const);
      yield { participant, explanations: new Map(own) };
    }
  }
}

const STANDING =
  "How the visit is counted: finished, screened_out, full, withdrawn (before the end) or unfinished. " +
  "superseded and impostor are further visits with someone's panel ID, which count for nobody";

const PARTICIPANT_COLUMNS = [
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
  PAGE_ORDER,
];

function participantLayout(dataset: Dataset) {
  const { study, participants } = dataset;
  const weight = participants.some((one) => one.weight !== undefined) && freeName(study, "weight", "sample");
  const answers = [
    ...study.demographics.flatMap((item) => answerColumns(item, dataset)),
    ...study.items.flatMap((item) => answerColumns(item, dataset, AS_GIVEN)),
  ];
  const starting =
    participants.some((one) => one.startingWeight !== undefined) && freeName(study, "starting_weight", "sample");
  const raking = rakingOf(dataset);
  const made = raking && isRaked(raking) ? "raked to the population" : "from an import";
  const weights = [
    ...(weight ? [column(weight, `The participant's weight, ${made}`, "number")] : []),
    ...(starting ? [column(starting, "The imported weight, from which raking starts", "number")] : []),
  ];
  const shown = [orders(study), notShown(study)];
  const others = [...PARTICIPANT_COLUMNS, ...weights, ...shown.flatMap(({ columns }) => columns), ...answers];
  const parts = [levelsAndDraws(study, others), ...shown];
  const columns = [...PARTICIPANT_COLUMNS, ...weights, ...parts.flatMap(({ columns }) => columns), ...answers];
  // If another column is named "standing", this one gets a prefix.
  let standing = "standing";
  while (columns.some(({ id }) => id === standing)) standing = `visit_${standing}`;
  return {
    weight,
    starting,
    standing,
    parts,
    columns: columns.toSpliced(PARTICIPANT_COLUMNS.length, 0, column(standing, STANDING), ...languageColumn(study)),
  };
}

/** The command `import` can read this file back without a column mapping. */
export const participantsFile: DataFile = {
  id: "participants",
  title: "Participants, one to a row",
  columns: (dataset) => participantLayout(dataset).columns,
  async *pages(dataset, db) {
    const { weight, starting, standing, parts } = participantLayout(dataset);
    for await (const { participant, explanations } of withExplanations(dataset, db)) {
      const row: Row = {
        id: participant.id,
        condition: participant.condition,
        status: participant.status,
        origin: dataset.origin,
        ...answeredCells(dataset.study, participant.version),
        included: isIncluded(participant),
        exclusions: participant.exclusions.join(";"),
        quality_flags: participant.flags.join(";"),
        collected_by: participant.source,
        stratum: participant.stratum,
        total_seconds: participant.seconds,
        page_order: participant.pageOrder?.join(" ") ?? null,
        [standing]: standingOf(participant),
        ...participant.demographics,
      };
      if (weight) row[weight] = participant.weight ?? null;
      if (starting) row[starting] = participant.startingWeight ?? null;
      for (const part of parts) part.fill(row, participant);
      for (const [variable, value] of participant.answers) row[variable] = value;
      for (const [item, explanation] of explanations) row[`${item}_explanation`] = explanation;
      yield { rows: [row] };
    }
  },
};

const SAMPLE_LANGUAGE = column(
  "sample_language",
  "The language under which the tables list it; empty in a sample of mixed languages, such as twins",
);

export function modelLayout({ study, setups }: Dataset) {
  const names = new Set<string>();
  for (const { respondents } of setups)
    for (const { persona } of respondents) for (const name in persona?.columns) names.add(name);
  const personas = [...names].map((name) => column(`persona_${name}`, `The persona's or the imported row's ${name}`));
  const others = [...KEY_COLUMNS, PAGE_ORDER, ...personas];
  const parts = [levelsAndDraws(study, others), orders(study)];
  const languages = [...languageColumn(study), ...(severalLanguages(study).length > 0 ? [SAMPLE_LANGUAGE] : [])];
  return {
    parts,
    columns: [...KEY_COLUMNS, PAGE_ORDER, ...parts.flatMap(({ columns }) => columns), ...personas, ...languages],
  };
}

export const modelRespondentsFile: DataFile = {
  id: "model_respondents",
  title: "Models' respondents, one to a row: who each was, and what was drawn for it",
  columns: (dataset) => modelLayout(dataset).columns,
  *pages(dataset) {
    const { parts } = modelLayout(dataset);
    for (const { setup, respondent, cells } of modelRespondents(dataset)) {
      const row: Row = Object.assign(cells, { page_order: respondent.pageOrder?.join(" ") ?? null });
      if (setup.language) row[SAMPLE_LANGUAGE.id] = setup.language;
      for (const part of parts) part.fill(row, respondent);
      for (const [name, value] of Object.entries(respondent.persona?.columns ?? {})) row[`persona_${name}`] = value;
      yield { rows: [row] };
    }
  },
};

const SCORE_KEYS = KEY_COLUMNS.filter((key) => !SAMPLE.includes(key));
const scoreColumnId = (study: Study, id: string) =>
  [...SCORE_KEYS, ...languageColumn(study)].some((key) => key.id === id) ? `score_${id}` : id;

function scoreLayout({ study }: Dataset) {
  const scores = study.scores.map(({ id, label }) =>
    column(scoreColumnId(study, id), `${label}; see codebook_scores.csv`, "number"),
  );
  // If a score has the name of a column in `SAMPLE`, drop that column; model_respondents.csv has it.
  const own = [...SCORE_KEYS, ...scores, ...SAMPLE.filter((key) => scores.every(({ id }) => id !== key.id))];
  const design = levelsAndDraws(study, own);
  return { design, columns: [...own, ...design.columns, ...languageColumn(study)] };
}

export const scoresFile: DataFile = {
  id: "scores",
  title: "Scores of every respondent",
  columns: (dataset) => scoreLayout(dataset).columns,
  *pages(dataset) {
    const { design } = scoreLayout(dataset);
    const scores = dataset.study.scores.map((score) => ({ score, name: scoreColumnId(dataset.study, score.id) }));
    for (const { respondent, cells } of everyRespondent(dataset)) {
      const row = design.fill(cells, respondent);
      for (const { score, name } of scores) row[name] = scoreOf(score, respondent.answers);
      yield { rows: [row] };
    }
  },
};
