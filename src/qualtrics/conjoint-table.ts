// Recognises a table of profiles in a question's text: a row for each attribute, whose cells are piped fields.
import { PIPE } from "./markdown.js";

export interface ProfileRow {
  /** The row's heading: fixed words, or the field that names its attribute where attributes are shuffled. */
  label: { text: string } | { field: string };
  /** The field of each profile. */
  fields: string[];
  /** The words before and after the field in each cell, such as a currency or a unit. */
  around: [string, string];
}

export interface ProfileTable {
  /** The heading above the rows' labels. */
  corner: string;
  profiles: string[];
  rows: ProfileRow[];
}

const MAX_PROFILES = 6;
const MAX_ATTRIBUTES = 50;
const FIELD = /^\$\{e:\/\/Field\/([^{}]+)\}$/;

export const withoutEmphasis = (markdown: string) => markdown.replace(/\\.|\*/g, (part) => (part === "*" ? "" : part));

export function fieldsOf({ rows }: ProfileTable): string[] {
  return rows.flatMap(({ label, fields }) => ("field" in label ? [label.field, ...fields] : fields));
}

/** Reads a paragraph that `fromHtml` wrote. Null unless it is a table of profiles. */
export function profileTableIn(paragraph: string, isOutside: (field: string) => boolean): ProfileTable | null {
  const [top = [], rule, ...rest] = paragraph.split("\n").map((line) =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => withoutEmphasis(cell).trim()),
  );
  if (rule?.[0] !== "---") return null;
  const hasHeadings = !top.some((cell) => cell.match(PIPE));
  const headings = hasHeadings ? top : top.map(() => "");
  const body = (hasHeadings ? rest : [top, ...rest]).filter((cells) => cells.some(Boolean));

  const pipeIn = (cell = "") => {
    const [pipe = "", ...others] = cell.match(PIPE) ?? [];
    const field = FIELD.exec(pipe)?.[1];
    const [before = "", after = ""] = cell.split(pipe);
    return field !== undefined && others.length === 0 && isOutside(field) ? { field, before, after } : null;
  };
  // The labels may stand between the profiles.
  const worded = headings.findIndex((_, column) => body.some((cells) => !pipeIn(cells[column])));
  const labelColumn = worded >= 0 ? worded : Math.max(0, headings.indexOf(""));
  const profiles = headings.toSpliced(labelColumn, 1);

  const rows = body.flatMap((cells): ProfileRow | [] => {
    const text = cells[labelColumn] ?? "";
    const named = pipeIn(text);
    const pipes = cells.toSpliced(labelColumn, 1).map(pipeIn);
    const { before = "", after = "" } = pipes[0] ?? {};
    const fields = pipes.flatMap((pipe) => (pipe?.before === before && pipe.after === after ? pipe.field : []));
    const isLabel = named ? /^:?$/.test(named.before + named.after) : text !== "" && !text.match(PIPE);
    if (!isLabel || fields.length !== profiles.length) return [];
    return { label: named ? { field: named.field } : { text }, fields, around: [before, after] };
  });
  const areNamed = profiles.length === 1 || new Set(profiles.filter(Boolean)).size === profiles.length;
  const fits = profiles.length <= MAX_PROFILES && rows.length > 1 && rows.length <= MAX_ATTRIBUTES;
  return areNamed && fits && rows.length === body.length
    ? { corner: headings[labelColumn] ?? "", profiles, rows }
    : null;
}
