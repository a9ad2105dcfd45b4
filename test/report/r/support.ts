import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { csvText } from "../../../src/report/formats/csv.js";
import { twinpanel } from "../../support/command.js";
import { findProgram } from "../../support/programs.js";
import { csvRows } from "../exports.js";

export const RSCRIPT = findProgram("R", ["Rscript"]);

export const options = (...ids: string[]) => ids.map((id) => ({ id, label: id.toUpperCase() }));
export const page = (id: string, ...items: object[]) => ({ id, groups: [{ items }] });

export function csvOf(size: number, rowOf: (row: number) => object): string {
  const rows = Array.from({ length: size }, (_, row) => rowOf(row));
  return [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
}

/** Runs the commands in a study's folder, and gives the folder of its export. */
export async function exportAfter(cwd: string, commands: string[]): Promise<string> {
  for (const command of [...commands, "export . --out out --format csv"])
    expect(await twinpanel(command.split(" "), { cwd }), command).toMatchObject({ code: 0 });
  return join(cwd, "out");
}

export function runR(out: string) {
  const { status, stdout, stderr } = spawnSync(RSCRIPT!, [join(out, "analysis.R")], { encoding: "utf8" });
  const tallies = [...stdout.matchAll(/^(\w+)\.csv: (\d+) of (\d+) values agree/gm)];
  return {
    ...{ status, stderr, differences: stdout.match(/^Differs: .*/gm) ?? [] },
    compared: Object.fromEntries(tallies.map(([, table, , all]) => [table, Number(all)])),
    wrong: Object.fromEntries(tallies.flatMap(([, table, same, all]) => (same === all ? [] : [[table, +all - +same]]))),
  };
}

/** `valuesInRow`: for some tables, how many values of every row R must have recomputed. */
export function expectAgreement(out: string, valuesInRow: Record<string, number>) {
  const { compared, ...result } = runR(out);
  expect(result).toEqual({ status: 0, stderr: "", differences: [], wrong: {} });
  for (const [table, values] of Object.entries(valuesInRow))
    expect([table, compared[table]]).toEqual([table, values * csvRows(out, table).length]);
}

/** In a column of each table, changes the last value that is given: a number by a ten-thousandth. */
export async function alter(out: string, columns: Record<string, string>) {
  for (const [table, column] of Object.entries(columns)) {
    const path = join(out, `${table}.csv`);
    const rows = csvRows(out, table);
    const row = rows.findLast((one) => one[column] !== "");
    row[column] = Number.isNaN(Number(row[column])) ? "other" : Number(row[column]) + 0.0001;
    await writeFile(path, csvText(Object.keys(row), rows));
  }
}
