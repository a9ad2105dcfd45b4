import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { twinpanel } from "../../support/command.js";
import { scratchDatabase } from "../../support/store.js";
import { studyFolder } from "../../support/study.js";
import { fixture, HEADINGS, STUDY } from "./importing.js";

test("a dry run's whole output is a map, and it leaves no database", async () => {
  const cwd = studyFolder(STUDY, { "survey.csv": fixture("qualtrics.csv") });

  const dry = await twinpanel(["import", ".", "survey.csv", "--dry-run"], { cwd });
  writeFileSync(join(cwd, "map.yaml"), dry.stdout);
  const real = await twinpanel(["import", ".", "survey.csv", "--map", "map.yaml", "--db", await scratchDatabase()], {
    cwd,
  });

  expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining("# Would import 2 participants") });
  expect(existsSync(join(cwd, "data"))).toBe(false);
  expect(real).toMatchObject({ code: 0, stdout: expect.stringContaining("Imported 2 participants from 7 rows") });
});

test("an overlap is settled by a flag, and an import is listed and undone", async () => {
  const first = "condition,trust_1,trust_2,trust_3,note\na,1,5,3,caf\xe9\n";
  const cwd = studyFolder(STUDY, { "one.csv": Buffer.from(first, "latin1"), "two.csv": `${first}b,2,4,1,\n` });
  const db = await scratchDatabase();
  const run = (command: string, ...rest: string[]) => twinpanel([command, ".", ...rest, "--db", db], { cwd });

  expect((await run("import", "one.csv", "--encoding", "windows-1252")).stdout).toContain("imports . --undo 1");
  expect(await run("import", "two.csv")).toMatchObject({ code: 1, stderr: expect.stringContaining("--overlap skip") });
  expect((await run("import", "two.csv", "--overlap", "skip")).stdout).toContain("Imported 1 participant");
  expect((await run("imports", "--undo", "2")).stdout).toContain("1 participant removed");
  expect((await run("imports")).stdout).toMatch(/1\. one\.csv.*1 participant.*\n2\. two\.csv.*Undone/);
});

test("a dry run that meets a fault still prints its draft, and exits with 1", async () => {
  const cwd = studyFolder(STUDY, { "data.csv": `${HEADINGS}\np1,a,1,Maybe,3\n` });

  const { code, stdout, stderr } = await twinpanel(["import", ".", "data.csv", "--dry-run"], { cwd });

  expect(code).toBe(1);
  expect(stdout).toContain("trust_2: trust_2");
  expect(stderr).toContain('data.csv: row 2, column D ("trust_2"): "Maybe"');
});
