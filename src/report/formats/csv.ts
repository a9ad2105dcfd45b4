import type { Cell, Row } from "../../analysis/table.js";
import { hasRows } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Db } from "../../store/tables.js";
import { csvField } from "../../tables/csv-field.js";
import { codebookTables } from "../data/codebook.js";
import { dataFiles } from "../data/data-files.js";
import { type Export, fileName } from "../format.js";
import { rScript } from "../r/script.js";

const CHARACTERS_AT_A_TIME = 100_000;

export function csvText(columns: string[], rows: Iterable<Row>): AsyncGenerator<string> {
  return pagesText(columns, [{ rows }]);
}

type Page = { shared?: Row; rows: Iterable<Row> };

/**
 * A column that varies by row. `before` is the shared text that precedes it; `cell` and `text` cache its last value.
 */
type Place = { id: string; before: string; cell: Cell | undefined; text: string };

function lineWith(shared: Row, columns: string[]) {
  const own: Place[] = [];
  // Use `join`: a string built with += would be traversed again for every line that includes it.
  let pieces: string[] = [];
  for (const id of columns) {
    if (Object.hasOwn(shared, id)) pieces.push(csvField(shared[id]));
    else {
      const before = [...pieces, ""].join(",");
      own.push({ id, before, cell: undefined, text: before });
      pieces = [""];
    }
  }
  return { own, end: `${pieces.join(",")}\n` };
}

async function* pagesText(columns: string[], pages: Iterable<Page> | AsyncIterable<Page>): AsyncGenerator<string> {
  let text = `${columns.map(csvField).join(",")}\n`;
  const unshared = lineWith({}, columns);
  for await (const { shared, rows } of pages) {
    const { own, end } = shared ? lineWith(shared, columns) : unshared;
    for (const row of rows) {
      for (const place of own) {
        const cell = entryOf(row, place.id);
        if (cell !== place.cell) {
          place.cell = cell;
          place.text = place.before + csvField(cell);
        }
        text += place.text;
      }
      text += end;
      if (text.length < CHARACTERS_AT_A_TIME) continue;
      yield text;
      text = "";
    }
  }
  yield text;
}

async function writeRawData(job: Export, db: Db): Promise<void> {
  const { versions, write } = job;
  for (const file of dataFiles(
    job,
    versions.map(({ dataset }) => dataset.study),
  )) {
    const columns = new Set(versions.flatMap(({ dataset }) => file.columns(dataset).map(({ id }) => id)));
    async function* pages() {
      for (const { dataset } of versions) yield* file.pages(dataset, db);
    }
    await write(`${file.id}.csv`, pagesText([...columns], pages()));
  }
}

/** With several versions, each file holds the rows of all, told apart by the column `version`. */
export async function writeCsv(job: Export): Promise<void> {
  const { db, versions, write } = job;
  if (db) await writeRawData(job, db);

  const tables = versions.flatMap((results) =>
    [...results.tables.filter(hasRows), ...codebookTables(results, job)].map((table) => ({ table, results })),
  );
  for (const [id, parts] of groupBy(tables, ({ table }) => table.id)) {
    const columns = new Set([
      ...parts.flatMap(({ table }) => table.columns.map((column) => column.id)),
      ...(versions.length > 1 ? ["version"] : []),
    ]);
    const pages = parts.map(({ table, results }) => ({
      shared: { version: results.dataset.study.version },
      rows: table.rows,
    }));
    await write(`${id}.csv`, pagesText([...columns], pages));
  }
  for (const results of versions) await write(fileName("analysis.R", results, job), rScript(results));
}
