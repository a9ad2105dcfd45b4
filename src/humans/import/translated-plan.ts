// A row in another language may hold that language's choice text, or the study file's: Qualtrics exports either.
import type { Study } from "../../study/study.js";
import { isFilled } from "../../tables/sheet.js";
import { formatOf } from "./fields.js";
import { type ImportPlan, planImport } from "./plan.js";
import { type CellReader, cellReader, isNumeral } from "./rows/cell-reader.js";

/** Reads a column in both languages. A word that both have is read in the one that the column's other cells are in. */
function inEither(own: CellReader, translated: CellReader, cells: string[]): CellReader {
  const readsAlone = (one: CellReader, other: CellReader) =>
    cells.some((cell) => !isNumeral(cell) && !("error" in one(cell)) && "error" in other(cell));
  const isOwn = readsAlone(own, translated) && !readsAlone(translated, own);
  return (cell) => {
    // What a number means is for the map to say, in every language.
    if (isNumeral(cell)) return own(cell);
    const [first, second] = isOwn ? [own(cell), translated(cell)] : [translated(cell), own(cell)];
    return "error" in first && !("error" in second) ? second : first;
  };
}

/** The plan for the rows in one further language. An edition has the study's ids, so its columns are the same. */
export function translatedPlan(own: ImportPlan, edition: Study): ImportPlan {
  const { layout, map } = own;
  const { plan } = planImport(edition, layout, map);
  const rows = layout.rows.filter((row) => own.language.of(row) === edition);

  const fields = plan.fields.map((field, place) => {
    const columns = field.sources.map(({ column }) => column);
    const sources = field.sources.map((source, index) => {
      const read = own.fields[place]?.sources[index]?.read;
      if (!read || formatOf(field).measure === "text") return source;
      // The map's labels are those of one language, and would admit no others.
      const coding = { ...source.coding, labels: undefined };
      const cells = new Set(rows.map(({ cells }) => cells[source.column.index]));
      const translated = cellReader(field, layout, map, columns, coding);
      return { ...source, read: inEither(read, translated, [...cells].filter(isFilled)) };
    });
    return { ...field, sources };
  });
  const levels = plan.levels.map((source, place) => {
    const codes = own.levels[place]?.named?.codes ?? [];
    const named = source.named && { ...source.named, codes: new Map([...codes, ...source.named.codes]) };
    return { ...source, named };
  });
  const tables = plan.tables.map((table, place): typeof table => {
    const other = own.tables[place];
    const valuesOf = [...table.valuesOf].map(
      ([id, lookUp]) => [id, (cell: string) => lookUp(cell) ?? other?.valuesOf.get(id)?.(cell)] as const,
    );
    const attributeOf = (cell: string) => table.attributeOf(cell) ?? other?.attributeOf(cell);
    return { ...table, attributeOf, valuesOf: new Map(valuesOf) };
  });
  return { ...own, fields, levels, tables };
}
