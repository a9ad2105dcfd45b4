import type { Table } from "../../analysis/table.js";
import { hasRows } from "../../analysis/table.js";
import { codebookTables } from "../data/codebook.js";
import { type Export, fileName } from "../format.js";
import { findingsOf, openingOf } from "../text/findings.js";
import { methodsText } from "../text/methods.js";

const ROWS_AT_A_TIME = 1000;

/** The tables as a JSON array, in pieces: as one string, the longest take several times the memory of their rows. */
function* tablesText(tables: Table[]): Generator<string> {
  yield "[";
  for (const [index, { rows, ...about }] of tables.entries()) {
    yield `${index > 0 ? "," : ""}${JSON.stringify(about).slice(0, -1)},"rows":[`;
    for (let at = 0; at < rows.length; at += ROWS_AT_A_TIME)
      yield `${at > 0 ? "," : ""}${JSON.stringify(rows.slice(at, at + ROWS_AT_A_TIME)).slice(1, -1)}`;
    yield "]}";
  }
  yield "]";
}

export async function writeJson(job: Export): Promise<void> {
  for (const results of job.versions) {
    const { id, version, definition } = results.dataset.study;
    const head = {
      notice: results.notice,
      study: { id, title: definition.title, version },
      ...openingOf(results.withoutRehearsals ?? results),
      findings: findingsOf(results),
      methods: methodsText(results),
    };
    async function* text() {
      yield `${JSON.stringify(head).slice(0, -1)},"tables":`;
      yield* tablesText(results.tables.filter(hasRows));
      yield ',"codebook":';
      yield* tablesText(codebookTables(results, job));
      yield "}\n";
    }
    await job.write(fileName("results.json", results, job), text());
  }
}
