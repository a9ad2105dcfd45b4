import type { Results } from "../../analysis/results.js";
import type { Column, Row, Table } from "../../analysis/table.js";
import { hasRows } from "../../analysis/table.js";
import { itemRule } from "../../instrument/flow.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { labelledPoints } from "../../instrument/items/slider.js";
import { textWithTable } from "../../instrument/profile-table.js";
import type { ItemGroup } from "../../instrument/questionnaire.js";
import { possiblePictures } from "../../instrument/text-pictures.js";
import { isReversed, type Variable } from "../../instrument/variable.js";
import { translationsOf } from "../../study/languages/editions.js";
import { withPicturesDescribed } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import type { Export } from "../format.js";
import { designTable, ruleInWords } from "./codebook-design.js";
import { CONDITION, column } from "./data-file.js";
import { dataFiles } from "./data-files.js";

const SOURCE = column("source", "published: quoted from the references; adapted: based on them; original");

const UNPLACED = { condition: null, page: null, lead_in: null, shown_if: null, shuffled: false };
const HOLDS = { answer: "answer", specified: "specified", nonAnswer: "non_answer" } as const;

export function valuesOf(item: Variable): string {
  if (item.measure === "rating") return `${item.scale.min} to ${item.scale.max}`;
  if (item.measure === "category") return item.options.map(({ id, label }) => `${id} = ${label}`).join("; ");
  if (item.measure === "text") return `up to ${item.maxLength} characters`;
  return `${item.integer ? "whole " : ""}number${item.min === null ? "" : ` from ${item.min}`}${item.max === null ? "" : ` up to ${item.max}`}`;
}

function labelsInWords(slider: Item<"slider">) {
  return labelledPoints(slider)
    .flatMap(({ point, label }) => (label ? `${point} = ${label}` : []))
    .join("; ");
}

function itemTable(study: Study): Table {
  const described = (item: Variable, asked: Item): Row => ({
    item: item.item,
    variable: item.id,
    measure: item.measure,
    holds: HOLDS[item.role],
    shuffled_options: "shuffle" in asked && !!asked.shuffle,
    text: item.text,
    source: item.source,
    type: item.itemType,
    scale: item.measure === "rating" ? item.scale.id : null,
    values: valuesOf(withPicturesDescribed(study, item)),
    reversed: isReversed(item),
    required: item.required,
    scores: study.scores
      .flatMap(({ id, items }) => (items.some((member) => member.id === item.id) ? id : []))
      .join(";"),
    facets: Object.entries(item.facets)
      .map(([name, value]) => `${name} = ${value}`)
      .join("; "),
    check: item.check?.pass.length ? `${item.check.kind}, passed by ${item.check.pass.join(" or ")}` : null,
    valid_if: ruleInWords(asked.validIf),
    invalid_text: asked.invalidText ?? null,
    total: asked.type === "allocation" ? asked.total : null,
    unit: asked.type === "allocation" ? asked.unit : null,
    slider_labels: asked.type === "slider" ? labelsInWords(asked) : null,
    slider_start: asked.type === "slider" ? (asked.start ?? null) : null,
  });
  return {
    id: "codebook",
    title: "Items as worded in each condition",
    columns: [
      column("condition", "The condition's id; empty for a demographic item"),
      column("item", "The item's id"),
      column("page", "The page's id; see codebook_pages.csv"),
      column("lead_in", "What was read just before the item"),
      column("text", "The item's wording"),
      SOURCE,
      column("type", "The item's type in the study file"),
      column("scale", "The scale's id; see codebook_scales.csv"),
      column("values", "The answers allowed"),
      column("reversed", "Whether scores turn the answer round", "boolean"),
      column("required", "Whether people had to answer", "boolean"),
      column("scores", "The scores that use it"),
      column("facets", "The labels by which analyses select it"),
      column("check", "For a check, its kind and the answers that pass"),
      column("variable", "The column in participants.csv. An item that has several has a row for each"),
      column("measure", "rating, category, number or text"),
      column("holds", "answer; specified, for words typed beside an option; or non_answer, which is never a value"),
      column("shown_if", "The rule under which it is shown; empty if it always is"),
      column("shuffled", "Whether its place in its group is drawn for each respondent", "boolean"),
      column("shuffled_options", "Whether the order of its options is", "boolean"),
      column("valid_if", "The rule that a person's answer had to meet. A model's answer is kept even if it fails"),
      column("invalid_text", "What people were told when their answer failed it"),
      column("total", "For an allocation, what its amounts add up to", "number"),
      column("unit", "The unit of those amounts"),
      column("slider_labels", "For a slider, its labels and the values at which they stand"),
      column("slider_start", "Where its handle stood before it was touched; empty if it was hidden", "number"),
    ],
    rows: [
      ...study.demographics.flatMap((item) =>
        variablesOf(item).map((variable) => ({ ...UNPLACED, ...described(variable, item) })),
      ),
      ...study.questionnaires.flatMap((asked) =>
        [...asked.items.values()].flatMap(({ item, group, page }) =>
          variablesOf(item).map((variable) => ({
            condition: asked.condition,
            page: page.id,
            lead_in: group.leadIn,
            shown_if: ruleInWords(itemRule(asked, item.id)),
            shuffled: !!group.shuffle && !item.fixed,
            ...described(variable, item),
          })),
        ),
      ),
    ],
    notes: study.definition.references,
  };
}

function passageOf({ leadIn, showIf }: ItemGroup): string {
  const rule = ruleInWords(showIf);
  return `${rule ? `[if ${rule}] ` : ""}${leadIn ?? ""}`;
}

function pageTable({ questionnaires }: Study): Table {
  return {
    id: "codebook_pages",
    title: "Introductions and stories in each condition",
    columns: [
      { ...CONDITION, label: "The condition's id" },
      column("page", "The page's id"),
      column("title", "Its heading"),
      column("text", "Its text"),
      column("picture", "Its picture, in the study's folder"),
      column("alt", "The picture's description"),
      SOURCE,
      column("passages", "Further texts on it that introduce no item"),
      column("shown_if", "The rule under which it is shown; empty if it always is"),
      column("screened_out_if", "The rule under which the study ends after it"),
      column("min_seconds", "The least time that people had to spend on it", "number"),
      column("max_seconds", "The time after which it moved on by itself. Models are not timed", "number"),
    ],
    rows: questionnaires.flatMap(({ condition, pages }) =>
      [...pages.values()].map(({ id, title, text, table, image, source, groups, showIf, screenOutIf, ...page }) => ({
        condition,
        page: id,
        title,
        text: textWithTable({ text, table }),
        picture: image?.file ?? null,
        alt: image?.alt ?? null,
        source,
        passages: groups
          .filter(({ items }) => items.length === 0)
          .map(passageOf)
          .join("\n\n"),
        shown_if: ruleInWords(showIf),
        screened_out_if: screenOutIf === true ? "always" : ruleInWords(screenOutIf),
        min_seconds: page.minSeconds ?? null,
        max_seconds: page.maxSeconds ?? null,
      })),
    ),
    notes: [],
  };
}

function pictureTable({ definition, questionnaires }: Study): Table {
  const rows = (definition.markdown ? questionnaires : []).flatMap((asked) =>
    [...asked.pages.values()].flatMap(({ groups, ...page }) => {
      const placed = (part: unknown, item: string | null) =>
        possiblePictures(asked, part).map(({ file, description, drawn }) => ({
          ...{ condition: asked.condition, page: page.id, item },
          ...{ picture: file, alt: description, drawn },
        }));
      return [
        ...placed(page, null),
        ...groups.flatMap(({ items, ...group }) => [
          ...placed(group, null),
          ...items.flatMap((item) => placed(item, item.id)),
        ]),
      ];
    }),
  );
  return {
    id: "codebook_pictures",
    title: "Pictures inside texts, in each condition",
    columns: [
      { ...CONDITION, label: "The condition's id" },
      column("page", "The page's id"),
      column("item", "The item in whose text or options it stands; empty for the page's own texts"),
      column("picture", "Its file, in the study's folder"),
      column("alt", "Its description, which the other tables print in its place"),
      column("drawn", "Whether a draw or an answer decides that it is shown", "boolean"),
    ],
    rows,
    notes: [],
  };
}

function scaleTable({ variables, demographicVariables }: Study): Table {
  const scales = new Map(
    [...variables, ...demographicVariables].flatMap((item) =>
      item.measure === "rating" ? [[item.scale.id, item.scale] as const] : [],
    ),
  );
  return {
    id: "codebook_scales",
    title: "Rating scales",
    columns: [
      column("scale", "The scale's id"),
      column("value", "A point of it", "integer"),
      column("label", "The point's label"),
    ],
    rows: [...scales.values()].flatMap(({ id, min, labels }) =>
      labels.map((label, point) => ({ scale: id, value: min + point, label })),
    ),
    notes: [],
  };
}

function scoreTable({ scores }: Study): Table {
  const ids = (items: Variable[]) => items.map(({ id }) => id).join(";");
  return {
    id: "codebook_scores",
    title: "Scores",
    columns: [
      column("score", "The score's id"),
      column("label", "Its name"),
      column("items", "The items of which it is the mean"),
      column("reversed_items", "Those that count as minimum + maximum − answer"),
      column("min_answered", "The share of its items below which it is missing", "share"),
    ],
    rows: scores.map(({ id, label, items, minAnswered }) => ({
      score: id,
      label,
      items: ids(items),
      reversed_items: ids(items.filter((item) => isReversed(item))),
      min_answered: minAnswered,
    })),
    notes: [],
  };
}

function translationTable(study: Study): Table {
  return {
    id: "codebook_translations",
    title: "Every text in the study's further languages",
    columns: [
      column("language", "The language of the translation"),
      column("place", "Where the text first stands in the study file"),
      column("source", "The text in the study file's language, before its placeholders are filled"),
      column("translation", "Its current translation; empty if it has none"),
      column("model_translated", "Whether the translation is Twinpanel's own, which a language model wrote", "boolean"),
    ],
    rows: translationsOf(study).flatMap(({ language, texts }) =>
      texts.map(({ path, source, translation, isShipped }) => ({
        ...{ language, place: path.join("."), source, translation },
        model_translated: isShipped,
      })),
    ),
    notes: [],
  };
}

function columnTable(files: { id: string; title: string; columns: Column[]; notes?: string[] }[]): Table {
  const columns = [
    column("file", "The CSV file's or the sheet's name"),
    column("title", "What the file holds"),
    column("column", "The column's name"),
    column("type", "text, boolean, integer, number, coefficient (at most 1), share (0 to 1) or p"),
    column("meaning", "What the column holds"),
    column("notes", "In a table's first row: its method, and why anything could not be computed"),
  ];
  const self = { id: "codebook_columns", title: "Every exported column", columns, notes: [] };
  const rows = [...files, self].flatMap((file) =>
    file.columns.map(({ id, type, label }, index) => {
      const notes = index === 0 ? (file.notes?.join(" ") ?? null) : null;
      return { file: file.id, title: file.title, column: id, type, meaning: label, notes };
    }),
  );
  return { ...self, rows };
}

/** What was asked, how it was scored, and what each column of the export means. */
export function codebookTables({ dataset, tables }: Results, options: Pick<Export, "panelIds" | "dataFiles">): Table[] {
  const { study } = dataset;
  const design = designTable(study);
  // A study without conditions has a single one, whose row tells nothing.
  const hasDesign = design.rows.length > 1;
  const instrument = [
    itemTable(study),
    pageTable(study),
    pictureTable(study),
    scaleTable(study),
    scoreTable(study),
    ...(hasDesign ? [design] : []),
    translationTable(study),
  ]
    .filter(hasRows)
    .map((table) => ({ ...table, rows: withPicturesDescribed(study, table.rows) }));
  const data = dataFiles(options, [dataset.study]).map(({ id, title, columns }) => ({
    id,
    title,
    columns: columns(dataset),
  }));
  return [...instrument, columnTable([...data, ...tables.filter(hasRows), ...instrument])];
}
