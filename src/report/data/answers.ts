import { shownValue } from "../../models/forms/answer-form.js";
import {
  CONDITION,
  column,
  type DataFile,
  INCLUDED,
  ITEM,
  KIND,
  PROVENANCE,
  RESPONDENT,
  SETUP,
  SHOWN_VALUE,
  setupCells,
  VALUE,
} from "./data-file.js";
import { storedSetups } from "./replies.js";
import { participantCells, withExplanations } from "./respondents.js";

export const answersFile: DataFile = {
  id: "answers",
  title: "Every answer of people and models, one to a row",
  columns: () => [
    RESPONDENT,
    KIND,
    CONDITION,
    ITEM,
    VALUE,
    SHOWN_VALUE,
    ...PROVENANCE,
    ...SETUP,
    INCLUDED,
    column("explanation", "A participant's reasons. Those of models are in replies.csv"),
  ],
  async *rows(dataset, db) {
    const { items, version } = dataset.study;
    for await (const { participant, explanations } of withExplanations(dataset, db)) {
      const cells = participantCells(participant, dataset);
      for (const { id: item } of items) {
        const value = participant.answers.get(item);
        if (value !== undefined)
          yield { item, value, shown_value: value, explanation: explanations.get(item) ?? null, ...cells };
      }
    }
    for (const { setup, scale } of await storedSetups(dataset, db)) {
      for (const { id: respondent, condition, repeat, answers } of setup.respondents) {
        const cells = { respondent, condition, repeat, version, ...setupCells(setup) };
        for (const item of items) {
          const value = answers.get(item.id);
          if (value !== undefined)
            yield { item: item.id, value, shown_value: shownValue(item, scale, value), ...cells };
        }
      }
    }
  },
};
