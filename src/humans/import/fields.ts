import { entryOf } from "../../base/record.js";
import { decodeAnswer } from "../../instrument/answer.js";
import { type Item, nonAnswerId, variablesOf } from "../../instrument/item.js";
import { categoriesOf, type Measurement, type Value, type Variable } from "../../instrument/variable.js";
import type { ImportedParticipant } from "../../store/participants/imports.js";
import { withoutMarkdown } from "../../study/prose.js";
import type { Study } from "../../study/study.js";

/** An answer or explanation that an imported column can hold. `id` is the column's default heading. */
export interface ImportField {
  id: string;
  kind: "answer" | "explanation" | "demographic";
  item: Item;
  place: number;
  variable: Variable;
  /** The allowed values and their labels: as in the study file, then as each condition words them. */
  formats: Measurement[];
  /** The item's options such as "Don't know", once for each label. A cell may hold one in place of an answer. */
  nonAnswers: { id: string; label: string }[];
  /** For a column that lists several options in one cell ("1,3"): each option's variable. */
  joins?: Variable[];
}

const EXPLANATION: Measurement = { measure: "text", maxLength: 10_000 };

export function importFields(study: Study): ImportField[] {
  const { markdown = false } = study.definition;
  const inEveryCondition = (item: Item) => study.questionnaires.map(({ items }) => items.get(item.id)?.item ?? item);
  const fields = [
    ...study.demographics.flatMap((item, place) => fieldsOfItem({ kind: "demographic", item, place }, [], markdown)),
    ...study.items.flatMap((item, place) =>
      fieldsOfItem({ kind: "answer", item, place }, inEveryCondition(item), markdown),
    ),
  ];
  const taken = new Set(fields.map(({ id }) => id));
  const explanations = study.items.flatMap((item, place): ImportField[] => {
    const id = `${item.id}_explanation`;
    const [variable] = variablesOf(item);
    if (taken.has(id) || !variable) return [];
    return [{ id, kind: "explanation", item, place, variable, formats: [EXPLANATION], nonAnswers: [] }];
  });
  return [...fields, ...explanations];
}

function fieldsOfItem(
  shared: Pick<ImportField, "kind" | "item" | "place">,
  worded: Item[],
  markdown: boolean,
): ImportField[] {
  const { item } = shared;
  const versions = [item, ...worded];
  const labelled = (formats: Measurement[]) => {
    const distinct = [...new Map(formats.map((format) => [JSON.stringify(categoriesOf(format)), format])).values()];
    return markdown ? [...distinct, ...distinct.map(inPlainText)] : distinct;
  };
  const formatsOf = (index: number) => labelled(versions.flatMap((version) => variablesOf(version)[index] ?? []));
  const variables = variablesOf(item);
  const nonAnswers = formatsOf(variables.findIndex(({ role }) => role === "nonAnswer")).flatMap((format) =>
    format.measure === "category" ? format.options : [],
  );
  const single = variables.map(
    (variable, index): ImportField => ({
      ...{ ...shared, id: variable.id, variable, formats: formatsOf(index) },
      nonAnswers: variable.id === item.id ? nonAnswers : [],
    }),
  );
  const joins = variables.filter(({ option, role }) => option !== undefined && role === "answer");
  if (!joins[0] || item.type === "allocation") return single;
  const formats = labelled(
    versions.flatMap((version) => ("options" in version ? { measure: "category", options: version.options } : [])),
  );
  const variable = { ...joins[0], ...formats[0], id: item.id, text: item.text, option: undefined };
  return [{ ...shared, id: item.id, variable, formats, nonAnswers, joins }, ...single];
}

/** Strips Markdown from the labels, since survey tools export them without bold and italics. */
function inPlainText(format: Measurement): Measurement {
  if (format.measure === "rating")
    return { ...format, scale: { ...format.scale, labels: format.scale.labels.map(withoutMarkdown) } };
  if (format.measure !== "category") return format;
  return { ...format, options: format.options.map(({ id, label }) => ({ id, label: withoutMarkdown(label) })) };
}

export function formatOf({ formats, variable }: ImportField): Measurement {
  return formats[0] ?? variable;
}

export function isOfOption({ kind, variable }: ImportField): boolean {
  return kind !== "explanation" && variable.role === "answer" && variable.option !== undefined;
}

/** The fields that the file lacks. A multi-select or ranking may have one column, or one per option. */
export function absentFields(all: ImportField[], present: ImportField[]): ImportField[] {
  const ids = new Set(present.map(({ id }) => id));
  const split = new Set(present.filter(isOfOption).map(({ item }) => item));
  return all.filter((field) => {
    const { id, kind, item, variable, joins } = field;
    if (ids.has(id) || variable.role !== "answer") return false;
    if (kind === "explanation") return item.explain !== "no";
    if (item.type === "allocation") return true;
    return isOfOption(field) ? split.has(item) && !ids.has(item.id) : !joins || !split.has(item);
  });
}

export interface Aspect {
  id: string;
  kind: ImportField["kind"];
  valueIn(person: ImportedParticipant): Value | undefined;
}

/** The values to compare between an imported row and a stored person. Columns that the file lacks are ignored. */
export function aspectsOf(fields: ImportField[]): Aspect[] {
  return fields.flatMap(({ id, kind, item, place, joins, nonAnswers }): Aspect[] => {
    if (kind === "explanation") return [{ id, kind, valueIn: ({ explanations }) => explanations[place] }];
    const ids = [...(joins?.map(({ id }) => id) ?? [id]), ...(nonAnswers.length > 0 ? [nonAnswerId(item)] : [])];
    const isAlone = variablesOf(item).length === 1;
    return ids.map((id) => ({
      ...{ id, kind },
      valueIn({ demographics, answers }) {
        if (kind === "demographic") return entryOf(demographics, id);
        const stored = answers[place];
        return stored === undefined || isAlone ? stored : entryOf(decodeAnswer(item, stored), id);
      },
    }));
  });
}
