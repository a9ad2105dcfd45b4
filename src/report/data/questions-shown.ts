import { inPlainText, questionOf } from "../../coding/judge/question.js";
import { readWriters } from "../../dataset/writers.js";
import { editionAnswered } from "../../study/languages/answered.js";
import { CONDITION, column, type DataFile, ITEM, RESPONDENT } from "./data-file.js";
import { answeredCells, languageColumn } from "./language.js";

/** Empty unless wording varies between respondents of a condition, since the codebook has the fixed wording. */
export const questionsShownFile: DataFile = {
  id: "questions_shown",
  title: "What the writer of each explanation had read, where draws or earlier answers fill the study's texts",
  columns: ({ study }) => [
    RESPONDENT,
    CONDITION,
    ITEM,
    column("story_shown", "The stimuli and the instruction before the item, in this respondent's words"),
    column("question_shown", "The item and any options, in this respondent's words and order"),
    ...languageColumn(study),
  ],
  async *pages({ study, explanationWords, participants, setups }, db) {
    if (
      !explanationWords?.size ||
      study.questionnaires.every(({ draws, quotes }) => draws.length + quotes.length === 0)
    )
      return;
    const respondents = [...participants, ...setups.flatMap((setup) => setup.respondents)];
    const versions = new Map(respondents.map(({ id, version }) => [id, version]));
    for (const writer of await readWriters(db, study)) {
      for (const author of writer.authors) {
        const explained = explanationWords.get(author.id);
        if (!explained) continue;
        const seen = await writer.seen(db, author);
        const { version, ...language } = answeredCells(study, versions.get(author.id));
        const edition = editionAnswered(study, version);
        const rows = [...explained.keys()].map((item) => {
          const { background, statement, options } = inPlainText(edition, questionOf(edition, seen, item));
          const question = [statement, ...options.map(({ label }) => label)].join("\n");
          return { item, story_shown: background.join("\n\n"), question_shown: question };
        });
        yield { shared: { respondent: author.id, condition: author.condition, ...language }, rows };
      }
    }
  },
};
