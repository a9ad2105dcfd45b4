import type { Column, Row, Table } from "../../analysis/table.js";
import { variablesOf } from "../../instrument/item.js";
import type { Variable } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import type { Export } from "../format.js";
import type { Results } from "../results.js";
import { CONDITION, column } from "./data-file.js";
import { dataFiles } from "./data-files.js";

const SOURCE = column("source", "published: quoted from the references; adapted: based on them; original");

function valuesOf(item: Variable): string {
  if (item.measure === "rating") return `${item.scale.min} to ${item.scale.max}`;
  if (item.measure === "category") return item.options.map(({ id, label }) => `${id} = ${label}`).join("; ");
  if (item.measure === "text") return `up to ${item.maxLength} characters`;
  return `${item.integer ? "whole " : ""}number${item.min === null ? "" : ` from ${item.min}`}${item.max === null ? "" : ` up to ${item.max}`}`;
}

function itemTable(study: Study): Table {
  const described = (item: Variable): Row => ({
    item: item.id,
    text: item.text,
    source: item.source,
    type: item.itemType,
    scale: item.measure === "rating" ? item.scale.id : null,
    values: valuesOf(item),
    reversed: item.measure === "rating" && item.reverse,
    required: item.required,
    scores: study.scores
      .flatMap(({ id, items }) => (items.some((member) => member.id === item.id) ? id : []))
      .join(";"),
    facets: Object.entries(item.facets)
      .map(([name, value]) => `${name} = ${value}`)
      .join("; "),
    check: item.check && `${item.check.kind}, passed by ${item.check.pass.join(" or ")}`,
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
      column("type", "likert, choice, number or text"),
      column("scale", "The scale's id; see codebook_scales.csv"),
      column("values", "The answers allowed"),
      column("reversed", "Whether scores turn the answer round", "boolean"),
      column("required", "Whether people had to answer", "boolean"),
      column("scores", "The scores that use it"),
      column("facets", "The labels by which analyses select it"),
      column("check", "For a check, its kind and the answers that pass"),
    ],
    rows: [
      ...study.demographics
        .flatMap(variablesOf)
        .map((item) => ({ condition: null, page: null, lead_in: null, ...described(item) })),
      ...study.questionnaires.flatMap(({ condition, items }) =>
        [...items.values()].flatMap(({ item, group, page }) =>
          variablesOf(item).map((variable) => ({
            condition,
            page: page.id,
            lead_in: group.leadIn,
            ...described(variable),
          })),
        ),
      ),
    ],
    notes: study.definition.references,
  };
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
    ],
    rows: questionnaires.flatMap(({ condition, pages }) =>
      [...pages.values()].map(({ id, title, text, image, source }) => ({
        condition,
        page: id,
        title,
        text,
        picture: image?.file ?? null,
        alt: image?.alt ?? null,
        source,
      })),
    ),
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
      reversed_items: ids(items.filter((item) => item.measure === "rating" && item.reverse)),
      min_answered: minAnswered,
    })),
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
export function codebookTables({ dataset, tables }: Results, options: Pick<Export, "panelIds">): Table[] {
  const { study } = dataset;
  const instrument = [itemTable(study), pageTable(study), scaleTable(study), scoreTable(study)];
  const data = dataFiles(options).map(({ id, title, columns }) => ({ id, title, columns: columns(dataset) }));
  return [...instrument, columnTable([...data, ...tables, ...instrument])];
}
