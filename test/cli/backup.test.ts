import { spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { serve } from "../support/served.js";
import { scratchSqlite, scratchStore } from "../support/store.js";
import { studyFolder } from "../support/study.js";
import { Visitor } from "../support/visitor.js";

test("a backup made while people answer restores to a survey that they can finish", { tags: "slow" }, async () => {
  const [study, cwd] = [studyFolder(), scratchFolder()];
  const live = await serve([study], { cwd });
  const start = async () => (await new Visitor().open(`${live.url}/s/small`)).post();
  const halfway = await (await (await start()).answer()).answer();
  await (await start()).finish();

  let backingUp = true;
  const traffic = Array.from({ length: 5 }, async () => {
    while (backingUp) await (await start()).finish();
  });
  const backup = await twinpanel(["backup"], { cwd });
  backingUp = false;
  await Promise.all(traffic);
  expect(backup.code).toBe(0);

  const restored = join(scratchFolder(), "restored.db");
  copyFileSync(join(cwd, /Backed up to (\S+)/.exec(backup.stdout)![1]!), restored);
  const again = await serve([study, "--db", restored]);
  expect((await halfway.open(`${again.url}/s/small/p/${halfway.token}`)).text).toContain("Page 3 of 3");
  await halfway.finish();

  const { reader } = await scratchStore(restored);
  const finishers = await reader.selectFrom("participants").select("number").where("status", "=", "complete").execute();
  const answers = await reader.selectFrom("answers").select("participant").execute();
  expect(finishers.length).toBeGreaterThan(1);
  for (const { number } of finishers) expect(answers.filter((row) => row.participant === number)).toHaveLength(3);
});

test.each(["backup", "copy"])("%s clears what killed runs left, and nothing else", async (command) => {
  const { location } = await scratchStore(scratchSqlite());
  const { pid: ended } = spawnSync(process.execPath, ["--version"]);
  const left = [`new.${ended}.partial`, `earlier.db.${ended}.partial`, `earlier.db.${ended}.partial-wal`];
  const others = [`running.db.${process.pid}.partial`, `thesis.${ended}.partial`];
  const cwd = scratchFolder(Object.fromEntries([...left, ...others].map((name) => [name, "answers"])));

  const args = command === "copy" ? [location, "new"] : ["--db", location, "--out", "new"];
  expect((await twinpanel([command, ...args], { cwd })).code).toBe(0);

  expect(readdirSync(cwd).sort()).toEqual(["new", ...others]);
  if (process.platform !== "win32") expect(statSync(join(cwd, "new")).mode & 0o777).toBe(0o600);
});

test("a server clears the downloads that a killed one left", { tags: "slow" }, async () => {
  const { pid: ended } = spawnSync(process.execPath, ["--version"]);
  const [left, running] = [ended, process.pid].map((pid) => `twinpanel-download-${pid}-abcdef`);
  const temporary = scratchFolder({ [`${left}/backup.db`]: "answers", [`${running}/backup.db`]: "answers" });
  await serve([studyFolder()], { cwd: scratchFolder(), env: { TMPDIR: temporary } });
  expect(readdirSync(temporary)).toEqual([running]);
});

test.each([
  [["--db", "absent.db"], "There is no database at absent.db"],
  [["--db", "notes.db", "--out", "kept.db"], "kept.db exists already"],
  [["--db", "notes.db", "--out", "copy.db"], "notes.db could not be backed up to copy.db: file is not a database"],
])("backup %j fails and leaves the files as they were", async (args, message) => {
  const cwd = scratchFolder({ "notes.db": "These are only notes. ".repeat(50), "kept.db": "precious" });
  const { code, stderr } = await twinpanel(["backup", ...args], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(readdirSync(cwd).sort()).toEqual(["kept.db", "notes.db"]);
  expect(readFileSync(join(cwd, "kept.db"), "utf8")).toBe("precious");
});
