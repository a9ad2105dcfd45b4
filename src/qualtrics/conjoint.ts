// Converts runs of questions that show tables of piped fields into a study's `conjoint` sections.
import { groupBy } from "../base/group-by.js";
import { counted } from "../base/words/counted.js";
import { IdSet } from "../base/words/names.js";
import { type Seen, type SeenProfiles, seenProfiles } from "./conjoint-attributes.js";
import { inferChances } from "./conjoint-chances.js";
import { findRuns, type Run } from "./conjoint-runs.js";
import { fieldsOf, type ProfileRow } from "./conjoint-table.js";
import { type AnswerColumn, type ConjointNote, isTimer } from "./conjoint-task.js";
import type { FieldValues } from "./responses.js";
import type { QsfSurvey } from "./survey-file.js";

export interface FoundConjoint {
  /** The QuestionIDs that the section replaces, in order, with the texts and timers of its pages. */
  questions: string[];
  fields: string[];
  /** The section's `conjoint`. Its texts keep any piped text that stands outside the table. */
  conjoint: Record<string, unknown>;
  scales: Record<string, object>;
  /** Entries to add under each of these keys of map.yaml. */
  map: Record<"columns" | "codes" | "labels" | "conjoints", Record<string, unknown>>;
  notes: ConjointNote[];
}

const MAX_ID = 40;
const MAX_SECONDS = 600;
/** The placeholders that a conjoint fills by itself. */
const OWN_PLACEHOLDERS = /^(tasks?|profile)$/;

/** The fields whose values `findConjoints` needs. */
export function conjointFields(survey: QsfSurvey): string[] {
  return [...new Set(findRuns(survey, () => true).flatMap(fieldsIn))];
}

/** `isOutside` says whether something other than the survey's flow fills a field. `names` gets the ids that are used. */
export function findConjoints(
  survey: QsfSurvey,
  values: FieldValues | null,
  isOutside: (field: string) => boolean,
  names: IdSet,
): FoundConjoint[] {
  if (!values) return [];
  const known = new Set<string>();
  return findRuns(survey, isOutside).flatMap((run) => {
    const tables = run.tasks.map(({ table }) => table);
    const seen = tables.flatMap(({ profiles }) => profiles).length > 1 && seenProfiles(tables, values);
    if (!seen) return [];
    const found = convert(run, seen, names);
    const labels = JSON.stringify(seen.attributes.map(({ text }) => text).sort());
    if (known.has(labels))
      found.notes.push({
        question: found.questions[0] ?? "",
        text: "It has the attributes of an earlier conjoint, but is worded differently or does not follow it directly. So it is a conjoint of its own, whose effects are estimated apart.",
      });
    known.add(labels);
    return found;
  });
}

const fieldsIn = ({ tasks }: Run) => [...new Set(tasks.flatMap(({ table }) => fieldsOf(table)))];

function convert(run: Run, seen: SeenProfiles, names: IdSet): FoundConjoint {
  const { tasks, texts } = run;
  const [{ table, choice, rating }] = tasks;
  const ofTasks = tasks.map((_, task) => `_${task + 1}`);
  const ofProfiles = ofTasks.flatMap((task) =>
    table.profiles.map((_, profile, { length }) => (length > 1 ? `${task}_${profile + 1}` : task)),
  );
  const choiceId = choice ? claimWith(names, "choice", ofTasks) : "";
  const ratingId = rating ? claimWith(names, "rating", ofProfiles) : "";
  const scaleId = rating?.format.scale && `${ratingId}_scale`;

  const chances = inferChances(seen);
  const attributes = seen.attributes.map((attribute) => {
    const ids = new IdSet();
    const values = attribute.values.map((value) => ({ ...value, id: ids.claim(shortName(value.text), "value") }));
    return { ...attribute, id: claimWith(names, shortName(attribute.text) || "attribute", ofProfiles), values };
  });
  const shuffleAttributes = attributes.some(({ fixed }) => !fixed);
  const never = chances.never.map((rule) =>
    Object.fromEntries(
      rule.attributes.map((place, side) => {
        const { id, values } = attributes[place] ?? {};
        return [id, rule.values[side]?.map((value) => values?.[value]?.id)];
      }),
    ),
  );
  const minSeconds = Math.min(MAX_SECONDS, ...tasks.map(secondsOf));
  const conjoint = {
    tasks: tasks.length,
    profiles: table.profiles[0] ? table.profiles : 1,
    ...(texts.text && { text: texts.text }),
    attributes: attributes.map(({ id, text, values, fixed }, attribute) => ({
      ...{ id, label: text, ...(shuffleAttributes && fixed && { fixed }) },
      values: values.map(({ id, text }, value) => {
        const weight = chances.weights.get(attribute)?.[value] ?? 1;
        return { id, text, ...(weight !== 1 && { weight }) };
      }),
    })),
    shuffleAttributes,
    ...(never.length > 0 && { never }),
    ...(choice && {
      choice: {
        ...{ id: choiceId, text: texts.choice, ...(choice.none && { none: choice.none }) },
        ...(tasks.some((task) => !task.choice?.required) && { required: false }),
      },
    }),
    ...(rating && {
      rating: {
        ...{ id: ratingId, text: texts.rating, ...(scaleId && { scale: scaleId }), ...rating.format.settings },
        ...(tasks.some((task) => !task.rating?.required) && { required: false }),
      },
    }),
    ...(minSeconds > 0 && { minSeconds }),
  };

  const placed = (prefix: string, column: AnswerColumn) => ({ ...column, importId: prefix + column.importId });
  const choices = tasks.flatMap(({ prefix, choice }) => (choice ? placed(prefix, choice.column) : []));
  const ratings = tasks.flatMap(({ prefix, rating }) => rating?.columns.map((each) => placed(prefix, each)) ?? []);
  const answers = [
    ...choices.map((column, index) => ({ ...column, id: choiceId + ofTasks[index] })),
    ...ratings.map((column, index) => ({ ...column, id: ratingId + ofProfiles[index] })),
  ];
  const labels = spellingsOf(attributes);
  const codes = attributes.flatMap(({ id, values }) => {
    const spellings = spellingsOf(values);
    return spellings ? [[id, spellings]] : [];
  });
  const cells = {
    rows: rowsOf(run, new Map(attributes.map(({ text, id }) => [text, id]))),
    ...(labels && { labels }),
    ...(codes.length > 0 && { codes: Object.fromEntries(codes) }),
  };
  const questions = [...new Set(tasks.flatMap((task) => task.questions.map(({ QuestionID }) => QuestionID)))];
  return {
    ...{ questions, fields: fieldsIn(run), conjoint },
    scales: scaleId ? { [scaleId]: rating.format.scale ?? {} } : {},
    map: {
      columns: Object.fromEntries(answers.map(({ id, importId }) => [id, importId])),
      codes: meaningsBy("code", answers),
      labels: meaningsBy("exported", answers),
      conjoints: { [choiceId || ratingId]: cells },
    },
    notes: notesOn(run, seen, chances.notes),
  };
}

/** The first words of a text, for an id. */
function shortName(text: string): string {
  const words =
    text
      .toLowerCase()
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z0-9]+/g) ?? [];
  const name = words.join("_");
  return name.length > MAX_ID ? name.slice(0, MAX_ID + 1).replace(/_[^_]*$/, "") : name;
}

/** Reserves an id that is also free with each of the `suffixes` of its columns in the data. */
function claimWith(names: IdSet, wanted: string, suffixes: string[]): string {
  const id = names.claimPlaceholder(wanted);
  if (OWN_PLACEHOLDERS.test(id) || suffixes.some((suffix) => names.has(id + suffix)))
    return claimWith(names, `conjoint_${wanted}`, suffixes);
  for (const suffix of suffixes) names.claim(id + suffix, id, Infinity);
  return id;
}

function secondsOf({ questions }: Run["tasks"][0]): number {
  return Math.max(0, ...questions.filter(isTimer).map(({ Configuration }) => Number(Configuration.MinSeconds) || 0));
}

/** The id for each cell of the export that does not read as the study's text does. Null if there is none. */
function spellingsOf(parts: (Seen & { id: string })[]): object | null {
  const pairs = parts.flatMap(({ id, text, cells }) =>
    [...cells].flatMap((cell) => (cell === text ? [] : [[cell, id]])),
  );
  return pairs.length > 0 ? Object.fromEntries(pairs) : null;
}

function meaningsBy(kind: "code" | "exported", answers: (AnswerColumn & { id: string })[]) {
  const entries = answers
    .filter(({ meanings }) => meanings.length > 0)
    .map(({ id, meanings }) => {
      // A code or text that two choices share is left out, so that an import refuses it rather than guess.
      const unique = [...groupBy(meanings, ([entry]) => entry[kind])].filter(
        ([cell, { length }]) => cell && length === 1,
      );
      return [id, Object.fromEntries(unique.map(([cell, [[, answer]]]) => [cell, answer]))];
    });
  return Object.fromEntries(entries);
}

/** The table's rows for the map. Each of their parts is one name for all tasks, or else a list with one for each. */
function rowsOf({ tasks }: Run, attributeIds: Map<string, string>): object[] {
  // Rows with fixed labels may change places between tasks, while the others must pair up with rows like them.
  const kindOf = ({ label }: ProfileRow) => ("field" in label ? "label" : "attribute");
  const kinds = new Set(tasks.map(({ table }) => table.rows.map(kindOf).join()));
  const tables = tasks.map(({ table: { rows } }) =>
    kinds.size > 1 ? [...groupBy(rows, kindOf)].sort().flatMap(([, alike]) => alike) : rows,
  );
  return (tables[0] ?? []).map((first, place) => {
    const rows = tables.map((table) => table[place] ?? first);
    const labels = rows.map(({ label }) => ("field" in label ? label.field : (attributeIds.get(label.text) ?? "")));
    return {
      [kindOf(first)]: patternOf(labels),
      profiles: first.fields.map((_, profile) => patternOf(rows.map(({ fields }) => fields[profile] ?? ""))),
    };
  });
}

/** `K-1-1` and `K-2-1` become `K-{task}-1`. Names that follow no such pattern stay a list. */
function patternOf(names: string[]): string | string[] {
  const [first = "", second = ""] = names;
  const pattern = first.replace(/1/g, (digit, index) => (second[index] === "2" ? "{task}" : digit));
  return names.every((name, task) => pattern.replaceAll("{task}", String(task + 1)) === name) ? pattern : names;
}

function notesOn({ tasks, repeats }: Run, seen: SeenProfiles, inferred: string[]): ConjointNote[] {
  const [{ table, questions }] = tasks;
  const all = tasks.flatMap((task) => task.questions);
  const question = (questions.find((each) => !isTimer(each)) ?? questions[0])?.QuestionID ?? "";
  const isMixed = (kind: "choice" | "rating") => new Set(tasks.map((task) => task[kind]?.required)).size > 1;
  const texts = [
    `It is a conjoint of ${counted(tasks.length, "task")} now, whose attributes and values are taken from the ${counted(seen.tasks.flat().length, "profile")} in your responses. Each attribute's values are sorted by their text, and effects are measured against the first. Put your baseline first before you import.`,
    table.corner && `The table's corner heading “${table.corner}” is left out.`,
    tasks.some(({ shuffled }) => shuffled) &&
      "The tasks came in a random order. Imported tasks are numbered as the survey lists them, not as they were shown.",
    seen.reshuffled &&
      "The attributes changed their order from task to task. Here each respondent gets one order, and an import does not keep those that changed.",
    seen.incomplete > 0 &&
      `Your responses have ${counted(seen.incomplete, "task")} with some blank cells, whose profiles stay unknown and are not analysed.`,
    (isMixed("choice") || isMixed("rating")) &&
      "Only some of its tasks required an answer. Here none does. If all should, make the answer required.",
    all.some(isTimer) && "Its timers are left out, except for a wait that all tasks had.",
    all.some(({ QuestionJS = "" }) => /setEmbeddedData|jQuery|\$\(|document\.|this\./.test(QuestionJS)) &&
      "Its script (JavaScript) does not run here, where Twinpanel draws the profiles. Check whether it changed anything else that people saw.",
    ...inferred,
  ];
  const ofTasks = [
    ...groupBy(
      tasks.flatMap(({ notes }) => notes),
      ({ text }) => text,
    ).values(),
  ].map(([note]) => note);
  const ofRepeats = repeats.map((task) => ({
    question: task.questions[0]?.QuestionID ?? "",
    text: "It shows the profiles of an earlier task again, so it is no part of the conjoint or of its effects.",
  }));
  return [...texts.flatMap((text) => (text ? { question, text } : [])), ...ofTasks, ...ofRepeats];
}
