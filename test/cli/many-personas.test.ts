import { expect, test } from "vitest";
import { runSummary } from "../../src/web/researcher/models/summaries.js";
import { startMock } from "../models/providers/mock-servers.js";
import { startLab } from "../models/running.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { studyFolder } from "../support/study.js";

const ids = Array.from({ length: 40 }, (_, index) => `p${index}`);
const personas = ids.map((id) => ({ id, system: `You are ${id}.`, columns: {} }));

test("run and status sum up personas in one row, and status --json lists each", async () => {
  const cwd = scratchFolder({ "people.csv": `id,age\n${ids.map((id, index) => `${id},${20 + index}`).join("\n")}\n` });
  const run = [
    "run",
    studyFolder(),
    "--model",
    "simulated:a",
    "--personas",
    "people.csv",
    "--assign",
    "--repeats",
    "1",
  ];

  for (const command of [run, ["status"]]) {
    const { stdout } = await twinpanel(command, { cwd });
    expect(stdout).toMatch(/simulated:a +40 personas +baseline +\S+ +120 /);
    expect(stdout.split("\n").length).toBeLessThan(12);
  }
  const { studies } = JSON.parse((await twinpanel(["status", "--json"], { cwd })).stdout);
  expect(studies[0].setups.map(({ role }) => role)).toEqual(ids);
});

test("the dashboard has one row for them, and one notice covers an edit to them all", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", "Rating: 4")];
  const some = personas.slice(0, 5);
  await lab.run(mock.spec(), { personas: some, assign: true, repeats: 1 });
  const { models } = await runSummary(lab.store, lab.study, {});
  expect(models[0].setups).toMatchObject([{ label: expect.stringMatching(/^5 personas/), calls: { rated: 15 } }]);

  const edited = some.map((one) => ({ ...one, system: `${one.system} Be brief.` }));
  const { notices } = await lab.run(mock.spec(), { personas: edited, assign: true, repeats: 1 });
  expect(notices.filter((notice) => notice.includes("kept apart"))).toEqual([expect.stringContaining("of personas,")]);
});

test("personas whose first replies are all unreadable are named three times, and then counted", async () => {
  const lab = await startLab();
  const mock = await startMock("openai", ({ system }) => (system?.includes("p0.") ? "Rating: 4" : "Hm."));

  const { stops } = await lab.run(mock.spec(), { personas: personas.slice(0, 6), repeats: 3, concurrency: 1 });

  expect(stops.map(({ message }) => message)).toEqual([
    ...["p1", "p2", "p3"].map((id) => expect.stringContaining(`role ${id},`)),
    "The first replies were all unreadable for 2 more setups or personas.",
  ]);
});

test("a dry run prints what the first twin is told, and --show-twins what all are", async () => {
  const cwd = scratchFolder({
    "people.csv": "condition,age,trust_1,trust_2,trust_3\na,31,1,1,1\nb,42,2,2,2\nc,53,3,3,3\n",
  });
  const disclosure = "A model is told your age.";
  const demographics = [{ id: "age", type: "number", text: "Age?" }];
  const study = studyFolder({ consent: disclosure, demographics, models: { twins: { disclosure } } });
  await twinpanel(["import", study, "people.csv"], { cwd });
  const told = async (...flags: string[]) => {
    const { stdout } = await twinpanel(["run", study, "--model", "simulated:a", "--confirm-consent", ...flags], {
      cwd,
    });
    return stdout.match(/What the model is told of person \d of 3/g)?.length;
  };

  expect([await told("--twins", "--dry-run"), await told("--show-twins")]).toEqual([1, 3]);
});
