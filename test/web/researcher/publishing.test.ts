import { randomUUID } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { withPublished } from "../../../src/editor/published.js";
import { fileOf, loadStudy } from "../../../src/study/load.js";
import { scratchFolder } from "../../support/scratch.js";
import { scratchStore } from "../../support/store.js";
import { smallStudy, studyFolder } from "../../support/study.js";
import { fieldedStudy, startSurvey } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";
import { HOME } from "./dashboard.js";
import { startEditor } from "./editing.js";

const NEW_CONSENT = "You may leave whenever you like.";
const targetIn = (file: string) => parse(readFileSync(file, "utf8")).fielding?.target;

/** Two servers on one database, each with a copy of the study's folder and a workspace of its own. */
async function twoServers() {
  const first = await startEditor({ study: await smallStudy() });
  const folder = studyFolder();
  const second = await startEditor({ store: first.store, study: await loadStudy(folder) });
  return { first, second, folder };
}

test("another server gives the published study unasked, and one who began there keeps their words", async () => {
  const { first, second } = await twoServers();
  const underWay = await second.join();
  await first.edit("basics", { consent: NEW_CONSENT });
  await first.edit("introduction", { "introduction.text": "{name} leads a tour." });
  await first.publish();

  await expect.poll(async () => (await second.arrive()).text, { timeout: 10_000 }).toContain(NEW_CONSENT);
  expect(second.live().version).not.toBe(second.study.version);
  expect((await underWay.open(underWay.url)).text).toContain("shows visitors around");
});

test("a study made on one server is served and edited on another, which has no folder for it", async () => {
  const { first, second } = await twoServers();
  await first.researcher.open("/edit/new");
  await first.researcher.post("/edit/new", { title: "Pets", from: "blank" });
  const page = "sections.0.pages.0";
  await first.edit(page, { do: "add-questions", "add-questions|lines": "Do you like cats?" }, "/edit/pets");
  await first.publish("/edit/pets");
  rmSync(join(first.workspace, "pets"), { recursive: true });

  expect((await second.researcher.open("/studies/pets")).status).toBe(200);
  expect((await new Visitor().open(`${second.server.url}/s/pets`)).status).toBe(200);
  expect((await withPublished(second.store.reader, [], () => {})).map(({ id }) => id)).toEqual(["pets"]);
  await second.edit("basics", { consent: NEW_CONSENT }, "/edit/pets");
  await second.publish("/edit/pets");
  expect((await loadStudy(join(second.workspace, "pets"))).definition).toMatchObject({
    title: "Pets",
    consent: NEW_CONSENT,
  });
});

test("an older file undoes no Publish, at a restart or in the editor, and a newly edited one says that it does", async () => {
  const { first, folder } = await twoServers();
  await first.edit("basics", { consent: NEW_CONSENT });
  await first.publish();

  const restarted = await startEditor({ store: first.store, study: await loadStudy(folder) });
  expect((await restarted.arrive()).text).toContain(NEW_CONSENT);
  expect(restarted.logged.join()).toContain("is older than what was published");
  await restarted.edit("basics", { title: "Guides" });
  await restarted.publish();
  expect((await loadStudy(folder)).definition).toMatchObject({ title: "Guides", consent: NEW_CONSENT });

  const byHand = await startEditor({ store: first.store, study: await smallStudy({ consent: "By hand." }) });
  expect((await byHand.arrive()).text).toContain("By hand.");
  expect(byHand.logged.join()).toContain("takes its place on every server");
});

test("a server that cannot start publishes nothing", async () => {
  const { store, server, rows } = await startSurvey();
  const study = await smallStudy({ consent: NEW_CONSENT });
  await expect(startSurvey({}, { store, study, port: Number(new URL(server.url).port) })).rejects.toThrow("in use");
  expect(await rows("publications")).toHaveLength(1);
});

test("where the dashboard published nothing, going back to an earlier file serves that file", async () => {
  const store = await scratchStore();
  for (const consent of ["One.", "Two.", "One."]) {
    const { arrive, logged } = await startSurvey({}, { store, study: await smallStudy({ consent }) });
    expect([(await arrive()).text.includes(consent), logged]).toEqual([true, []]);
  }
});

test.each(["typing on", "undoing"])("a Publish that was killed after writing the file allows %s", async (next) => {
  const first = await startEditor({ study: await smallStudy() });
  const file = fileOf(first.study);
  await first.edit("basics", { debriefing: "Goodbye." });
  await first.edit("basics", { title: "Guides" });
  writeFileSync(file, (await first.researcher.open(`${first.home}/study.yaml`)).html);
  // No process has an id above 2 ** 22.
  const left = [`study.yaml.${randomUUID()}.partial`, `dot-0a1b.png.${2 ** 22 + 1}.${randomUUID()}.partial`];
  for (const name of [...left, "notes.partial"]) writeFileSync(join(dirname(file), name), "half");

  const { edit, publish, live } = await startEditor({ store: first.store, study: await loadStudy(file) });
  expect(readdirSync(dirname(file)).sort()).toEqual(["notes.partial", "study.yaml"]);
  if (next === "undoing") await edit("basics", { do: "undo" });
  await edit("basics", { title: "Guides abroad" });

  expect((await publish()).text(".notice")).toContain("Published");
  for (const { definition } of [live(), await loadStudy(file)])
    expect(definition).toMatchObject({ title: "Guides abroad", debriefing: "Goodbye." });
});

test("the target is the last one set, on Recruiting or in the editor, and setting it publishes no draft", async () => {
  const { researcher, edit, publish, draft, live, study } = await startEditor({ study: await smallStudy() });
  const shown = async () => (await researcher.open(`${HOME}/recruiting`)).valueOf("target");
  await edit("basics", { title: "Not yet" });
  await researcher.post(`${HOME}/recruiting/target`, { target: 50 });

  expect([await shown(), targetIn(fileOf(study)), (await draft()).fielding.target]).toEqual(["50", 50, 50]);
  expect(live().definition.title).toBe(study.definition.title);
  expect(live().revision).toBe((await loadStudy(fileOf(study))).revision);

  await edit("recruiting", { "fielding.target": 80 });
  expect((await researcher.open("/edit/small/publish")).text("#consequences")).toContain("from 50 to 80");
  await publish();
  expect([await shown(), targetIn(fileOf(study)), live().definition.title]).toEqual(["80", 80, "Not yet"]);
  await researcher.post(`${HOME}/recruiting/target`, { target: "" });
  expect([await shown(), targetIn(fileOf(study))]).toEqual(["", undefined]);
});

test("setting the target neither publishes nor loses an edit made by hand", async () => {
  const { researcher, live, study } = await startEditor({ study: await smallStudy() });
  const file = fileOf(study);
  writeFileSync(file, readFileSync(file, "utf8").replace("is right", "is kind"));
  await researcher.post(`${HOME}/recruiting/target`, { target: 5 });

  expect([live().version, live().definition.fielding.target]).toEqual([study.version, 5]);
  expect([targetIn(file), readFileSync(file, "utf8").includes("is kind")]).toEqual([5, true]);
});

test("a target that an earlier release stored holds, and moves into the file", async () => {
  const [store, study] = [await scratchStore(), await smallStudy({ fielding: { target: 100 } })];
  const untouched = scratchFolder();
  cpSync(dirname(fileOf(study)), untouched, { recursive: true });
  await store.write((db) =>
    db.insertInto("recruitment").values({ study: "small", state: "open", target: 1 }).execute(),
  );

  const { join: enrol, arrive, rows } = await startSurvey({}, { store, study });
  await enrol();
  await (await arrive()).post();
  expect([(await rows("participants")).length, targetIn(fileOf(study))]).toEqual([1, 1]);
  const other = await startEditor({ store, study: await loadStudy(untouched) });
  expect(other.live().definition.fielding.target).toBe(1);
});

test("someone whose place has lapsed meets the present target, not the one under which they began", async () => {
  const { researcher, arrive, join: enrol, clock, rowOf } = await startEditor({ study: await fieldedStudy() });
  const late = await (await arrive()).post();
  await (await enrol()).finish();
  await researcher.post(`${HOME}/recruiting/target`, { target: 1 });
  clock.advance({ minutes: 31 });
  await late.answer({ age: 30 });
  expect((await rowOf(late)).status).toBe("full");
});

const asking = (item: object, page: object = {}) => ({
  sections: [{ id: "s", pages: [{ id: "p", ...page, groups: [{ items: [{ id: "q", text: "Well?", ...item }] }] }] }],
  scores: [],
});

test.each([
  ["an unsettled item's gap", false, asking({ text: "You chose […].", unsettled: "Its piped text is lost." })],
  ["a gap in the text above it", false, asking({ unsettled: "See above." }, { text: "Dear […]," })],
  ["a gap with no unsettled item beside it", false, asking({}, { text: "Thanks, [… to fill in]." })],
  ["a placeholder in the debriefing", false, { debriefing: "Find help at [a local service]." }],
  ["Qualtrics's piped text", false, { consent: "Welcome, \u0024{e://Field/name}." }],
  ["an item as the editor made it", false, asking({ text: "New question" })],
  ["a shortened quotation", true, asking({ text: "“All men […] are equal.”" })],
  ["an unsettled item that reads well", true, asking({ unsettled: "Its script is not carried over." })],
])("with %s, a public server is open: %s", async (_, isOpen, changes) => {
  const study = await smallStudy(changes);
  for (const [proxies, expected] of [
    [1, isOpen],
    [0, true],
  ] as const) {
    const { arrive } = await startSurvey({}, { study, proxies });
    expect((await arrive()).heading === "Before you begin").toBe(expected);
  }
});
