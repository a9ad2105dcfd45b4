import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import readWorkbook from "read-excel-file/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { runJudges } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { loadStudy } from "../../src/study/load.js";
import { SAMPLE } from "../analysis/datasets.js";
import { startMock } from "../models/providers/mock-servers.js";
import { twinpanel } from "../support/command.js";
import { findProgram } from "../support/programs.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchDatabase, scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";
import { csvRows, SAMPLE_FILE } from "./exports.js";

async function exported(store, study, options: object = { formats: ["csv"] }): Promise<string> {
  const out = scratchFolder();
  await exportStudy(store, study, { out, ...options });
  return out;
}

test("exporting a study that nobody has answered says so, and names the studies that the database holds", async () => {
  const db = await scratchDatabase();
  await twinpanel(["run", "precios", "--model", "simulated:a", "--limit", "1", "--db", db]);

  const { code, stderr } = await twinpanel(["export", "pma", "--out", scratchFolder(), "--format", "json", "--db", db]);

  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/No answers to pma .*: precios\./) });
});

test("importing the sample and exporting it, by command, gives R's results", async () => {
  const [db, out] = [await scratchDatabase(), scratchFolder()];
  await twinpanel(["import", "pma", SAMPLE_FILE, "--simulated", "--db", db]);

  const { code, stdout } = await twinpanel(["export", "pma", "--out", out, "--format", "csv", "--db", db]);

  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/190 of 190.*\nSimulated data/) });
  const expected: [string, any][] = Object.entries(JSON.parse(readFileSync(new URL("expected.json", SAMPLE), "utf8")));
  const agrees = (table: string, fromR: object[], keys: string[]) => {
    const rows = csvRows(out, table);
    expect(rows).toHaveLength(fromR.length);
    for (const values of fromR) {
      const row = rows.find((candidate) => keys.every((key) => candidate[key] === values[key]));
      for (const [key, value] of Object.entries(values))
        if (!keys.includes(key)) expect(row[key] / value).toBeCloseTo(1, 8);
    }
  };
  agrees(
    "kruskal_wallis",
    expected.map(([score, { h, p }]) => ({ score, h, p })),
    ["score"],
  );
  agrees(
    "reliability",
    expected.map(([score, { alpha, ci_low, ci_high }]) => ({ score, alpha, ci_low, ci_high })),
    ["score"],
  );
  agrees(
    "dunn",
    expected.flatMap(([score, { dunn }]) => dunn.map((pair) => ({ score, ...pair }))),
    ["score", "a", "b"],
  );
}, 60_000);

describe("replies.csv", () => {
  const oneCondition = { conditions: [{ id: "a", vars: { name: "Guide A" } }] };

  test("holds every attempt as received, and marks the one that counts", async () => {
    const study = await smallStudy({ ...oneCondition, models: { retry: { attempts: 2 } } });
    const store = await scratchStore();
    const rated = 'Rating: 4\nExplanation: =1+1, "quoted"\nand a second line';
    const mock = await startMock("compatible", ({ user }) => {
      const asked = mock.requests.filter((request) => request.user === user).length;
      if (user.includes("is right")) return asked === 1 ? "Hmm." : rated;
      return user.includes("is wrong") ? "Hard to tell." : { fault: "too_long" };
    });
    const setups = planSetups(study, { models: [mock.spec()], temperatures: [1] });
    await runStudy(store, study, setups, { env: {}, pilot: false });

    const replies = csvRows(await exported(store, study), "replies");

    const outline = replies.map((row) => [row.item, row.attempt, row.counted, row.state, row.value].join(" "));
    expect(outline.sort()).toEqual([
      "trust_1 1 false unreadable ",
      "trust_1 2 true rated 4",
      "trust_2 1 false unreadable ",
      "trust_2 2 true unreadable ",
      "trust_3  true failed ",
    ]);
    expect(replies.find(({ state }) => state === "rated")).toMatchObject({
      reply: rated,
      explanation: `'=1+1, "quoted"\nand a second line`,
    });
    expect(replies.find(({ state }) => state === "failed").reason).not.toBe("");
  });

  test("gives an answer on a reversed scale both as shown and mapped back, as answers.csv does", async () => {
    const study = await smallStudy({ ...oneCondition, models: { variants: [{ id: "flipped", scale: "reversed" }] } });
    const store = await scratchStore();
    const mock = await startMock("compatible", "Rating: 2\nExplanation: It seems so.");
    await runStudy(store, study, planSetups(study, { models: [mock.spec()] }), { env: {} });

    const out = await exported(store, study);

    for (const file of ["replies", "answers"])
      expect(csvRows(out, file).map((row) => [row.shown_value, row.value])).toEqual(Array(3).fill(["2", "4"]));
  });

  test("loses and repeats nothing where a call's attempts straddle two pages", async () => {
    const study = await smallStudy({ ...oneCondition, models: { retry: { attempts: 3 } } });
    const store = await scratchStore();
    const mock = await startMock("compatible", "Hmm.");
    const setups = planSetups(study, { models: [mock.spec()], temperatures: [1], repeats: 230 });
    await runStudy(store, study, setups, { env: {}, pilot: false, concurrency: 64 });

    const replies = csvRows(await exported(store, study), "replies");

    expect(replies).toHaveLength(3 * 230 * 3);
    expect(new Set(replies.map(({ call, attempt }) => `${call} ${attempt}`)).size).toBe(replies.length);
  }, 90_000);
});

test("the same data gives the same bytes in every file", async () => {
  const [study, store] = [await smallStudy(), await scratchStore()];
  const rows = Array.from({ length: 24 }, (_, row) => [`p${row}`, "abcd"[row % 4], 1 + (row % 5), 1 + (row % 3), 3]);
  const bytes = Buffer.from(["id,condition,trust_1,trust_2,trust_3", ...rows].join("\n"));
  await importFile(store, { study, file: { name: "people.csv", bytes }, simulated: true });
  await runStudy(store, study, planSetups(study, { models: [modelSpec("simulated:a")], repeats: 2 }));

  const first = await exported(store, study, {});
  // A zip file's dates count in steps of two seconds.
  vi.setSystemTime(Date.now() + 3000);
  onTestFinished(() => void vi.useRealTimers());
  const second = await exported(store, study, {});

  const files = readdirSync(first);
  expect(files).toEqual(expect.arrayContaining(["results.xlsx", "tables.docx", "figure_sae.png", "report.html"]));
  expect(files.filter((file) => !readFileSync(join(first, file)).equals(readFileSync(join(second, file))))).toEqual([]);
}, 60_000);

test("no format has a table without rows, and the codebook describes just the files that are there", async () => {
  const [study, store] = [await smallStudy(), await scratchStore()];
  const bytes = Buffer.from("condition,trust_1,trust_2,trust_3\na,1,2,3\na,2,2,3\nb,4,2,1\nb,5,1,3");
  await importFile(store, { study, file: { name: "people.csv", bytes } });
  const out = await exported(store, study, { formats: ["csv", "json", "xlsx"] });
  const names = readdirSync(out).flatMap((file) => (file.endsWith(".csv") ? file.slice(0, -4) : []));
  expect(names).toEqual(expect.arrayContaining(["participants", "scores", "effects"]));
  expect(names.filter((name) => csvRows(out, name).length === 0)).toEqual([]);
  expect(new Set(csvRows(out, "codebook_columns").map(({ file }) => file))).toEqual(new Set(names));
  const { tables, codebook } = JSON.parse(readFileSync(join(out, "results.json"), "utf8"));
  const sheets = await readWorkbook(join(out, "results.xlsx"));
  const listed = [...[...tables, ...codebook].map(({ id }) => id), ...sheets.map(({ sheet }) => sheet)];
  expect(listed.filter((id) => !names.includes(id))).toEqual(["contents"]);
});

const RSCRIPT = findProgram("R", ["Rscript"]);

test.skipIf(!RSCRIPT)(
  "the exported R script agrees with the tables, and notices a number that was changed",
  { tags: ["slow"] },
  async () => {
    const [study, store] = [await loadStudy("pma"), await scratchStore()];
    await importFile(store, { study, file: { name: "sample", bytes: readFileSync(SAMPLE_FILE) }, simulated: true });
    const plan = {
      models: [modelSpec("simulated:a")],
      variants: ["baseline", "json"],
      temperatures: [0.3],
      repeats: 2,
    };
    await runStudy(store, study, planSetups(study, plan));
    const out = await exported(store, study);
    const run = () => spawnSync(RSCRIPT!, [join(out, "analysis.R")], { encoding: "utf8" });

    const { status, stdout } = run();

    expect(status).toBe(0);
    // 11 scores, with 3 values for each H, 4 for each of 6 pairs, and so on.
    const counts = {
      kruskal_wallis: 33,
      dunn: 264,
      reliability: 55,
      anova_type_1: 66,
      sae: 2,
      consistency: 8,
      pss: 22,
    };
    for (const [table, n] of Object.entries(counts))
      expect(stdout).toContain(`${table}.csv: ${n} of ${n} values agree.`);

    const [{ h }] = csvRows(out, "kruskal_wallis");
    const path = join(out, "kruskal_wallis.csv");
    writeFileSync(path, readFileSync(path, "utf8").replace(h, String(Number(h) + 0.001)));
    expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining("R disagrees with: kruskal_wallis") });
  },
  90_000,
);

test.skipIf(!RSCRIPT)(
  "the exported R script recomputes CDgap, Utility and Consistency from a judge's codes and the choices",
  async () => {
    const [study, store] = [await loadStudy("morallens"), await scratchStore()];
    await runStudy(store, study, planSetups(study, { models: [modelSpec("simulated:a")], repeats: 1 }));
    const models = [modelSpec("simulated:judge")];
    await runJudges(store, await planJudges(store.reader, study, await loadWriters(store, study), { models }));
    const out = await exported(store, study);

    const { status, stdout } = spawnSync(RSCRIPT!, [join(out, "analysis.R")], { encoding: "utf8" });

    expect(csvRows(out, "moral_reasoning")[0].cdgap).toMatch(/\d/);
    expect({ status, stdout }).toEqual({
      status: 0,
      stdout: expect.stringContaining("moral_reasoning.csv: 3 of 3 values agree."),
    });
  },
  90_000,
);
