import type { Results } from "../../analysis/results.js";
import type { Cell, Row, Table } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { codebookTables } from "../data/codebook.js";
import { dataFiles } from "../data/data-files.js";
import { rScript } from "../data/r-script.js";
import { type Export, fileName } from "../format.js";

const ROWS_AT_A_TIME = 1000;

/** What a spreadsheet would run. Apostrophes before it count too, so that removing one restores any text. */
const FORMULA = /^'*(\s*[=+\-@]|[\t\r])/;
const SIGNED_NUMBER = /^[+-]\d+(\.\d+)?$/;
const NEEDS_QUOTES = /[",\r\n]/;

/** RFC 4180. Raw data has millions of fields, on which a general CSV library spent most of an export's time. */
function field(cell: Cell | undefined): string {
  if (typeof cell !== "string") return typeof cell === "number" && !Number.isFinite(cell) ? "" : String(cell ?? "");
  const text = FORMULA.test(cell) && !SIGNED_NUMBER.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export async function* csvText(columns: string[], rows: Iterable<Row> | AsyncIterable<Row>): AsyncGenerator<string> {
  let lines = [`${columns.map(field).join(",")}\n`];
  for await (const row of rows) {
    if (lines.push(`${columns.map((id) => field(row[id])).join(",")}\n`) < ROWS_AT_A_TIME) continue;
    yield lines.join("");
    lines = [];
  }
  yield lines.join("");
}

/** With several versions, each file holds the rows of all, told apart by the column `version`. */
export async function writeCsv(job: Export): Promise<void> {
  const { db, versions, write } = job;
  for (const file of dataFiles(job)) {
    const columns = new Set(versions.flatMap(({ dataset }) => file.columns(dataset).map(({ id }) => id)));
    async function* rows() {
      for (const { dataset } of versions) yield* file.rows(dataset, db);
    }
    await write(`${file.id}.csv`, csvText([...columns], rows()));
  }

  const tables = versions.flatMap((results) =>
    [...results.tables, ...codebookTables(results, job)].map((table) => ({ table, results })),
  );
  for (const [id, parts] of groupBy(tables, ({ table }) => table.id)) {
    const columns = new Set([
      ...parts.flatMap(({ table }) => table.columns.map((column) => column.id)),
      ...(versions.length > 1 ? ["version"] : []),
    ]);
    await write(`${id}.csv`, csvText([...columns], withVersion(parts)));
  }
  for (const results of versions) await write(fileName("analysis.R", results, job), rScript(results));
}

function* withVersion(parts: { table: Table; results: Results }[]): Generator<Row> {
  for (const { table, results } of parts) {
    for (const row of table.rows) yield { version: results.dataset.study.version, ...row };
  }
}
