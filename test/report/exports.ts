import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { analyse } from "../../src/analysis/analyse.js";
import type { Dataset } from "../../src/analysis/dataset.js";
import { type Results, resultsOf } from "../../src/analysis/results.js";
import type { Table } from "../../src/analysis/table.js";
import type { Export } from "../../src/report/format.js";
import { documentsOf } from "../../src/report/outline.js";
import { writeFolder } from "../../src/report/output-folder.js";
import { dataset, SAMPLE, trusting, trustingSetup } from "../analysis/datasets.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";

export const SAMPLE_FILE = fileURLToPath(new URL("participants.csv", SAMPLE));

/** Text that means something to a spreadsheet, a browser or TeX. */
export const AWKWARD = String.raw`=1+1 <script>&"x" \input{x} 50%_$#~^ [a] naïve α≤β 模型 🙂`;

export function analysed(data: Dataset, ...more: Table[]): Results {
  return resultsOf(data, [...analyse(data), ...more]);
}

/** People's medians are 1, 2, 4 and 5. The first model is off by 1 in one cell, and the second by 2, 1, 1 and 2. */
export async function twoModels(second = "far"): Promise<Dataset> {
  const around = (median: number, other: number) => [median, median, median, median, other];
  const people = trusting({ a: around(1, 2), b: around(2, 3), c: around(4, 3), d: around(5, 4) });
  return dataset(await smallStudy(), people, [
    trustingSetup("near", { a: [1, 1], b: [2, 2], c: [4, 4], d: [4, 4] }),
    trustingSetup(second, { a: [3, 3], b: [3, 3], c: [3, 3], d: [2, 4] }),
  ]);
}

/** The folder into which one format's writer has written. */
export async function written(writer: (job: Export) => Promise<void>, results: Results): Promise<string> {
  const folder = scratchFolder();
  const store = await scratchStore();
  await store.snapshot((db) =>
    writeFolder(folder, { dataDigest: "" }, (write) => writer({ db, versions: [results], panelIds: false, write })),
  );
  return folder;
}

export function csvRows(folder: string, name: string): any[] {
  return parse(readFileSync(join(folder, `${name}.csv`)), { columns: true });
}

/** A table of `width` numeric columns and `length` rows, whose every number is different. */
export function largeTable(width: number, length: number): Table {
  const numbers = Array.from({ length: width }, (_, index) => `measure_${index}`);
  return {
    id: "large",
    analysis: "coding",
    title: AWKWARD,
    columns: [
      { id: "name", label: "Name", type: "text" },
      ...numbers.map((id) => ({ id, label: `Estimate ${id}`, type: "number" as const })),
    ],
    rows: Array.from({ length }, (_, row) => ({
      name: row % 2 ? AWKWARD : `[${"Wm".repeat(40)}`,
      ...Object.fromEntries(numbers.map((id, column) => [id, -(1000 + row) - column / 100])),
    })),
    notes: [AWKWARD],
  };
}

export function printedTables(results: Results) {
  return documentsOf(results, []).supplement.blocks.flatMap((block) => (block.kind === "table" ? block.table : []));
}
