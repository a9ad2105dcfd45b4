import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { pearson } from "../../src/stats/index.js";
import { twinpanel } from "../support/command.js";
import { conjointOf, covariateStudy, FACTORS } from "../support/estimate-studies.js";
import { scratchFolder } from "../support/scratch.js";
import { smallStudy, studyFolder } from "../support/study.js";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const table = (...path: string[]): any[] => parse(read(...path), { columns: true, bom: true });

test("the demo fills both studies' reports, and every row says that it is simulated", {
  tags: "slow",
}, async () => {
  const cwd = scratchFolder();
  const args = ["demo", "pma", "morallens", "--format", "html", "csv"];

  const { code, stdout } = await twinpanel(args, { cwd, env: { TWINPANEL_DB: "mine.db" } });

  expect(code).toBe(0);
  expect(stdout).toContain(`serve pma morallens --db ${join("data", "demo", "demo.db")}`);
  expect([existsSync(join(cwd, "mine.db")), existsSync(join(cwd, "data", "twinpanel.db"))]).toEqual([false, false]);
  const expected = {
    pma: ["protocol_comparison", "sae", "pss", "consistency", "kruskal_wallis", "codes"],
    morallens: ["moral_reasoning", "choices_beside_people", "choice_contrasts", "choice_robustness", "codes"],
  };
  for (const [study, tables] of Object.entries(expected)) {
    const folder = join(cwd, "data", "demo", study);
    expect(read(folder, "report.html")).toContain("Simulated data: these results include simulated");
    expectSaneSizes(folder);
    for (const id of tables)
      expect(new Set(table(folder, `${id}.csv`).map(({ origin }) => origin)), id).toEqual(new Set(["simulated"]));
  }
});

test("a researcher's own study gives the same results afresh and when the demo is repeated", {
  tags: "slow",
}, async () => {
  const study = studyFolder();
  const results = async (out: string) => {
    expect((await twinpanel(["demo", study, "--out", out, "--format", "csv"])).code).toBe(0);
    return ["descriptives", "sae", "protocol_decisions"].map((id) => read(out, "small", `${id}.csv`));
  };
  const out = scratchFolder();

  const first = await results(out);

  expect(table(out, "small", "protocol_decisions.csv").at(-1).choice).toMatch(/^simulated:/);
  expect(await results(out)).toEqual(first);
  expect(await results(scratchFolder())).toEqual(first);
});

test("the demo adds nothing to a database with real answers", async () => {
  const study = studyFolder();
  const cwd = scratchFolder({ "people.csv": "condition,trust_1,trust_2,trust_3\na,1,2,3\n" });
  await twinpanel(["import", study, "people.csv", "--db", "mine.db"], { cwd });

  const { code, stderr } = await twinpanel(["demo", study, "--db", "mine.db"], { cwd });

  expect([code, stderr]).toEqual([1, expect.stringContaining("mine.db holds real answers to small")]);
  expect((await twinpanel(["status", "--db", "mine.db"], { cwd })).stdout).not.toContain("simulated");
});

test("the bundled experiment's simulated people show the effects that it declares", { tags: "slow" }, async () => {
  const out = scratchFolder();
  expect((await twinpanel(["demo", "deposit", "--out", out, "--format", "csv", "html"])).code).toBe(0);
  expectSaneSizes(join(out, "deposit"));

  const effects = table(out, "deposit", "effects.csv");
  const found = effects.filter(({ kind, primary, p }) => kind === "people" && primary === "true" && Number(p) < 0.01);
  expect(found.map(({ outcome, contrast, estimate }) => [outcome, contrast, Math.sign(estimate)])).toEqual([
    ["fairness", "decider: software - employee", -1],
    ["fairness", "reasons: unexplained - explained", -1],
    ["fair_amount", "anchor: 450 - 50", 1],
  ]);
  expect(effects.some(({ model }) => model.startsWith("simulated:"))).toBe(true);
  expect(table(out, "deposit", "twins.csv")).toContainEqual(
    expect.objectContaining({ outcome: "fairness", role: "twins", n: "120", origin: "simulated" }),
  );
});

/** Runs the demo on the small study with these changes, and gives a function that reads one of its tables. */
async function demoOf(changes: object) {
  const out = scratchFolder();
  expect(await twinpanel(["demo", studyFolder(changes), "--out", out, "--format", "csv", "html"])).toMatchObject({
    code: 0,
  });
  expectSaneSizes(join(out, "small"));
  return (id: string) => {
    const rows = table(out, "small", `${id}.csv`);
    expect(new Set(rows.map(({ origin }) => origin)), id).toEqual(new Set(["simulated"]));
    return rows;
  };
}

/** No table has a d from a sample that hardly varies, or an interval without width, and the report prints none. */
function expectSaneSizes(folder: string) {
  const found = [];
  let intervals = 0;
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".csv"))) {
    const [columns] = read(folder, file).split("\n", 1);
    const lows = columns
      .trim()
      .split(",")
      .filter((column) => column.endsWith("_low"));
    for (const row of lows.length > 0 ? table(folder, file) : []) {
      if (Math.abs(row.d) >= 100) found.push(`${file}: d = ${row.d}`);
      for (const low of lows.filter((column) => row[column] !== "")) {
        intervals++;
        if (!(row[low.replace(/low$/, "high")] - row[low] > 1e-9)) found.push(`${file}: ${low} = ${row[low]}`);
      }
    }
  }
  const text = read(folder, "report.html").replace(/<svg.*?<\/svg>|<[^>]*>/gs, "");
  found.push(...(text.match(/\bd = −?\d{3}|(?<![\d.−])(−?\d*\.\d+) to \1(?!\d)/g) ?? []));
  expect([...new Set(found)].slice(0, 20)).toEqual([]);
  expect(intervals).toBeGreaterThan(0);
}

test("simulated people's and personas' covariates predict the outcome", { tags: ["slow"] }, async () => {
  const rowsOf = await demoOf(covariateStudy(FACTORS));

  const slopes = rowsOf("factorial_anova").filter(({ term, p }) => ["before", "age"].includes(term) && p !== "");
  expect(slopes.map(({ role, term, p }) => [role, term, p < 0.01])).toEqual(
    ["", "personas"].flatMap((role) => [
      [role, "before", true],
      [role, "age", true],
    ]),
  );
  // A covariate is asked before the manipulation, which cannot move it.
  expect(rowsOf("effects").filter(({ outcome, p }) => outcome === "before" && p !== "" && p < 0.005)).toEqual([]);
  for (const id of ["effects", "simple_effects"])
    expect(rowsOf(id)).toContainEqual(expect.objectContaining({ role: "personas", adjusted_for: "before, age" }));
});

test("a study can say which covariates predict what, and in which direction", { tags: "slow" }, async () => {
  const declared = (covariate: string, outcome = "blame") => ({
    ...covariateStudy(),
    simulation: { covariates: [{ outcome, covariate, shift: -1 }] },
  });
  const people = (await demoOf(declared("age")))("participants").filter(({ included }) => included === "true");
  const withBlame = (id: string) =>
    pearson({ x: people.map((one) => Number(one[id])), y: people.map(({ blame }) => Number(blame)) }).r;

  // A shift of one SD gives r = −1 / √2, less what five points lose. Its standard error is about 0.06.
  expect(withBlame("age")).toBeLessThan(-0.45);
  expect(Math.abs(withBlame("before"))).toBeLessThan(0.25);
  await expect(smallStudy(declared("height"))).rejects.toThrow("height is no score, and no rating, number or choice");
  await expect(smallStudy(declared("age", "before"))).rejects.toThrow("before is itself a covariate");
});

test("a study with corrected estimates gets twins that predict their people, and further personas", {
  tags: ["slow"],
}, async () => {
  const rowsOf = await demoOf({
    ...covariateStudy(),
    analysis: { primary: ["blame"], corrected: { population: "Made-up people." } },
  });

  const means = rowsOf("corrected").filter(({ outcome, condition }) => outcome === "blame" && condition);
  expect(means.map(({ lambda, worth, n, further }) => [lambda > 0.2, worth > Number(n), further > 170])).toEqual([
    [true, true, true],
    [true, true, true],
  ]);
});

test("a conjoint gets the effects of its attributes, for people and models", { tags: "slow" }, async () => {
  const effects = (await demoOf(conjointOf({ tasks: 3, values: [2, 3] })))("amce").filter(
    ({ level }) => level !== "v0",
  );

  expect(effects.map(({ kind, ci_low }) => `${kind} ${ci_low !== ""}`).sort()).toEqual([
    ...Array(12).fill("model true"),
    ...Array(3).fill("people true"),
  ]);
});
