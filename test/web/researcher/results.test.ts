import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { planSetups } from "../../../src/models/plan.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { runStudy } from "../../../src/models/run-study.js";
import { exportStudy } from "../../../src/report/export-study.js";
import { FORMATS } from "../../../src/report/format.js";
import { scratchFolder } from "../../support/scratch.js";
import { scratchStore } from "../../support/store.js";
import { PROLIFIC } from "../../support/survey.js";
import { HOME, startDashboard } from "./dashboard.js";

test("the downloads are the files of an export, in every format, and hold no panel ID", async () => {
  const { researcher, store, study, join: arrive } = await startDashboard({ fielding: { panels: [PROLIFIC] } });
  for (let n = 0; n < 8; n++) await (await arrive(`?PROLIFIC_PID=panel-id-${n}`)).finish({ trust_1: 1 + (n % 5) });
  const out = scratchFolder();
  await exportStudy(store, study, { out });

  const everything = unzipSync((await researcher.download(`${HOME}/downloads/all`)).body);
  expect(Object.keys(everything).sort()).toEqual(readdirSync(out).sort());
  expect(strFromU8(everything["answers.csv"]!)).toBe(readFileSync(join(out, "answers.csv"), "utf8"));
  expect(Object.values(everything).filter((file) => Buffer.from(file).includes("panel-id-"))).toEqual([]);

  for (const format of FORMATS) {
    const response = await researcher.download(`${HOME}/downloads/${format}`);
    const name = /filename="?small-([^"]+)/.exec(response.headers["content-disposition"]!)![1]!;
    const bytes = response.body;
    const files = name.endsWith(".zip") ? Object.entries(unzipSync(bytes)) : [[name, bytes] as const];
    const [file, content] = files.find(([file]) => file.endsWith(`.${format}`) && file !== "manifest.json")!;
    expect(Buffer.from(content).equals(readFileSync(join(out, file))), file).toBe(true);
  }
  expect((await researcher.download(`${HOME}/downloads/..%2F..%2Fetc`)).status).toBe(404);
});

test("the report and its files say when they are simulated, and the report may run no script", async () => {
  const { researcher, store, study } = await startDashboard();
  await simulateParticipants(store, study, { finishers: 12 });

  const report = await researcher.download(`${HOME}/report/page`);
  expect(report.headers["content-security-policy"]).toMatch(/^default-src 'none'; style-src/);
  expect(String(report.body)).toMatch(/Simulated data.*In short/s);
  const { headers } = await researcher.download(`${HOME}/downloads/csv`);
  expect(headers["content-disposition"]).toContain("small-simulated-csv.zip");
});

test("after a rehearsal, the downloads page offers the files without the simulated model", async () => {
  const { researcher, store, study, join: arrive } = await startDashboard();
  await (await arrive()).finish();
  await researcher.open(`${HOME}/downloads`);
  expect(researcher.document.querySelector("#real-only")).toBeNull();
  await runStudy(store, study, planSetups(study, { models: [modelSpec("simulated:a")] }));

  await researcher.open(`${HOME}/downloads`);
  const link = researcher.document.querySelector("#real-only").getAttribute("href");
  const response = await researcher.download(new URL(link, researcher.url).href);

  expect(response.headers["content-disposition"]).toContain("small-all.zip");
  expect(strFromU8(unzipSync(response.body)["answers.csv"]!)).not.toContain("simulated");
});

test("a downloaded backup opens as a database with everyone in it", async () => {
  const { researcher, join: arrive } = await startDashboard();
  const person = await (await arrive()).finish();
  const folder = scratchFolder({ "backup.db": (await researcher.download(`${HOME}/downloads/backup`)).body });

  const { reader } = await scratchStore(join(folder, "backup.db"));
  expect(await reader.selectFrom("participants").select(["id", "status"]).execute()).toEqual([
    { id: person.id, status: "complete" },
  ]);
});

test("paging through the explanations shows each reply once, and the filters narrow them", async () => {
  const { researcher, store, study } = await startDashboard();
  const models = ["simulated:a", "simulated:b"].map((id) => modelSpec(id));
  await runStudy(store, study, planSetups(study, { models, repeats: 3, temperatures: [0.5] }));
  const seen = async (query: string) => {
    const entries = (await researcher.open(`${HOME}/explanations${query}`)).texts(".explanations > li > .small");
    while (researcher.document.querySelector("[rel=next]"))
      entries.push(...(await researcher.follow("[rel=next]")).texts(".explanations > li > .small"));
    return entries;
  };

  // 2 models, 3 repeats, 4 conditions and 3 items.
  const all = await seen("");
  expect([all.length, new Set(all).size]).toEqual([72, 72]);
  expect(researcher.text("#banner")).toMatch(/^Simulated data/);
  expect(await seen("?writer=model:simulated:b")).toEqual(all.slice(36));
  const narrow = await seen("?writer=model:simulated:a&condition=c&item=trust_2");
  expect(narrow).toEqual(Array(3).fill(expect.stringMatching(/^simulated:a.* c · trust_2$/)));
  expect(researcher.text(".explanations")).toContain("Guide C is wrong.");
  expect((await researcher.open(`${HOME}/explanations?item=none&after=1e99`)).text("h2")).toBe("Nothing matches");
});
