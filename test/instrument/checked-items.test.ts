import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { holds } from "../../src/instrument/rule.js";
import { outcomesOf } from "../../src/study/outcomes.js";
import { startImporting } from "../humans/import/importing.js";
import { BUDGET, CHECKED_ITEMS, HOURS, NEWS, onlyPages, READ, READY, WARMTH, ZIP } from "../support/checked-items.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { studyFolder } from "../support/study.js";
import { page, rating, studyOf } from "./instruments.js";

const matching = (matches: string) => ({ ...ZIP, validIf: { item: "zip", matches } });

test.each([
  [{ ...HOURS, total: 2.5 }, "must be a whole number"],
  [{ ...WARMTH, start: 101 }, "must be one of the slider's steps"],
  [{ ...WARMTH, ends: ["a", "b"] }, "takes the place of ends"],
  [matching("(?=a)b"), "the pattern (?=a)b cannot be used"],
  [{ ...WARMTH, validIf: { item: "warmth", matches: "1" } }, "warmth is no free text"],
  [{ ...ZIP, validIf: { not: { item: "first", min: 2 } } }, "may test only this item's own answer"],
  [{ ...ZIP, validIf: { item: "zip", oneOf: ["{code}"] } }, "filled for each respondent"],
  [{ ...WARMTH, invalidText: "No." }, "needs a validIf"],
])("a setting that cannot work is named: %#", async (item, message) => {
  const draws = [{ id: "code", values: ["x", "y"] }];
  await expect(studyOf([page("one", [rating("first"), item])], { draws })).rejects.toThrow(message);
});

test("a time limit cannot be below the reading time", async () => {
  await expect(studyOf([page("one", [ZIP], { minSeconds: 9, maxSeconds: 8 })])).rejects.toThrow("below minSeconds");
});

test("a pattern that stalls a backtracking engine is tested at once, and braces in it are no placeholders", async () => {
  const { items } = await studyOf([page("one", [matching("^(\\p{L}+)+$")])]);
  const passes = (text: string) => holds(items[0]!.validIf, { draws: new Map(), answers: new Map([["zip", text]]) });
  expect([passes(" Köln "), passes(`${"a".repeat(2000)}!`)]).toEqual([true, false]);
});

test("each setting that people meet makes a new version", async () => {
  const pages = [
    page("one", [BUDGET, WARMTH, ZIP]),
    page("one", [BUDGET, WARMTH, ZIP], { maxSeconds: 5 }),
    page("one", [{ ...BUDGET, total: 10 }, WARMTH, ZIP]),
    page("one", [BUDGET, { ...WARMTH, start: 0 }, ZIP]),
    page("one", [BUDGET, { ...WARMTH, labels: ["Cold", "Hot"] }, ZIP]),
    page("one", [BUDGET, WARMTH, matching("x")]),
  ];
  const versions = await Promise.all(pages.map(async (one) => (await studyOf([one])).version));
  expect(new Set(versions).size).toBe(pages.length);
});

test("an answer that cannot vary is no outcome", async () => {
  const study = await studyOf([page("one", [READ, NEWS, READY, HOURS])]);
  expect(outcomesOf(study).map(({ id }) => id)).toEqual(["hours_work", "hours_rest"]);
});

test("an import reads amounts and boxes, and takes a wrong sum or an invalid answer only if told to", async () => {
  const { add, people } = await startImporting(onlyPages(page("one", [HOURS, READ, ZIP])));
  const file = (...rows: string[]) => ["id,hours_work,hours_rest,read_yes,zip", ...rows].join("\n");
  await add(file("p,24,,1,12345", "q,0,0,1,54321"));
  await expect(add(file("r,20,5,1,11111"))).rejects.toThrow("add up to 25");
  await expect(add(file("r,20,4,1,none at all"))).rejects.toThrow("the answer to zip breaks its rule");
  await add(file("r,20,5,1,abc"), { map: { keep: ["irregular"] } });
  expect((await people()).map(({ answers }) => answers)).toEqual([
    { hours_work: 24, hours_rest: 0, read_yes: "1", zip: "12345" },
    { read_yes: "1", zip: "54321" },
    { hours_work: 20, hours_rest: 5, read_yes: "1", zip: "abc" },
  ]);
});

test("simulated people and models get through, even past a pattern that they cannot meet", async () => {
  const code = { ...ZIP, id: "code", text: "Your code?", validIf: { item: "code", matches: "^XQ-7$" } };
  const study = studyFolder(onlyPages(page("one", [...CHECKED_ITEMS, code], { maxSeconds: 40 })));
  const out = join(scratchFolder(), "out");
  expect(await twinpanel(["demo", study, "--out", out, "--format", "csv", "html"])).toMatchObject({ code: 0 });
  const text = (name: string) => readFileSync(join(out, "small", name), "utf8");
  const people = parse(text("participants.csv"), { columns: true, bom: true }).filter(
    ({ status }) => status === "complete",
  );
  expect(people).toHaveLength(120);
  for (const { budget_rent, budget_food, budget_fun, zip } of people) {
    expect(Number(budget_rent) + Number(budget_food) + Number(budget_fun)).toBeCloseTo(1500);
    expect(zip).toMatch(/^\d{5}$/);
  }
  expect(text("codebook.csv")).toContain("0 = Cold; 50 = Mild; 75 = Warm; 100 = Hot,50");
  for (const said of ["Every call gave an answer", "time limit of 40 seconds", "Models got no second try"])
    expect(text("report.html")).toContain(said);
});
