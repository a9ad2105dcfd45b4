import { groupBy } from "../../../base/group-by.js";
import type { Origin } from "../../../base/origin.js";
import type { Seen } from "../../../coding/judge/question.js";
import { seenByModel, seenByWriter } from "../../../dataset/seen.js";
import { decodeAnswer } from "../../../instrument/answer.js";
import { fillOpen } from "../../../instrument/draws.js";
import type { Value } from "../../../instrument/variable.js";
import { readReplies, setupsOfEditions } from "../../../models/replies.js";
import { rereadAnswers } from "../../../models/run-study.js";
import { TWINS_ROLE } from "../../../models/twin.js";
import { listExplanations } from "../../../store/participants/search.js";
import type { Store } from "../../../store/store.js";
import { versionAndLanguage } from "../../../study/languages/answered.js";
import { allVersions } from "../../../study/languages/editions.js";
import { withoutMarks } from "../../../study/prose.js";
import type { Study } from "../../../study/study.js";
import { asShown, setupInWords, wholeAnswer } from "../wording.js";

const PAGE_SIZE = 25;

interface Filter {
  /** Whose explanations to list: `people`, `model:NAME`, `setup:ID`, or empty for every model. */
  writer: string;
  condition: string;
  item: string;
  /** The paging cursor: the previous page's `next`. */
  after: string;
}

interface Entry {
  writer: string;
  setup: string | null;
  simulated: boolean;
  condition: string;
  item: string;
  value: Value | null;
  explanation: string;
  seen: Seen;
  /** The paging cursor for the entries after this one. */
  place: string;
}

export async function explanationPage(store: Store, study: Study, filter: Filter & { origin: Origin }) {
  await rereadAnswers(store);
  const sample = { study: study.id, version: allVersions(study), origin: filter.origin };
  // The paging cursor goes by a setup's number.
  const setups = (await setupsOfEditions(store.reader, study))
    .map((setup) => ({ ...setup, language: versionAndLanguage(study, setup.version).language }))
    .sort((left, right) => left.number - right.number);
  const peopleExplain = (await listExplanations(store.reader, sample, { limit: 1 })).length > 0;
  const writer = filter.writer || (setups.length === 0 ? "people" : "");
  const where = { condition: filter.condition || undefined, item: filter.item || undefined };
  const [first = 0, second = 0] = /^\d{1,9}(\.\d{1,9})?$/.test(filter.after) ? filter.after.split(".").map(Number) : [];

  // Fetch one entry more than a page, to know whether another page follows.
  const entries: Entry[] = [];
  if (writer === "people") {
    const rows = await listExplanations(store.reader, sample, { ...where, offset: first, limit: PAGE_SIZE + 1 });
    for (const [index, { id, condition, item, value, explanation }] of rows.entries()) {
      entries.push({
        ...{ writer: id, setup: null, simulated: filter.origin !== "real", condition: condition ?? "", item },
        ...{ value, explanation: explanation ?? "" },
        seen: await seenByWriter(store.reader, study, { respondent: id, condition: condition ?? "" }),
        place: String(first + index + 1),
      });
    }
  }
  for (const setup of setups) {
    const wanted = ["", `model:${setup.name}`, `setup:${setup.id}`, `setup:${setup.sample ?? setup.id}`].includes(
      writer,
    );
    if (!wanted || setup.number < first || entries.length > PAGE_SIZE) continue;
    const page = { after: setup.number === first ? second : 0, limit: PAGE_SIZE + 1 - entries.length };
    for (const reply of await readReplies(store.reader, study, setup, { ...where, ...page })) {
      entries.push({
        ...reply,
        writer: setup.name,
        setup: `${setupInWords(setup)} · repeat ${reply.repeat}`,
        simulated: setup.origin !== "real",
        seen: await seenByModel(store.reader, study, setup, reply),
        place: `${setup.number}.${reply.cell}`,
      });
    }
  }

  const worded = study.questionnaires.find(({ condition }) => condition === filter.condition);
  // Parts of a question's text that vary by respondent appear as "…" in the menu of questions.
  const forAll = (text: string) =>
    withoutMarks(
      study,
      fillOpen(text, () => "…"),
    );
  return {
    writer,
    peopleExplain,
    // Where a model answered as many participants with the same settings, list those as one entry.
    setups: [...groupBy(setups, ({ id, sample }) => sample ?? id)].map(([id, [setup]]) => ({
      id,
      model: setup.name,
      label: setupInWords(setup.sample === null ? setup : { ...setup, role: TWINS_ROLE, language: undefined }),
    })),
    conditions: study.conditions,
    items: study.items
      .filter(({ check }) => !check)
      .map(({ id, text }) => ({ id, text: forAll(worded?.items.get(id)?.item.text ?? text) })),
    entries: entries.slice(0, PAGE_SIZE).map(({ seen, ...entry }) => {
      const { item, story, text, options } = asShown(study, seen, entry.item);
      const answer = wholeAnswer(item, entry.value === null ? null : decodeAnswer(item, String(entry.value)));
      const question = options.length > 0 ? `${text} (${options.join(" / ")})` : text;
      return { ...entry, story: story.join("\n\n"), question, answer };
    }),
    next: entries.length > PAGE_SIZE ? entries[PAGE_SIZE - 1]?.place : undefined,
  };
}
