import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startMock } from "../models/providers/mock-servers.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";

const STUDY = `id: tea
title: Tea
consent: You may stop.
debriefing: Thanks.
scales: { liking: { max: 3, labels: [No, "", Yes] } }
conditions: [{ id: green }]
sections: [{ id: taste, pages: [{ id: taste, groups: [{ items: [{ id: like, text: I like tea. }] }] }] }]
scores: [{ id: liking, items: [like] }]
coding: { codebooks: [reasons.yaml] }
`;
const CODEBOOK = `id: reasons
title: Reasons
instructions: Name the reasons.
codes: [{ id: Taste, label: Taste, definition: The tea tastes good. }]
`;

test("a rehearsal changes no finding or method, and --real-only gives the files of before it", async () => {
  const cwd = scratchFolder({ "study.yaml": STUDY, "reasons.yaml": CODEBOOK, "people.csv": "id,like\np1,1\np2,3\n" });
  const mock = await startMock("compatible", "Rating: 2\nExplanation: The tea tastes good.");
  async function type(command: string, rest: string) {
    const { code, stdout, stderr } = await twinpanel([command, ".", "--db", "tea.db", ...rest.split(" ")], { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  const files = (out: string) =>
    Object.fromEntries(readdirSync(join(cwd, out)).map((name) => [name, readFileSync(join(cwd, out, name), "utf8")]));
  await type("import", "people.csv");
  await type("run", `--model compatible:real --base-url ${mock.url}`);
  await type("export", "--format csv json --out before");

  await type("protocol", "--model simulated:a");
  await type("judge", "--model simulated:judge");
  expect(await type("export", "--format csv json --out mixed")).toContain("add --real-only");
  await type("export", "--format csv json --out after --real-only");

  expect(files("mixed")["codes.csv"]).toMatch(/compatible:real.*simulated:judge|simulated:judge.*compatible:real/);
  const [before, mixed] = ["before", "mixed"].map((out) => JSON.parse(files(out)["results.json"]!));
  expect(mixed.notice).toMatch(/^Simulated data/);
  expect(mixed.methods.join(" ")).toContain("given to 1 large language model,");
  expect([mixed.findings, mixed.methods]).toEqual([before.findings, before.methods]);
  expect(files("after")).toEqual(files("before"));
}, 120_000);
