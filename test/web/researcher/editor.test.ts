import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { withPublished } from "../../../src/editor/published.js";
import { bundledStudies, fileOf, findStudyFile, loadStudy } from "../../../src/study/load.js";
import { block, qsf, single } from "../../qualtrics/surveys.js";
import { Visitor } from "../../support/visitor.js";
import { startEditor } from "./editing.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const FIRST = "sections.0.pages.0";
const ITEMS = `${FIRST}.groups.0.items`;

test("twenty pasted statements become twenty items, and undo takes them back", async () => {
  const { edit, draft } = await startEditor();
  const texts = Array.from({ length: 20 }, (_, index) => `Statement: no. #${index}`);
  const items = async () => (await draft()).sections[0].pages[0].groups[0].items;

  const page = await edit(FIRST, {
    [`${ITEMS}|paste`]: texts.map((text, index) => `${index + 1}. ${text}`).join("\r\n\r\n"),
    [`${ITEMS}|type`]: "likert:agreement",
  });

  expect(page.text("#status")).not.toContain("error");
  expect((await items()).slice(2).map(({ text }) => text)).toEqual(texts);
  await edit(FIRST, { do: "undo" });
  expect(await items()).toHaveLength(2);
});

test("a duplicated page has ids of its own, and its rules follow its own items", async () => {
  const { edit, draft, researcher } = await startEditor();
  const rule = `${ITEMS}.1.showIf|0`;
  await edit(`${ITEMS}.1`, {
    [`${rule}|subject`]: "item:trust_1",
    [`${rule}|test`]: "is at least",
    [`${rule}|value`]: "4",
  });
  await edit("sections.0", { do: `duplicate ${FIRST}` });
  await edit("sections.0", { do: "down sections.0.pages.1" });

  expect(researcher.text("#status")).not.toContain("error");
  const { pages } = (await draft()).sections[0];
  expect(pages.map(({ id }) => id)).toEqual(["first", "second", "first_copy"]);
  expect(pages[2].groups[0].items).toMatchObject([
    { id: "trust_4" },
    { id: "trust_5", showIf: { item: "trust_4", min: 4 } },
  ]);
});

test("an error stands at its field, is kept as typed, and holds back publishing", async () => {
  const { edit, publish, researcher, live, study } = await startEditor();
  await edit(FIRST, { [`${FIRST}.minSeconds`]: "a few" });
  const field = researcher.document.getElementById(`field-${FIRST}.minSeconds`);
  expect([field.getAttribute("value"), field.getAttribute("aria-invalid")]).toEqual(["a few", "true"]);
  expect(researcher.document.getElementById(field.getAttribute("aria-describedby")).textContent).toContain(
    "must be a number",
  );

  expect((await publish()).text(".notice")).toContain("Page first. Least reading time, in seconds: must be a number");
  expect(live()).toBe(study);
});

test("another item type brings its own fields, and drops those that it lacks", async () => {
  const { edit, draft, researcher } = await startEditor();
  await edit("demographics.1", { "demographics.1.type": "ranking" });
  expect(researcher.texts("legend")).toContain("Options");
  expect((await draft()).demographics[1].options).toHaveLength(2);
  await edit("demographics.1", { "demographics.1.options|paste": "Green tea\nMilk" });
  expect((await draft()).demographics[1]).toEqual({
    ...{ id: "age", type: "ranking", text: "Your age?" },
    options: [
      { id: "green_tea", label: "Green tea" },
      { id: "milk", label: "Milk" },
    ],
  });
});

test("a draft outlasts a restart without going live, and publishing says what it means and needs none", async () => {
  const first = await startEditor();
  await (await first.join()).finish();
  const underWay = await first.join();
  const file = fileOf(first.study);
  const before = readFileSync(file, "utf8");
  await first.edit(`${ITEMS}.0`, { [`${ITEMS}.0.text`]: "{name} is kind." });
  expect([readFileSync(file, "utf8"), first.live()]).toEqual([before, first.study]);

  const [restarted] = await withPublished(first.store.reader, [await loadStudy(file)], console.error);
  const { researcher, home, publish, live, server } = await startEditor({ store: first.store, study: restarted });
  expect(live().version).toBe(first.study.version);
  expect((await researcher.open(`${home}/publish`)).text("#consequences")).toMatch(
    /1 finished participant are kept under the old version.*Unfinished: 1 participant/,
  );
  await publish();

  expect(readFileSync(file, "utf8")).toBe(before.replace("is right.", "is kind."));
  expect(live().items[0].text).toBe("Guide A is kind.");
  const returning = await new Visitor().open(server.url + new URL(underWay.url).pathname);
  expect(returning.text).not.toContain("is kind");
  expect((await researcher.open(home)).text("#status")).toBe("No changes yet.");
});

test("a file that was changed elsewhere is not overwritten, nor a draft that another tab changed", async () => {
  const { edit, publish, researcher, home, study, draft } = await startEditor();
  const stale = (await researcher.open(home)).valueOf("shown");
  await edit("basics", { title: "Mine" });
  expect((await researcher.post(home, { shown: stale, title: "From an old tab" })).status).toBe(409);

  const theirs = `# A colleague's note\n${readFileSync(fileOf(study), "utf8")}`;
  writeFileSync(fileOf(study), theirs);
  expect((await publish()).text()).toContain("changed elsewhere");
  expect([readFileSync(fileOf(study), "utf8"), (await draft()).title]).toEqual([theirs, "Mine"]);
});

test.each(bundledStudies())("%s, opened and published unchanged, keeps its file and its version", async (name) => {
  const before = readFileSync(findStudyFile(name));
  const { edit, publish, live, study, workspace } = await startEditor({ study: await loadStudy(name) });
  await edit("basics", { title: study.definition.title, consent: study.definition.consent.replaceAll("\n", "\r\n") });

  expect((await publish()).text(".notice")).toContain("Published");
  expect([readFileSync(findStudyFile(name)).equals(before), live().version, readdirSync(workspace)]).toEqual([
    true,
    study.version,
    [],
  ]);
});

test("an edited bundled study becomes a copy, which is served in its place after a restart", async () => {
  const before = readFileSync(findStudyFile("precios"), "utf8");
  const { edit, publish, store, study, workspace } = await startEditor({ study: await loadStudy("precios") });
  await edit("basics", { debriefing: "Escribe a lab@example.org." });
  expect(await withPublished(store.reader, [study], console.error)).toEqual([study]);
  await publish();

  const [served, ...others] = await withPublished(store.reader, [study], console.error);
  expect([served.definition.debriefing, served.version, fileOf(served), others]).toEqual([
    "Escribe a lab@example.org.",
    study.version,
    join(workspace, "precios/study.yaml"),
    [],
  ]);
  expect(readFileSync(findStudyFile("precios"), "utf8")).toBe(before);
});

test("an uploaded picture is checked, limited in size, and written only inside the study's folder", async () => {
  const { edit, study, draft } = await startEditor();
  const upload = (bytes, name) =>
    edit(FIRST, { [`${FIRST}.image|upload`]: new File([bytes], name), [`${FIRST}.image.alt`]: "A dot" });
  const files = () => readdirSync(dirname(fileOf(study))).sort();

  expect((await upload("<svg onload=alert(1)>", "a.png")).text()).toContain("neither a PNG nor a JPEG");
  expect((await upload(Buffer.concat([PNG, Buffer.alloc(5e6)]), "a.png")).text()).toContain("over 5 MB");
  expect(files()).toEqual(["study.yaml"]);
  await upload(PNG, "..\\..\\study.yaml");

  const { file } = (await draft()).sections[0].pages[0].image;
  expect(file).toMatch(/^\w+-\w{12}\.png$/);
  expect(files()).toEqual([file, "study.yaml"]);
});

test("a Qualtrics survey is converted into a new folder of the workspace, whatever its title, and is not live yet", async () => {
  const { researcher, workspace, server, publish } = await startEditor();
  const create = async (content) => {
    await researcher.open("/edit/new");
    return researcher.post("/edit/new", {
      title: "../../Pets",
      from: "qualtrics",
      survey: new File([content], "../a.qsf"),
    });
  };
  expect([(await create("{")).status, readdirSync(workspace)]).toEqual([422, []]);

  expect((await create(qsf([block("Main", [single("owns", ["Yes", "No"])])]))).text("#summary")).toContain(
    "1 of 1 carried over",
  );
  expect(readdirSync(workspace, { recursive: true }).sort()).toEqual([
    "pets",
    "pets/map.yaml",
    "pets/study.schema.json",
    "pets/study.yaml",
  ]);
  const status = async () => (await new Visitor().open(`${server.url}/s/pets`)).status;
  expect(await status()).toBe(404);
  await publish("/edit/pets");
  expect(await status()).toBe(200);
  expect((await researcher.open("/studies/pets/import")).textArea()).toContain("QIDowns");
});
