import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { enrol } from "../../../src/humans/enrolment.js";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { newToken } from "../../../src/humans/tokens.js";
import { STUDY_TABLES } from "../../../src/store/dashboard/deletion.js";
import { saveStudyFile } from "../../../src/store/dashboard/drafts.js";
import { loadStudy } from "../../../src/study/load.js";
import { COLOURS } from "../../support/pictured-study.js";
import { smallStudy, studyFolder } from "../../support/study.js";
import { startSurvey } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";
import { startEditor } from "./editing.js";

const pictured = (file: string) => ({ introduction: { text: "{name} leads.", image: { file, alt: "A guide" } } });

async function start() {
  const editor = await startEditor();
  const { drafts, researcher, publish, server } = editor;
  const pets = await editor.create("pets");
  return {
    ...editor,
    pets,
    upload: async (name: string, id = "pets") => drafts.addPicture((await drafts.open(id))!, name, COLOURS[name]),
    async open() {
      await publish(pets);
      await researcher.post("/studies/pets/recruiting/state", { state: "open" });
      return server.context.studies.get("pets")!;
    },
  };
}

test("a study with only previews and simulated people is deleted whole, on every server", async () => {
  const { researcher, pets, open, upload, rewrite, create, publish, store, rows, workspace } = await start();
  const second = await startEditor({ store });
  await create("dogs");
  await rewrite("dogs", pictured(await upload("red.png", "dogs")));
  await publish("/edit/dogs");
  for (const name of ["red.png", "blue.png"]) {
    await rewrite("pets", pictured(await upload(name)));
    await open();
  }
  await simulateParticipants(store, await open(), { finishers: 2 });
  await second.researcher.open(pets);
  // A server on another machine has a folder of its own.
  cpSync(join(workspace, "pets"), join(second.workspace, "pets"), { recursive: true });
  await second.researcher.post("/studies/pets/preview", { condition: "a" });
  await rewrite("pets");

  expect((await researcher.open(`${pets}/delete`)).text()).toContain("cannot be undone");
  for (const _click of [1, 2])
    expect((await researcher.post(`${pets}/delete`)).text("[role=status].success")).toBe("The study is deleted.");

  expect((await second.researcher.open(pets)).status).toBe(404);
  expect((await new Visitor().open(`${second.server.url}/s/pets`)).status).toBe(404);
  expect([readdirSync(workspace), readdirSync(second.workspace)]).toEqual([["dogs"], []]);
  const left = (await Promise.all(STUDY_TABLES.map(rows))).flat().filter(({ study }) => study === "pets");
  expect(left).toEqual([{ study: "pets", state: "deleted", target: null }]);
  expect([await rows("answers"), await rows("tokens")]).toEqual([[], []]);
  expect((await rows("contents")).map(({ bytes }) => Buffer.from(bytes))).toEqual([COLOURS["red.png"]]);
});

test("deleting reaches every table that names a study", async () => {
  const { store } = await startSurvey();
  const tables = await store.reader.introspection.getTables();
  const naming = tables.filter(({ columns }) => columns.some(({ name }) => name === "study")).map(({ name }) => name);
  expect(naming.sort()).toEqual([...STUDY_TABLES].sort());
});

test("someone who consents just before keeps the study from being deleted", async () => {
  const { researcher, pets, open, server, workspace } = await start();
  await open();
  const person = await new Visitor().open(`${server.url}/s/pets`);
  await researcher.open(`${pets}/delete`);
  await person.post();
  expect((await researcher.post(`${pets}/delete`)).text()).toContain("not deleted, since it has data: 1 participant");
  expect((await person.finish()).text).toContain("Thank you.");
  expect((await researcher.open(`${pets}/delete`)).texts("main button")).toEqual([]);
  expect(readdirSync(workspace)).toEqual(["pets"]);
});

test("a server that has not yet heard of a deletion enrols nobody, and the id is free only for a study file", async () => {
  const { researcher, pets, open, store, rows, workspace } = await start();
  const study = await open();
  await researcher.post(`${pets}/delete`);
  expect(await enrol({ store, study, now: () => new Date(), random: Math.random }, { token: newToken() })).toBe(false);
  expect(await rows("participants")).toEqual([]);

  await researcher.post("/edit/new", { title: "pets", from: "blank" });
  expect(readdirSync(workspace)).toEqual(["pets_2"]);
  await (await startSurvey({}, { store, study: await smallStudy({ id: "pets" }) })).join();
  expect(await rows("participants")).toHaveLength(1);
});

test("an unpublished study can be deleted, but no folder outside the workspace and no study from a file", async () => {
  const { researcher, pets, store, workspace, study } = await start();
  const outside = studyFolder({ id: "moved" });
  await store.write((db) => saveStudyFile(db, { study: "moved", file: join(outside, "study.yaml"), published: 0 }));
  expect((await researcher.post("/edit/moved/delete")).text()).toContain(`${outside} is still there`);
  expect((await loadStudy(outside)).id).toBe("moved");

  expect((await researcher.post(`/edit/${study.id}/delete`)).text()).toContain("was not made in the dashboard");
  expect((await researcher.post("/edit/..%2F/delete")).status).toBe(422);
  expect((await researcher.post(`${pets}/delete`)).texts(".study h2")).toEqual(["A small study"]);
  expect(readdirSync(workspace)).toEqual([]);
});

test("Publish and Discard remove the uploaded pictures that nothing names, and no other file", async () => {
  const { researcher, pets, upload, rewrite, publish, workspace } = await start();
  const folder = join(workspace, "pets");
  const own = ["mine.png", "mine-0123456789ab.png"];
  for (const name of own) writeFileSync(join(folder, name), COLOURS["gold.png"]);
  const [red, blue, gray] = [await upload("red.png"), await upload("blue.png"), await upload("gray.png")];
  writeFileSync(join(folder, "pilot.yaml"), `file: ${gray}`);
  const pictures = () => new Set(readdirSync(folder).filter((name) => name.endsWith(".png")));
  for (const file of [red, blue]) await rewrite("pets", pictured(file));
  await publish(pets);
  expect(pictures()).toEqual(new Set([...own, blue, gray]));

  const green = await upload("green.png");
  await rewrite("pets", pictured(green));
  await researcher.open(`${pets}/publish`);
  expect(existsSync(join(folder, green))).toBe(true);
  await researcher.post(`${pets}/discard`, { shown: researcher.valueOf("shown")! });
  expect(pictures()).toEqual(new Set([...own, blue, gray]));
});
