import { groupBy } from "../../../base/group-by.js";
import { IMPLICIT_FACTOR } from "../../../instrument/factors.js";
import { offeredEditions } from "../../../study/languages/editions.js";
import type { Study } from "../../../study/study.js";
import { absentFields, formatOf, type ImportField, importFields } from "../fields.js";
import type { FileColumn, FileLayout } from "../layout.js";
import type { ColumnsLacking } from "../long/long-plan.js";
import { cellReader, codeOf, describeFormat } from "../rows/cell-reader.js";
import { type ConditionMatch, distinctCells, type Match, matchByText, matchCondition } from "./match-columns.js";
import { excerpt, listed } from "./wording.js";

const MOST_CODES = 30;
const MOST_UNUSED_COLUMNS = 200;
/** The codes that survey tools and statistics packages conventionally use for no answer. */
const MISSING_CODE = /^-(9|99|999|77|88|66)$/;

/** Writes text as a YAML value: bare if YAML would read it as a string, otherwise quoted as JSON. */
const scalar = (text: string) =>
  /^[A-Za-z][\w-]*$/.test(text) && !/^(true|false|null)$/i.test(text) ? text : JSON.stringify(text);
const inline = (entries: [string, string][]) =>
  `{ ${entries.map(([key, value]) => `${scalar(key)}: ${scalar(value)}`).join(", ")} }`;

/** The lines of a map that name the columns of a long file. `isWhole` if none is left to fill in. */
export interface LongDraft {
  columns: string[];
  isWhole: boolean;
  /** These lines alone, as a map. */
  text: string;
}

/** Guesses a column that a long file lacks where the cells of just one other fit it, and fit nothing else. */
export function draftLongColumns({ lacking, unused }: ColumnsLacking, layout: FileLayout): LongDraft {
  const cells = new Map(unused.map((column) => [column, distinctCells(layout, column)]));
  const fitting = lacking.map(({ fits }) => unused.filter((column) => fits?.(cells.get(column) ?? [])));
  const entries = lacking.map(({ id }, place) => {
    const [column, other] = fitting[place] ?? [];
    const isGuessed = column && !other && fitting.filter((own) => own.includes(column)).length === 1;
    // An entry to fill in stays a comment, since null would drop the column without a word.
    const line = isGuessed
      ? `${scalar(id)}: ${scalar(column.name)}   # CHECK: guessed from its cells`
      : `# ${scalar(id)}: NAME   # FILL IN the column, and remove the first #`;
    return { id, line, isGuessed };
  });
  const top = entries.flatMap(({ id, line }) => (id === "id" ? line : []));
  const columns = entries.flatMap(({ id, line }) => (id === "id" ? [] : `  ${line}`));
  const isWhole = entries.every(({ isGuessed }) => isGuessed);
  const lines = [...top, "columns:", ...columns, ...otherColumnLines(unused)];
  return { columns, isWhole, text: `${lines.join("\n")}\n` };
}

function otherColumnLines(unused: FileColumn[]): string[] {
  return [
    "# Other columns in the file:",
    ...unused
      .slice(0, MOST_UNUSED_COLUMNS)
      .map(
        ({ name, heading, question }) =>
          `#   ${scalar(name)}${question === heading ? "" : `  ${excerpt(question, 120)}`}`,
      ),
  ];
}

/** Drafts the YAML that maps a file's columns to the study. Guesses are marked CHECK, and gaps FILL IN. */
export function draftMap(study: Study, layout: FileLayout, ofLongFile: string[] = []): string {
  const all = importFields(study);
  const matches = new Map<string, Match>();
  const taken = new Set<FileColumn>();
  for (const { id } of all) {
    const [column, other] = layout.named(id);
    if (!column || other || taken.has(column)) continue;
    taken.add(column);
    matches.set(id, { columns: new Map(study.conditions.map(({ id }) => [id, column])), byOrder: false });
  }
  const hasFactorColumns = study.factors.every(({ id }) => id !== IMPLICIT_FACTOR && layout.find(id).length > 0);
  const needsCondition = study.conditions.length > 1 && !hasFactorColumns;
  const condition = needsCondition ? matchCondition(study, layout, taken) : undefined;
  const unnamed = all.filter(
    ({ id, kind, variable }) => kind !== "explanation" && variable.role === "answer" && !matches.has(id),
  );
  for (const [id, match] of matchByText(study, layout, unnamed, taken, (row) => condition?.of(row)))
    matches.set(id, match);

  const columnsOf = ({ id }: ImportField) => [...new Set(matches.get(id)?.columns.values())];
  const matched = all.filter(({ id }) => matches.has(id));
  const absent = new Set(absentFields(all, matched));
  const fields = all.filter((field) => matches.has(field.id) || absent.has(field));
  const used = new Set(fields.flatMap(columnsOf));
  const unused = layout.columns.filter((column) => !used.has(column) && !column.personal);
  const inBlocks = fields.some((field) => columnsOf(field).length > 1);

  const lines = [
    ...(needsCondition ? conditionLines(study, condition, inBlocks) : []),
    "columns:",
    ...ofLongFile,
    // A long file's tasks have no columns of their own to name.
    ...fields
      .filter((field) => !columnsOf(field)[0]?.madeFrom)
      .map((field) => `  ${scalar(field.id)}: ${columnEntry(field, matches.get(field.id), study, layout)}`),
    ...codeLines(
      study,
      layout,
      new Map(fields.map((field) => [field, columnsOf(field).flatMap((c) => distinctCells(layout, c))])),
    ),
  ];
  if (fields.some(({ id }) => !matches.has(id))) lines.push(...otherColumnLines(unused));
  return `${lines.join("\n")}\n`;
}

function conditionLines(study: Study, match: ConditionMatch | undefined, inBlocks: boolean) {
  const ids = listed(study.conditions.map(({ id }) => id));
  const { column, codes = {}, shown } = match?.written ?? {};
  if (shown) return ["condition:", `  shown: ${inline(Object.entries(shown))}`];
  const unknown = match?.unknown ?? [];
  if (column && !(inBlocks && unknown.length > 0)) {
    const known = Object.entries(codes).map(([code, id]) => `    ${scalar(code)}: ${scalar(id)}`);
    const open = unknown.slice(0, MOST_CODES).map((code) => `    # ${scalar(code)}:   # FILL IN one of ${ids}`);
    const heading = known.length > 0 ? ["  codes:"] : open.length > 0 ? ["  # codes:"] : [];
    return ["condition:", `  column: ${scalar(column)}`, ...heading, ...known, ...open];
  }
  if (inBlocks) return ["condition:", "  blocks: true"];
  return [`# condition: { column: NAME }   # FILL IN the column that holds ${ids}`];
}

function columnEntry(
  { kind, item, variable }: ImportField,
  match: Match | undefined,
  study: Study,
  layout: FileLayout,
) {
  if (!match) return `null   # FILL IN the column of ${excerpt((kind === "explanation" ? item : variable).text, 80)}`;
  const [column, other] = new Set(match.columns.values());
  const everywhere = column && !other && match.columns.size === study.conditions.length;
  const nameOf = ({ name, heading, question }: FileColumn) =>
    heading === "" && layout.find(question).length === 1 ? question : name;
  const entry = everywhere ? scalar(nameOf(column)) : inline([...match.columns].map(([id, its]) => [id, nameOf(its)]));
  return match.byOrder ? `${entry}   # CHECK: several columns have this text, and were taken in order` : entry;
}

function codeLines(study: Study, layout: FileLayout, cells: Map<ImportField, string[]>) {
  const translated = groupBy(offeredEditions(study).slice(1).flatMap(importFields), ({ id }) => id);
  const faulty = new Map<ImportField, string[]>();
  const missing = new Set<string>();
  for (const [field, values] of cells) {
    const readers = [field, ...(translated.get(field.id) ?? [])].map((worded) => cellReader(worded, layout, {}));
    const unread =
      formatOf(field).measure === "text"
        ? []
        : [...new Set(values)].filter((cell) => readers.every((read) => "error" in read(cell)));
    for (const cell of unread) if (MISSING_CODE.test(cell)) missing.add(cell);
    const open = unread.filter((cell) => !MISSING_CODE.test(cell));
    if (open.length > 0) faulty.set(field, open);
  }
  if (layout.platform === "Qualtrics" && [...cells.values()].some((values) => values.includes("-99")))
    missing.add("-99");
  const answers = (field: ImportField) => (cells.get(field) ?? []).filter((cell) => !missing.has(cell));

  const guessed: string[] = [];
  const open: string[] = [];
  const keyOf = (field: ImportField) => {
    const format = formatOf(field);
    return format.measure === "rating" ? format.scale.id : field.id;
  };
  for (const [key, group] of groupBy(faulty.keys(), keyOf)) {
    const format = formatOf(group[0]);
    const sharing = [...cells.keys()].filter((field) => keyOf(field) === key);
    // Guess new codes for just some of a scale's columns only if all their cells are invalid. A partial overlap (0 to 4
    // in the file, 1 to 5 in the study) suggests that the other columns are shifted too.
    const allInvalid = group.every((field) => new Set(answers(field)).size === faulty.get(field)?.length);
    const run = (fields: ImportField[]) =>
      format.measure === "rating" ? codeRun(fields.flatMap(answers), format.scale) : null;
    const whole = run(sharing);
    const codes = whole ?? (allInvalid ? run(group) : null);
    if (codes) {
      for (const name of whole ? [key] : group.map(({ id }) => id))
        guessed.push(`  ${scalar(name)}: ${codes}   # CHECK: the codes were taken to rise with the scale`);
      continue;
    }
    const unread = [...new Set(group.flatMap((field) => faulty.get(field) ?? []))].slice(0, MOST_CODES);
    open.push(`  # ${scalar(key)}:   # FILL IN ${describeFormat(format)}, or null for no answer`);
    open.push(...unread.map((cell) => `  #   ${scalar(cell)}:`));
  }
  return [
    ...(missing.size > 0 ? [`missing: [${[...missing].join(", ")}]`] : []),
    ...(guessed.length > 0 ? ["codes:"] : open.length > 0 ? ["# codes:"] : []),
    ...guessed,
    ...open,
  ];
}

/** Maps codes to a scale's points, if the cells hold one consecutive code per point, such as 10 to 13 or A1 to A4. */
function codeRun(cells: string[], { min, max }: { min: number; max: number }): string | null {
  const codes = [...new Map(cells.map((cell) => [codeOf(cell), cell])).values()]
    .map((cell) => ({ cell, number: Number(/^(?:AO?)?(-?\d+(?:\.0+)?)$/.exec(cell)?.[1]) }))
    .sort((left, right) => left.number - right.number);
  const first = codes[0]?.number ?? Number.NaN;
  if (codes.length !== max - min + 1 || codes.some(({ number }, index) => number !== first + index)) return null;
  return `{ ${codes.map(({ cell }, index) => `${scalar(cell)}: ${min + index}`).join(", ")} }`;
}
