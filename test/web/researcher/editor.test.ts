import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { withPublished } from "../../../src/editor/published.js";
import { bundledStudies, fileOf, findStudyFile, loadStudy } from "../../../src/study/load.js";
import { block, qsf, single } from "../../qualtrics/surveys.js";
import { SMALL_STUDY } from "../../support/study.js";
import { Visitor } from "../../support/visitor.js";
import { startEditor } from "./editing.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const FIRST = "sections.0.pages.0";
const ITEMS = `${FIRST}.groups.0.items`;

test("twenty pasted statements become twenty questions, and undo takes them back", async () => {
  const { edit, draft } = await startEditor();
  const texts = Array.from({ length: 20 }, (_, index) => `Statement: no. #${index}`);
  const items = async () => (await draft()).sections[0].pages[0].groups[0].items;
  const add = (lines) => edit(FIRST, { do: "add-questions", "add-questions|lines": lines });

  const page = await add(texts.map((text, index) => `${index + 1}. ${text}`).join("\r\n\r\n"));

  expect(page.texts("#to-mend")).toEqual([]);
  expect((await items()).slice(2).map(({ text }) => text)).toEqual(texts);
  expect((await edit(FIRST, { do: "undo" })).text("#remarks")).toBe("Undone: Add questions.");
  expect(await items()).toHaveLength(2);
  await edit("basics", { do: "redo" });
  expect(await items()).toHaveLength(22);
  expect((await edit("basics", { do: "undo" })).text("#screen h2")).toBe("Page 1");
  // The ids that were given out are in the database, and stay spent.
  await add("Another");
  expect((await items())[2].id).toBe("q21");
});

test("an error stands at its field, is kept as typed, and holds back publishing", async () => {
  const { edit, publish, researcher, live, study } = await startEditor();
  await edit(FIRST, { [`${FIRST}.minSeconds`]: "a few" });
  const field = researcher.document.querySelector(`details[open] [name="${FIRST}.minSeconds"]`);
  expect([field.getAttribute("value"), field.getAttribute("aria-invalid")]).toEqual(["a few", "true"]);
  expect(researcher.document.getElementById(field.getAttribute("aria-describedby")).textContent).toContain(
    "must be a number",
  );

  expect((await publish()).text(".notice")).toContain("(Seconds before they can go on). This must be a number");
  expect(live()).toBe(study);
});

test("a change that would lose something is saved only once it is confirmed, and one that is refused never", async () => {
  const { edit, draft } = await startEditor();
  const remove = { do: `${ITEMS}.0|delete` };
  expect((await edit(FIRST, remove)).texts("#losses li")).toEqual(["Score “trust” loses “trust_1”."]);
  const refused = await edit(`${ITEMS}.0`, { [`${ITEMS}.0.id`]: "trust_2" });
  expect([refused.status, refused.text("#refusal")]).toEqual([422, "The name “trust_2” is taken."]);
  expect((await edit(FIRST, { "no.such.field": "words" })).status).toBe(422);
  expect((await draft()).scores[0].items).toEqual(["trust_1", "trust_2", "trust_3"]);
  await edit(FIRST, { ...remove, confirmed: "yes" });
  expect((await draft()).scores[0].items).toEqual(["trust_2", "trust_3"]);
});

test("a blank study opens without an error, and its first page can be added to at once", async () => {
  const { researcher, edit } = await startEditor();
  await researcher.open("/edit/new");
  await researcher.post("/edit/new", { title: "Fresh", from: "blank" });
  expect(researcher.texts("#to-mend, .error, .notice.danger:not([hidden], noscript *)")).toEqual([]);
  expect(researcher.text(".outline")).not.toMatch(/section|group|item|block/i);
  expect((await edit("basics", { do: "add-page" }, "/edit/fresh")).text("#screen h2")).toBe("Page 2");
});

test("the live view shows what is edited, in a condition that gets it, while something else has an error", async () => {
  const { researcher, home, rewrite } = await startEditor();
  const [first, second] = SMALL_STUDY.sections[0].pages;
  const pages = [
    { ...first, minSeconds: "soon" },
    { ...second, showIf: { factor: "condition", oneOf: ["b"] } },
  ];
  await rewrite("small", { introduction: { text: "Meet {name}." }, sections: [{ id: "main", pages }] });
  const viewAt = async (query) => {
    await researcher.open(`${home}?${query}`);
    expect(researcher.text("#to-mend")).toBe("1 to mend");
    const { src } = researcher.document.querySelector("iframe");
    return (await researcher.open(new URL(src, researcher.url).href)).text("body");
  };
  expect(await viewAt("at=sections.0.pages.1")).toContain("Guide B");
  expect(await viewAt("at=introduction")).toContain("Meet Guide A.");
  expect(await viewAt("at=introduction&slot=b")).toContain("Meet Guide B.");
  expect(await viewAt(`at=${FIRST}`)).toContain("Guide A is right.");
  await researcher.open(`${home}?at=sections.0.pages.1&slot=a`);
  expect([researcher.texts("iframe"), researcher.text("#view .muted")]).toEqual([
    [],
    expect.stringContaining("Nobody in this condition"),
  ]);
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
  expect((await researcher.open(home)).text("#status")).toBe("No changes yet");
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
  const upload = (bytes, name) => edit(FIRST, { [`${FIRST}.image.file`]: new File([bytes], name) });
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

test("a conversion's list leads to its questions, and a renamed question is still imported", async () => {
  const { researcher, edit, publish, workspace, rows } = await startEditor();
  const survey = qsf([block("Main", [single("owns", ["Yes", "No"], { QuestionJS: "alert(1)" })])]);
  await researcher.open("/edit/new");
  await researcher.post("/edit/new", { title: "Pets", from: "qualtrics", survey: new File([survey], "a.qsf") });
  await researcher.open("/edit/pets");
  expect([researcher.text("#screen h2"), researcher.text("#screen")]).toEqual([
    "To do",
    expect.not.stringMatching(/yaml|\blines?\b|`/i),
  ]);
  const lines = [...researcher.document.querySelectorAll("#screen .w-card")];
  expect(lines.map((line) => line.querySelector("a").textContent).sort()).toEqual([
    "Consent text",
    "Last page (debriefing)",
    "Title",
    expect.stringMatching(/^owns: /),
  ]);
  await researcher.follow("#screen .w-card a");
  const at = researcher.document.querySelector("[data-open]").getAttribute("data-name");
  await edit(at, { [`${at}.id`]: "has_pet" }, "/edit/pets");
  await edit(at, { [`${at}.options.0.id`]: "yes_i_do" }, "/edit/pets");
  expect((await edit(at, { do: `${at}|settle` }, "/edit/pets")).text(".outline")).toContain("To do (3)");
  const mapFile = join(workspace, "pets/map.yaml");
  expect(readFileSync(mapFile, "utf8")).not.toContain("has_pet");
  await publish("/edit/pets");

  const file = new File(
    ['ResponseId,owns\nResponse ID,Own?\n"{""ImportId"":""_recordId""}","{""ImportId"":""QIDowns""}"\nR_1,1\n'],
    "a.csv",
  );
  const send = (more = {}) => researcher.post("/studies/pets/import", { file, map: researcher.textArea(), ...more });
  await researcher.open("/studies/pets/import");
  await send();
  await send({ confirmed: researcher.valueOf("confirmed"), shown: researcher.valueOf("shown") });
  expect((await rows("answers")).map(({ item, value }) => [item, value])).toEqual([["has_pet", "yes_i_do"]]);
});

test("a map that cannot be read stops no edit, and one that was changed meanwhile is not overwritten", async () => {
  const { edit, publish, study, draft } = await startEditor();
  const mapFile = join(dirname(fileOf(study)), "map.yaml");
  writeFileSync(mapFile, "columns: [");
  expect((await edit("basics", { title: "Mine" })).text("#remarks")).toMatch(/import map.*map.yaml:1/);
  writeFileSync(mapFile, "columns:\r\n  trust_1: Q1 # Checked\r\n");
  await edit(`${ITEMS}.0`, { [`${ITEMS}.0.id`]: "first" });

  writeFileSync(mapFile, "columns: { trust_1: Q7 }\n");
  expect((await publish()).text()).toContain("changed elsewhere");
  expect([readFileSync(mapFile, "utf8"), (await draft()).title]).toEqual(["columns: { trust_1: Q7 }\n", "Mine"]);
  writeFileSync(mapFile, "columns:\r\n  trust_1: Q1 # Checked\r\n");
  await publish();
  expect(readFileSync(mapFile, "utf8")).toBe("columns:\n  first: Q1 # Checked\n");
});
