import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";

test.each([
  ["covariates", "adjusted for before and age"],
  ["weights", "weighted, and 0.27 without the weights"],
  ["mixed", "adjusted for age and region"],
  ["restricted", "The largest effect is that of Job"],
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
