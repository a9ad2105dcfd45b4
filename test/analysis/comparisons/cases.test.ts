import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";

async function exportCase(name: string) {
  const study = fileURLToPath(new URL(`../../fixtures/comparisons/${name}`, import.meta.url));
  const cwd = scratchFolder();
  for (const command of [
    ["import", study, join(study, "people.csv")],
    ["import", study, join(study, "model.csv"), "--model", "other"],
    ["export", study, "--out", "out", "--format", "csv", "json"],
  ])
    expect(await twinpanel(command, { cwd })).toMatchObject({ code: 0 });
  const read = (file: string) => readFileSync(join(cwd, "out", file), "utf8");
  return {
    expected: JSON.parse(readFileSync(join(study, "expected.json"), "utf8")),
    rows: (id: string): any[] => parse(read(`${id}.csv`), { columns: true, cast: true, bom: true }),
    read,
  };
}

function near(values: Record<string, unknown>, rename = (key: string) => key) {
  const close = (value: unknown) => (typeof value === "number" ? expect.closeTo(value, 7) : value);
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [rename(key), close(value)]));
}

const effectsFrom = (expected: any[]) =>
  expected.flatMap(({ outcome, contrast, people, model, gap }) => [
    { outcome, contrast, model: "", ...near(people) },
    {
      outcome,
      contrast,
      model: "other",
      ...near(model),
      ...near(gap, (key) => (key === "estimate" ? "gap" : `gap_${key}`)),
    },
  ]);

test("real people and their twins give R's effect, paired gap, accuracy and distances, and plain findings", async () => {
  const { expected, rows, read } = await exportCase("fairness");

  expect(rows("effects")).toMatchObject(effectsFrom(expected.effects));
  expect(rows("twins")).toMatchObject([near(expected.twins)]);
  // cor(resid(lm(person ~ condition)), resid(lm(twin ~ condition)))
  expect(rows("twins")).toMatchObject([near({ r_within: 0.01549651978, gain_ceiling: 1 / (1 - 0.01549651978 ** 2) })]);
  expect(rows("distribution_distance_by_item")).toMatchObject(expected.distances.map((one: any) => near(one)));
  for (const words of [
    "higher for Targeted than for Broad, by 1.09 points",
    "showed the Targeted–Broad difference in the same direction as people, but the data are too imprecise to say whether the sizes are equal: 0.81",
    "answer worse than did the typical answer",
    "Their answers varied less than people's",
  ])
    expect(read("results.json")).toContain(words);
}, 60_000);

test("an unbalanced factorial design gives R's main effects, interactions and gaps, for a rating and a share", async () => {
  const { expected, rows } = await exportCase("factorial");

  expect(rows("effects")).toMatchObject(effectsFrom(expected.effects));
  const verdicts = rows("effects").flatMap(({ verdict }) => verdict || []);
  expect(verdicts.join(" ")).toBe(
    "larger larger larger undecided undecided undecided undecided undecided undecided invented",
  );
}, 60_000);
