import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";

test.each([
  ["covariates", "adjusted for “How far should carers answer for their mistakes?” and “How old are you?”"],
  ["weights", "Without the weights, the Frame–Control difference would have the opposite sign, 0.27"],
  ["raking", "The participants were weighted to the population by"],
  ["mixed", "adjusted for “How old are you?” and “Where do you live?”"],
  ["restricted", "Job had the largest clear effect"],
])("the case %s gives R's numbers, and says how it got them", async (name, words) => {
  const study = fileURLToPath(new URL(`../../fixtures/estimates/${name}`, import.meta.url));
  const cwd = scratchFolder();
  const model = join(study, "model.csv");
  for (const command of [
    ["import", study, join(study, "people.csv")],
    ...(existsSync(model) ? [["import", study, model, "--model", "other"]] : []),
    ["export", study, "--out", "out", "--format", "csv", "json"],
  ])
    expect(await twinpanel(command, { cwd })).toMatchObject({ code: 0 });

  for (const { table, where, values } of JSON.parse(readFileSync(join(study, "expected.json"), "utf8"))) {
    const rows: any[] = parse(readFileSync(join(cwd, "out", `${table}.csv`)), { columns: true, bom: true });
    const row = rows.find((one) => Object.entries(where).every(([column, value]) => one[column] === value));
    for (const [column, [value, within]] of Object.entries<number[]>(values))
      expect(
        Math.abs(Number.parseFloat(row[column]) - value),
        `${table} ${JSON.stringify(where)} ${column}`,
      ).toBeLessThanOrEqual(within);
  }
  expect(readFileSync(join(cwd, "out", "results.json"), "utf8")).toContain(words);
});
