import type { Dataset, Respondent } from "../../analysis/dataset.js";
import type { Row } from "../../analysis/table.js";
import { importedRows } from "../../dataset/imported-models.js";
import { itemAsShown } from "../../dataset/readings.js";
import { answerTo } from "../../instrument/answer.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { categoriesOf, type Value } from "../../instrument/variable.js";
import { shownAnswer } from "../../models/forms/answer-form.js";
import { listSetups } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import { editionAnswered } from "../../study/languages/answered.js";
import {
  CONDITION,
  column,
  type DataFile,
  everyRespondent,
  INCLUDED,
  ITEM,
  KEY_COLUMNS,
  KIND,
  modelRespondents,
  PROVENANCE,
  participantCells,
  RESPONDENT,
  SAMPLE,
  SETUP,
  SHOWN_VALUE,
  VALUE,
} from "./data-file.js";
import { levelsAndDraws } from "./design.js";
import { languageColumn } from "./language.js";
import { withExplanations } from "./respondents.js";

const OWN_COLUMNS = [
  RESPONDENT,
  KIND,
  CONDITION,
  ITEM,
  VALUE,
  SHOWN_VALUE,
  ...PROVENANCE,
  ...SETUP,
  INCLUDED,
  column("explanation", "A participant's reasons, or an imported model's. Those of other models are in replies.csv"),
  column("variable", "The item's id, or that of one of its variables where it has several; see codebook.csv"),
  ...SAMPLE,
];

const NONE = new Map<string, never>();

type Explanations = ReadonlyMap<string, string>;

/** A row for each answered variable. An item's explanation goes in its first row only. */
function answerRows(
  items: Item[],
  { answers }: Pick<Respondent, "answers">,
  explanations?: Explanations,
  shown?: (item: Item) => Value | null,
): Row[] {
  const rows: Row[] = [];
  for (const item of items) {
    let explanation = explanations?.get(item.id) ?? null;
    let written: Value | null | undefined;
    for (const { id: variable } of variablesOf(item)) {
      const value = answers.get(variable);
      if (value === undefined) continue;
      written ??= shown?.(item);
      rows.push({ item: item.id, variable, value, shown_value: written ?? value, explanation });
      explanation = null;
    }
  }
  return rows;
}

async function importedExplanations({ study }: Dataset, db: Db): Promise<Map<string, Explanations>> {
  const byRespondent = new Map<string, Explanations>();
  for await (const { respondent, row } of importedRows(db, study)) {
    const given = row.answers.flatMap(({ item, explanation }) => (explanation ? [[item, explanation] as const] : []));
    if (given.length > 0) byRespondent.set(respondent, new Map(given));
  }
  return byRespondent;
}

export const answersFile: DataFile = {
  id: "answers",
  title: "Every answer of people and models, one value to a row",
  columns: ({ study }) => [...OWN_COLUMNS, ...levelsAndDraws(study, OWN_COLUMNS).columns, ...languageColumn(study)],
  async *pages(dataset, db) {
    const { study } = dataset;
    const design = levelsAndDraws(study, OWN_COLUMNS);
    for await (const { participant, explanations } of withExplanations(dataset, db)) {
      const shared = design.fill(participantCells(participant, dataset), participant);
      yield { shared, rows: answerRows(study.items, participant, explanations) };
    }
    const scales = new Map((await listSetups(db, study.id)).map(({ id, scale }) => [id, scale]));
    const explanations = await importedExplanations(dataset, db);
    for (const { setup, respondent, cells } of modelRespondents(dataset)) {
      const scale = scales.get(respondent.persona?.setup ?? setup.id);
      const { condition, answers, optionOrder: options = NONE } = respondent;
      const presentation = { condition, options, pages: [], draws: NONE, items: NONE };
      const edition = editionAnswered(study, cells.version);
      const shown = (item: Item) => {
        const answer = answerTo(item, answers);
        return scale && answer ? shownAnswer(itemAsShown(edition, presentation, item.id), scale, answer) : null;
      };
      const rows = answerRows(study.items, respondent, explanations.get(respondent.id), shown);
      yield { shared: design.fill(cells, respondent), rows };
    }
  },
};

export const missingFile: DataFile = {
  id: "missing",
  title: "Why an item has no value. Items on pages that a respondent did not draw have no row",
  columns: ({ study }) => [
    ...KEY_COLUMNS.slice(0, 3),
    ITEM,
    column(
      "reason",
      "skipped; not_shown, by a rule; non_answer, such as Don't know; not_reached; unreadable, for a model's refusal or a reply that gave no answer; behind_unreadable, where a rule or a text hung on such a reply; unknown, where an imported file does not tell",
    ),
    ...KEY_COLUMNS.slice(3),
    ...languageColumn(study),
  ],
  *pages(dataset) {
    for (const { respondent, cells } of everyRespondent(dataset)) {
      if (respondent.missing)
        yield { shared: cells, rows: [...respondent.missing].map(([item, reason]) => ({ item, reason })) };
    }
  },
};

export const distributionsFile: DataFile = {
  id: "model_distributions",
  title: "The share that a model gave each answer, by log-probabilities or by stating it",
  columns: ({ study }) => [
    ...KEY_COLUMNS.slice(0, 3),
    ITEM,
    column("value", "A scale point or an option's id; empty for the share that fell on no answer"),
    column("share", "From 0 to 1", "share"),
    column("stated", "Whether the model stated the shares", "boolean"),
    ...KEY_COLUMNS.slice(3),
    ...languageColumn(study),
  ],
  *pages(dataset) {
    const categories = new Map(dataset.study.variables.map((variable) => [variable.id, categoriesOf(variable)]));
    for (const { respondent, cells } of modelRespondents(dataset)) {
      const rows = [...respondent.distributions].flatMap(([item, { probabilities, outside, stated = false }]) => [
        ...probabilities.map((share, place) => ({
          item,
          value: categories.get(item)?.[place]?.value ?? null,
          share,
          stated,
        })),
        { item, value: null, share: outside, stated },
      ]);
      if (rows.length > 0) yield { shared: cells, rows };
    }
  },
};
