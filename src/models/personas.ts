import { readBytes } from "../base/input-file.js";
import { UserError } from "../base/user-error.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import { editionsOf, offeredEditions } from "../study/languages/editions.js";
import { promptRoles, type Role } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import { whereWeightless } from "../study/weightless.js";
import { withoutFormulaEscape } from "../tables/csv-field.js";
import { MAX_PERSONAS } from "../tables/limits.js";
import { readSheets } from "../tables/read-sheets.js";
import { findTable, type InputFile, isFilled, meansNoValue, type SheetRow } from "../tables/sheet.js";
import { MAKING_COLUMN } from "./made-personas/making.js";
import { personaCellReader } from "./persona-cells.js";
import {
  conditionsFor,
  factorNamed,
  isRecordKeeping,
  levelNamed,
  readWeight,
  weightColumn,
  weightOf,
} from "./persona-columns.js";
import { languageColumn, languageFinder, traitIn } from "./persona-languages.js";
import { type PersonaText, personaWriter } from "./persona-text.js";
import type { Twin } from "./twin.js";

const MAX_MEGABYTES = 5;

export interface Persona extends Role {
  /** Its row in the personas file, except `id` and `system`. Absent if it does not come from such a file. */
  columns?: Record<string, string>;
  twin?: Twin;
  /** The one language in which it is asked, whatever the run's languages are. */
  language?: string;
  /** Its system message in the study's further languages. Where it has none, `system` is sent. */
  translations?: ReadonlyMap<string, PersonaText>;
}

/**
 * Reads one persona from each row of a CSV or Excel file. Its system message is the `system` column if there is one,
 * else the study's `models.persona` with each {column} filled in, else a list of the row's traits. In a study with
 * several languages, a `language` column says in which it is asked.
 */
export async function readPersonas(source: string | InputFile, study: Study): Promise<Persona[]> {
  const file = typeof source === "string" ? { name: source, bytes: await readBytes(source, MAX_MEGABYTES) } : source;
  const [path, [header, ...written]] = [file.name, await readRows(file)];
  if (!header || written.length === 0)
    throw new UserError(`${path}: the file needs a row of column names, and then a row for each persona.`);
  if (written.length > MAX_PERSONAS) throw new UserError(`${path}: the limit is ${MAX_PERSONAS} personas.`);
  const error = ({ number }: SheetRow, cause: string) => new UserError(`${path}:${number}: ${cause}.`);

  const columns = new Map<string, number>();
  header.cells.forEach((name, index) => {
    if (columns.has(name.toLowerCase())) throw error(header, `two columns are named ${name}`);
    if (name) columns.set(name.toLowerCase(), index);
  });
  // Requiring an id column detects a missing header row, which would otherwise swallow the first persona.
  if (!columns.has("id")) throw error(header, "the first row must name the columns, and one of them must be id");
  const template = columns.has("system") ? "{system}" : study.definition.models.persona;
  const missing = placeholdersOf(template ?? "").find((name) => !columns.has(name.toLowerCase()));
  if (missing) throw error(header, `the study's persona text needs a column named ${missing}`);

  const readers = header.cells.map((name, index) =>
    personaCellReader(
      study,
      name,
      written.map(({ cells }) => cells[index] ?? ""),
    ),
  );
  const rows = written.map((row) => ({
    ...row,
    cells: row.cells.map((cell, index) => readers[index]?.(cell) ?? cell),
  }));
  const cellIn = (row: SheetRow, name: string) => row.cells[columns.get(name.toLowerCase()) ?? -1] ?? "";
  const weight = weightColumn(study, header.cells);
  const design = header.cells.flatMap((name) => {
    const factor = factorNamed(study, name);
    // A column that has a factor's name but none of its levels just describes the persona.
    const isMeant =
      /^(condition$|factor_)/i.test(name) || rows.some((row) => factor && levelNamed(factor, cellIn(row, name)));
    return factor && isMeant ? { name, factor } : [];
  });
  const spoken = languageColumn(study, header.cells);
  const isTrait = (name: string) =>
    name !== spoken && !isRecordKeeping(study, name) && design.every((column) => column.name !== name);

  const findLanguage = languageFinder(study);
  const ownText = personaWriter(study, study, header.cells);
  const further = new Map(
    offeredEditions(study)
      .slice(1)
      .map((edition) => {
        const traits = new Map(header.cells.map((name) => [name, traitIn(study, edition, name)]));
        return [edition.definition.language, { traits, text: personaWriter(study, edition, header.cells, spoken) }];
      }),
  );
  const languageOf = (row: SheetRow) => {
    const cell = spoken === undefined ? "" : cellIn(row, spoken);
    if (meansNoValue(cell) || cell === "") return undefined;
    const tag = findLanguage(cell);
    if (tag === undefined) {
      const known = editionsOf(study).map(({ definition }) => definition.language);
      throw error(row, `${spoken} must be empty or one of the study's languages (${known.join(", ")}), not "${cell}"`);
    }
    if (tag !== study.definition.language && !further.has(tag))
      throw error(row, `the study is not ready in ${tag}. Check the study to see what its translation lacks`);
    return tag;
  };

  const taken = new Set(["all", ...promptRoles(study.definition.models).map(({ id }) => id)]);
  const personas = rows.map((row): Persona => {
    if (row.cells.length < header.cells.findLastIndex(Boolean) + 1)
      throw error(row, `this row has ${row.cells.length} cells, and the first row has ${header.cells.length}`);
    if (row.cells.some((cell, index) => cell && !header.cells[index]))
      throw error(row, "a cell stands in a column without a name. Put quotes around a text that holds a delimiter");
    const cell = (name: string) => {
      const value = row.cells[columns.get(name.toLowerCase()) ?? -1];
      if (!value) throw error(row, `${name} is empty`);
      return value;
    };
    const id = cell("id").replace(/\s+/g, " ");
    if (id === header.cells[columns.get("id") ?? -1]) throw error(row, "this row repeats the column names");
    if (taken.has(id)) throw error(row, `the id ${id} is taken, by an earlier row or by a role of the study`);
    taken.add(id);
    const facts = header.cells.flatMap((name, index): [string, string][] => {
      const value = row.cells[index];
      return value && index !== columns.get("id") && index !== columns.get("system") ? [[name, value]] : [];
    });
    const language = languageOf(row);
    const stored = facts.flatMap(([name, value]) => {
      if (name === spoken) return language ? [[name, language]] : [];
      return [
        [
          name,
          further
            .get(language ?? "")
            ?.traits.get(name)
            ?.stored(value) ?? value,
        ],
      ];
    });
    const persona = { id, columns: Object.fromEntries(stored), ...(language && { language }) };
    if (weight !== undefined && readWeight(cellIn(row, weight)) === null)
      throw error(row, `${weight} must be a sampling weight, a number from 0 up. If the column is a trait, rename it`);
    for (const { name, factor } of design) {
      if (!cellIn(row, name) || levelNamed(factor, cellIn(row, name))) continue;
      const known = factor.levels.map((level) => level.id).join(", ");
      throw error(row, `${name} must be empty or one of ${known}. If the column is a trait, rename it`);
    }
    if (conditionsFor(study, persona.columns).length === 0)
      throw error(row, `${design.map(({ name }) => name).join(" and ")} name different conditions`);
    const described = { cell, traits: facts.filter(([name]) => isTrait(name)), hasLanguage: language !== undefined };
    if (template === undefined && described.traits.length === 0)
      throw error(row, "this row has only an id, and no trait to tell the model");
    const translations = new Map(
      [...further].flatMap(([tag, { text }]) => ((language ?? tag) === tag ? [[tag, text(described)]] : [])),
    );
    return { ...persona, system: ownText(described).system, ...(translations.size > 0 && { translations }) };
  });
  const where = whereWeightless(
    study,
    personas.map(({ columns }) => ({
      weight: weightOf(study, columns ?? {}) ?? null,
      conditions: conditionsFor(study, columns),
    })),
  );
  if (where) throw new UserError(`${path}: the column ${weight} is 0 ${where}, so none of those personas would count.`);
  return personas;
}

async function readRows(file: InputFile): Promise<SheetRow[]> {
  if (file.bytes.length > MAX_MEGABYTES * 1e6) throw new UserError(`${file.name}: the limit is ${MAX_MEGABYTES} MB.`);
  const [sheet, other] = await readSheets(file, { trim: true });
  if (other) throw new UserError(`${file.name}: several sheets hold data. Save the one with the personas by itself.`);
  const { titles, table } = findTable(sheet?.rows ?? [], (cells) => cells.some((cell) => /^\s*id\s*$/i.test(cell)));
  // A row above the header that is as wide as the header may be a persona. It is kept, so that the file is refused.
  const widthOf = (row?: SheetRow) => row?.cells.filter(isFilled).length ?? 0;
  const rows = [...titles.filter((title) => widthOf(title) >= widthOf(table[0])), ...table];
  const unescaped = table[0]?.cells.includes(MAKING_COLUMN) ? withoutFormulaEscape : (cell: string) => cell;
  // A persona's text is hashed into each call's id, so line endings and Unicode forms are normalised.
  return withoutRowNames(rows).map(({ number, cells }) => ({
    number,
    cells: cells.map((cell) => unescaped(cell).replace(/\r\n?/g, "\n").normalize("NFC").trim()),
  }));
}

/**
 * Drops a first column of row numbers or names. pandas and R write it without a heading, or as `Unnamed: 0` or `...1`
 * after reading and saving such a file again.
 */
function withoutRowNames(rows: SheetRow[]): SheetRow[] {
  const [heading, ...names] = rows.map(({ cells }) => cells[0]?.trim());
  const isIndex = heading !== undefined && /^(Unnamed: 0(\.\d+)?|\.{3}\d+)?$/.test(heading);
  // Row numbers can repeat after sampling or joining. Words that repeat are a trait whose heading is missing.
  const areRowNames = names.every((name) => /^[\d.]*$/.test(name ?? "")) || new Set(names).size === names.length;
  return isIndex && areRowNames ? withoutRowNames(rows.map((row) => ({ ...row, cells: row.cells.slice(1) }))) : rows;
}
