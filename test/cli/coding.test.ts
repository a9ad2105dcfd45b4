import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { loadStudy } from "../../src/study/load.js";
import { codedStudyFolder } from "../coding/codebooks.js";
import { startCoding, textIn, verdictOn } from "../coding/explained.js";
import { startMock } from "../models/providers/mock-servers.js";
import { twinpanel } from "../support/command.js";
import { scratchSqlite } from "../support/store.js";
import { Visitor } from "../support/visitor.js";

async function withTexts() {
  const folder = codedStudyFolder();
  const coding = await startCoding(await loadStudy(folder));
  await coding.write(["Knows every street.", "Was right last time.", "Means well."]);
  const run = (command: string, ...args: string[]) =>
    twinpanel([...command.split(" "), folder, ...args], { env: { TWINPANEL_DB: coding.store.location } });
  return { ...coding, run };
}

test("judge estimates without writing, needs a price for a budget, and resumes after a limit", async () => {
  const { run, rows } = await withTexts();
  const mock = await startMock("compatible", (request) =>
    textIn(request) === "Means well." ? "Warmth, I think." : verdictOn(request, "Skill"),
  );
  const judge = (...args: string[]) => run("judge", "--model", "compatible:m", "--base-url", mock.url, ...args);

  expect((await judge("--dry-run")).stdout).toMatch(/Sample prompt.*Knows every street.*3 calls would be sent/s);
  expect([mock.requests, await rows("coders"), await rows("calls")]).toEqual([[], [], []]);
  expect(await judge("--budget", "1")).toMatchObject({ code: 1, stderr: expect.stringMatching(/price .* is unknown/) });
  expect((await judge("--limit", "1")).stdout).toContain("1 coded, 0 uncoded, 2 not yet judged");

  const { code, stdout } = await judge();
  expect(code).toBe(0);
  expect(stdout).toContain("reasons, compatible:m (model-labelled): 2 coded, 1 uncoded (unreadable 1)");
}, 120_000);

test("coders draws, makes a link that works, reports progress and revokes", async () => {
  const { run, server } = await withTexts();
  expect(await run("coders add", "Ann")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Draw the subsample/),
  });
  expect((await run("coders draw")).stdout).toContain("The subsample has 3 explanations");

  const link = (await run("coders add", "Ann", "--public-url", `${server.url}/`)).stdout.trim();
  const coder = await new Visitor().open(link);
  await coder.post({ code: "Skill" }, coder.attribute("a.button", "href"));
  await run("coders revoke", "Ann");

  expect((await run("coders progress")).stdout).toContain("Ann: 1 of 3 coded, no open link");
  expect((await coder.open(link)).status).toBe(404);
}, 120_000);

test("judge makes no database where there is none", async () => {
  const db = scratchSqlite();
  const { code, stderr } = await twinpanel(["judge", codedStudyFolder(), "--model", "simulated:j", "--db", db]);
  expect([code, existsSync(db)]).toEqual([1, false]);
  expect(stderr).toContain("There is no database");
});
