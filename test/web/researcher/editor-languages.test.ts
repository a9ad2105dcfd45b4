import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeTogether } from "../../../src/base/write-whole.js";
import { offeredEditions, translationOf } from "../../../src/study/languages/editions.js";
import { parseSheet, sheetPath } from "../../../src/study/languages/sheet-file.js";
import { sheetRows, sheetText } from "../../../src/study/languages/sheet-rows.js";
import { fileOf, loadStudy } from "../../../src/study/load.js";
import { block, qsf, single } from "../../qualtrics/surveys.js";
import { CHROMIUM } from "../../support/browser.js";
import { pseudo } from "../../support/languages.js";
import { scratchFolder } from "../../support/scratch.js";
import { smallStudy } from "../../support/study.js";
import { startEditor } from "./editing.js";
import { editorInBrowser } from "./editor-browser.js";

const AT = "languages:cy:1";
const FIRST = "sections.0.pages.0";
const ITEM = `${FIRST}.groups.0.items.0`;

const filled = (rows, language = "cy") =>
  sheetText(rows.map((row) => ({ ...row, status: "", translation: row.translation || pseudo(row.source, language) })));

async function welshStudy(changes = {}) {
  const sheet = filled(sheetRows(translationOf(await smallStudy(changes), "cy")));
  return smallStudy({ ...changes, languages: ["en", "cy"] }, { "translations/cy.csv": sheet });
}

async function startTranslating(options = {}) {
  const editor = await startEditor({ study: await welshStudy(), ...options });
  const { researcher, home, edit, study } = editor;
  const cardOf = async (source) => {
    await researcher.open(`${home}?at=${AT}`);
    return [...researcher.document.querySelectorAll(".w-card")].find(
      (card) => card.querySelector(".source").textContent === source,
    );
  };
  const path = sheetPath(fileOf(study), "cy");
  return {
    ...editor,
    path,
    nameOf: async (source) => (await cardOf(source)).dataset.name,
    shown: async (source) => {
      const card = await cardOf(source);
      return [card.querySelector("textarea").textContent, card.querySelector(".tag")?.textContent];
    },
    translate: async (source, translation) => edit(AT, { [(await cardOf(source)).dataset.name]: translation }),
    editOnDisk: (from, to) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to)),
    offered: () => offeredEditions(editor.live()).map(({ definition }) => definition.language),
  };
}

test("a language is added by name, filled from an uploaded sheet, and published beside the study file", async () => {
  const { edit, researcher, home, publish, study, live } = await startEditor();
  const file = fileOf(study);
  expect((await edit("languages", { "add-language": "cy" })).text("#screen h2")).toBe("Welsh");
  expect(researcher.text("#screen .notice")).toContain("It is not offered: “A small study” has no translation");
  const { body: bytes } = await researcher.download(`${home}/translations/cy.csv`);
  const { entries } = await parseSheet({ name: "cy.csv", bytes });
  const upload = (text) => edit(AT, { "sheet|upload": new File([text], "cy.csv") });
  expect((await upload("a,b\n1,2")).text("#refusal")).toContain("cy.csv: row 1");
  expect((await upload("source,translation\nDog,Ci")).text("#refusal")).toContain("none of the study's texts");
  expect((await upload(filled(entries))).text("#screen")).toContain("It is offered");
  expect(existsSync(sheetPath(file, "cy"))).toBe(false);
  expect((await researcher.open(`${home}/publish`)).text("#consequences")).toContain("Welsh will be offered.");
  expect((await researcher.open(`${home}?at=other`)).text("#screen")).not.toMatch(/translations|population/i);

  await publish();
  const loaded = await loadStudy(file);
  expect(offeredEditions(loaded)[1].definition.title).toBe("Acy smallcy studycy");
  expect(live().revision).toBe(loaded.revision);
  expect(Object.keys(parse(readFileSync(file, "utf8")))).not.toContain("translations");
});

test("a translation belongs to the draft: it is undone, redone, tried and discarded with it", async () => {
  const { translate, shown, edit, researcher, home, path } = await startTranslating();
  const before = readFileSync(path, "utf8");
  await researcher.open(`${home}?at=basics`);
  const otherTab = researcher.valueOf("shown");
  await translate("{name} is right.", "Mae {name} yn iawn.");
  expect((await researcher.post(`${home}?at=basics`, { shown: otherTab, title: "Late" })).status).toBe(409);
  expect((await researcher.open(`${home}/prompts?language=cy&lang=cy`)).text()).toContain("yn iawn.");
  await edit(AT, { do: "undo" });
  expect(await shown("{name} is right.")).toEqual(["{name} iscy rightcy.", undefined]);
  await edit(AT, { do: "redo" });
  expect(await shown("{name} is right.")).toEqual(["Mae {name} yn iawn.", undefined]);
  expect((await translate("{name} is right.", "Iawn.")).text("#screen .error")).toContain("has lost {name}");
  await researcher.post(`${home}/discard`, { shown: researcher.valueOf("shown") });
  expect(await shown("{name} is right.")).toEqual(["{name} iscy rightcy.", undefined]);
  expect(readFileSync(path, "utf8")).toBe(before);
});

test("an edited text keeps its translation, which holds the language back until it is confirmed", async () => {
  const { edit, shown, nameOf, researcher, home, publish, offered, path } = await startTranslating();
  for (const text of ["{name} is righ", "", "{name} is correct."]) await edit(FIRST, { [`${ITEM}.text`]: text });
  expect(await shown("{name} is correct.")).toEqual(["{name} iscy rightcy.", "Changed"]);
  expect((await researcher.open(`${home}/publish`)).text("#consequences .warning")).toContain(
    "Welsh will no longer be offered",
  );
  await edit(AT, { do: `${await nameOf("{name} is correct.")}|confirm` });
  await edit("basics", { title: "A large study" });
  expect(await shown("A large study")).toEqual(["Acy smallcy studycy", "Changed"]);
  await edit("basics", { title: "A larger study" });
  await edit("basics", { title: "A small study" });
  await publish();
  expect(offered()).toEqual(["en", "cy"]);
  expect(readFileSync(path, "utf8")).not.toMatch(/A large|is righ,/);
});

test("a renamed placeholder is renamed in translations, which stay confirmed", async () => {
  const study = await welshStudy({ vars: { place: "the town" }, introduction: { text: "{name} shows {place}." } });
  const { edit, shown } = await startTranslating({ study });
  await edit("design", { "vars.0|key": "site" });
  expect(await shown("{name} shows {site}.")).toEqual(["{name} showscy {site}.", undefined]);
});

test("what a translator fills in on disk meanwhile is kept, and replaced only on request", async () => {
  const { translate, editOnDisk, publish, researcher, home, path } = await startTranslating();
  await translate("Thank you.", "Diolch.");
  editOnDisk("Nevercy", "Byth");
  editOnDisk("Thankcy youcy.", "Diolch yn fawr.");
  const edited = readFileSync(path, "utf8");
  expect((await publish()).text()).toContain("nothing is published");
  expect(readFileSync(path, "utf8")).toBe(edited);

  expect((await researcher.open(`${home}/publish`)).text("#clashes")).toMatch(/Diolch yn fawr\..*Diolch\./);
  await researcher.post(`${home}/publish`, {
    shown: researcher.valueOf("shown"),
    replace: researcher.valueOf("replace"),
  });
  expect(readFileSync(path, "utf8")).toMatch(/Never,Byth,.*Thank you\.,Diolch\.,/s);
});

test("a server whose folder has an older sheet neither serves nor publishes it", async () => {
  const first = await startTranslating();
  await first.translate("Thank you.", "Diolch.");
  await first.publish();
  const second = await startTranslating({ store: first.store });
  expect(offeredEditions(second.live())[1].definition.debriefing).toBe("Diolch.");
  await second.edit("basics", { description: "Trust in guides." });
  await second.publish();
  expect(readFileSync(second.path, "utf8")).toContain("Diolch.");
});

test("files that belong together are all written, or none", async () => {
  const folder = scratchFolder({ "a.csv": "old", blocked: "a file, and no folder" });
  const files = ["a.csv", "blocked/b.yaml"].map((name) => [join(folder, name), "new"] as const);
  await expect(writeTogether(new Map(files))).rejects.toThrow("cannot be written");
  expect(readFileSync(files[0][0], "utf8")).toBe("old");
});

test.skipIf(!CHROMIUM)("both screens work in a browser", { tags: ["slow"], timeout: 200_000 }, async () => {
  const options = ["Woman", "Man"].map((label) => ({ id: label.toLowerCase(), label }));
  const demographics = [
    { id: "gender", type: "choice", text: "Your gender", options },
    { id: "age", type: "number", text: "Your age", integer: true },
  ];
  const { admin, home, live } = await startEditor({ study: await smallStudy({ demographics }) });
  const { page, errors, field, named, open, leave, press, type, choose, tick, saved, inspect } =
    await editorInBrowser(admin);
  await page.goto(`${admin}${home}?at=languages`);
  await choose("Add a language", "Hebrew");
  await type("Translation of “A small study”", "מחקר קטן");
  const box = field("Translation of “A small study”");
  expect([await box.getAttribute("lang"), await box.getAttribute("dir")]).toEqual(["he", "rtl"]);
  await open("Title and consent");
  await type("Title", "A little study");
  await open("Languages");
  await inspect("languages");
  await open("Translate into Hebrew");
  await inspect("translation");
  await press("It fits: the translation of “A little study”");
  await field("Words to find").fill("gets lost");
  await press("Find");
  expect(await page.locator(".source").allTextContents()).toEqual(["{name} gets lost."]);

  const [download] = await Promise.all([page.waitForEvent("download"), named("link", "Download the sheet").click()]);
  const { entries } = await parseSheet({ name: "he.csv", bytes: readFileSync(await download.path()) });
  const buffer = Buffer.from(filled(entries, "he"));
  await field("Upload a filled sheet").setInputFiles({ name: "he.csv", mimeType: "text/csv", buffer });
  await page.getByText("It is offered when").waitFor();
  await saved();

  await open("Population");
  await tick("The study stands for a population");
  await type("Source of the percentages", "Made up");
  await choose("The percentages are", "For each language");
  await choose("Add percentages for a question in English", "Your gender");
  await type("Woman in percent, for “Your gender” in English", "52");
  await type("Man in percent, for “Your gender” in English", "48");
  await choose("Add percentages for a question in Hebrew", "Your age");
  for (const values of [
    ["18", "49", "60"],
    ["50", "", "40"],
  ]) {
    for (const [at, label] of ["From", "To", "Percent"].entries())
      await field(`${label} of a new range for “Your age” in Hebrew`).fill(values[at]);
    await press("Add range for “Your age” in Hebrew");
  }
  await inspect("population");
  await open("Publish…");
  await leave("Publish");

  expect(offeredEditions(live())[1].definition.title).toBe("מחקר קטן");
  expect(live().definition.population.groups).toEqual({
    en: { margins: { gender: { woman: 52, man: 48 } } },
    he: { margins: { age: { "18-49": 60, "50+": 40 } } },
  });
  expect(errors).toEqual([]);
});

test("a copy of a study keeps its sheets, and asks only about its new title", async () => {
  const { researcher } = await startEditor();
  await researcher.open("/edit/new");
  await researcher.post("/edit/new", { title: "Tarifas", from: "precios" });
  await researcher.open("/edit/tarifas?at=languages:en:1");
  expect(researcher.text("#screen .notice")).toMatch(/not offered: “Tarifas” has no translation\.$/);
  expect(researcher.texts("#screen .tag.danger")).toEqual(["Changed"]);
});

test("a survey converted in the dashboard shows its translations", async () => {
  const { researcher } = await startEditor();
  const Language = { "PT-BR": { QuestionText: "Qual?" } };
  const survey = new File([qsf([block("one", [single("a", ["Cat", "Dog"], { Language })])])], "s.qsf");
  await researcher.open("/edit/new");
  await researcher.post("/edit/new", { title: "Pets", from: "qualtrics", survey });
  expect((await researcher.open("/edit/pets?at=languages:pt-BR:1")).texts('textarea[lang="pt-BR"]')).toContain("Qual?");
});
