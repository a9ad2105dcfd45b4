import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editionIn, offeredEditions } from "../../src/study/languages/editions.js";
import { parseSheet } from "../../src/study/languages/sheet-file.js";
import { sheetText } from "../../src/study/languages/sheet-rows.js";
import { sheetForm } from "../../src/study/languages/translator.js";
import { loadStudy } from "../../src/study/load.js";
import { twinpanel } from "../support/command.js";
import { pseudo, pseudoTranslations } from "../support/languages.js";
import { scratchFolder } from "../support/scratch.js";
import { smallStudy, studyFolder } from "../support/study.js";

const sheetOf = (folder: string) => join(folder, "translations/de.csv");
const rowsOf = (folder: string) => parse(readFileSync(sheetOf(folder)), { bom: true, columns: true });
const rowFor = (folder: string, source: string) => rowsOf(folder).find((row) => row.source === source);
const save = (folder: string, rows, options = {}) =>
  writeFileSync(sheetOf(folder), stringify(rows, { header: true, ...options }));
const editRow = (folder: string, source: string, change: object) =>
  save(
    folder,
    rowsOf(folder).map((row) => (row.source === source ? { ...row, ...change } : row)),
  );
const translate = (folder: string) => twinpanel(["translate", folder, "de"]);
const offered = async (folder: string) =>
  offeredEditions(await loadStudy(folder)).map(({ definition }) => definition.language);

function editStudy(folder: string, from: string, to: string) {
  const file = join(folder, "study.yaml");
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

/** The small study with a full German sheet of made-up translations. */
async function translated(changes = {}) {
  const folder = studyFolder(changes);
  await translate(folder);
  save(
    folder,
    rowsOf(folder).map((row) => ({ ...row, translation: row.translation || pseudo(row.source, "de") })),
  );
  return folder;
}

describe("translate", () => {
  test("lists the study's texts in reading order, then the shipped words, and keeps the file's comments", async () => {
    const folder = studyFolder();
    editStudy(folder, "title:", "# Mine\ntitle:");
    const before = readFileSync(join(folder, "study.yaml"), "utf8");
    const { stdout } = await translate(folder);

    // Title, consent, introduction, four texts on pages, four names, five labels and the debriefing.
    const own = 3 + 4 + 4 + 5 + 1;
    expect(stdout).toContain(`${own} left to translate`);
    const rows = rowsOf(folder);
    expect(rows.slice(0, 8).map(({ source, where }) => [source, where])).toEqual([
      ["A small study", "Title of the study"],
      ["You may stop at any time.", "Consent form"],
      ["{name} shows visitors around.", "Introduction, text"],
      ["{name} is right.", "Page first, question trust_1"],
      ["{name} is wrong.", "Page first, question trust_2"],
      ["{name} gets lost.", "Page second, text"],
      ["I would follow.", "Page second, question trust_3"],
      ["Guide A", "Condition a, words that fill in {name}"],
    ]);
    expect(new Set(rows.slice(0, own).map(({ status }) => status))).toEqual(new Set(["to translate"]));
    expect(new Set(rows.slice(own).map(({ status }) => status))).toEqual(new Set(["model-translated"]));
    expect(rowFor(folder, "Continue").translation).toBe("Weiter");
    expect(readFileSync(join(folder, "study.yaml"), "utf8")).toBe(`${before}languages: [ en, de ]\n`);
  });

  test("keeps translations, remarks and added columns, and a third run changes nothing", async () => {
    const folder = await translated();
    editRow(folder, "Continue", { translation: "Los" });
    editRow(folder, "Finish", { status: "checked" });
    save(
      folder,
      rowsOf(folder).map((row) => ({ Back: row.source === "Never" ? "Not ever" : "", ...row })),
    );
    const { revision } = await loadStudy(folder);
    expect((await translate(folder)).stdout).toMatch(/ 0 left to translate.*ready in de/s);
    expect(["Never", "Continue", "Finish"].map((source) => rowFor(folder, source))).toMatchObject([
      { translation: "Neverde", status: "", Back: "Not ever" },
      { translation: "Los", status: "" },
      { status: "checked" },
    ]);
    const second = readFileSync(sheetOf(folder), "utf8");
    await translate(folder);
    expect(readFileSync(sheetOf(folder), "utf8")).toBe(second);
    expect((await loadStudy(folder)).revision).toBe(revision);
  });

  test("an edited text keeps its translation, and holds the language back until the mark is deleted", async () => {
    const folder = await translated();
    for (const [from, to] of [
      ["I would follow.", "I would not follow."],
      ["I would not follow.", "I would stay."],
    ]) {
      editStudy(folder, from, to);
      expect(await offered(folder)).toEqual(["en"]);
      await translate(folder);
      expect(rowFor(folder, to)).toMatchObject({
        translation: "Ide wouldde followde.",
        status: expect.stringMatching(/^changed.*was: I would follow\.$/),
      });
      expect(await offered(folder)).toEqual(["en"]);
    }
    editRow(folder, "I would stay.", { translation: "Ich bliebe.", status: "" });
    expect(editionIn(await loadStudy(folder), "de").items[2].text).toBe("Ich bliebe.");
  });

  test("a translation that is no longer used waits at the end, with its mark", async () => {
    const folder = await translated();
    editStudy(folder, "gets lost", "gets tired");
    await translate(folder);
    editStudy(folder, '"{name} gets tired."', '"{name}"');
    await translate(folder);
    expect(rowsOf(folder).at(-1)).toMatchObject({
      translation: "{name} getsde lostde.",
      status: expect.stringMatching(/^no longer used; changed/),
    });
    expect(await offered(folder)).toEqual(["en", "de"]);

    editStudy(folder, '"{name}"', '"{name} gets tired."');
    await translate(folder);
    expect(rowFor(folder, "{name} gets tired.").status).toMatch(/^changed/);
    expect(await offered(folder)).toEqual(["en"]);
  });

  test("starts from translations in the study file, over which the sheet then wins", async () => {
    const folder = studyFolder(pseudoTranslations(await smallStudy(), ["de"]));
    await translate(folder);
    editRow(folder, "Never", { translation: "Nie" });
    expect(editionIn(await loadStudy(folder), "de").items[0].scale.labels.slice(0, 2)).toEqual(["Nie", "Rarelyde"]);
  });

  test("refuses a bundled study, the study's own language, a wrong tag and a sheet that it cannot read", async () => {
    const folder = studyFolder({}, { "translations/de.csv": "my notes\n" });
    const before = readFileSync(join(folder, "study.yaml"), "utf8");
    for (const [study, tag, message] of [
      ["deposit", "de", "--from deposit"],
      [folder, "EN", "is itself in en"],
      [folder, "../de", "is not a language tag"],
      [folder, "de", 'de.csv: row 1: the headings "source" and "translation" are needed'],
    ])
      expect(await twinpanel(["translate", study, tag])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(message),
      });
    expect(readFileSync(sheetOf(folder), "utf8")).toBe("my notes\n");
    expect(readFileSync(join(folder, "study.yaml"), "utf8")).toBe(before);
    await twinpanel(["translate", folder, "ZH_hant_tw"]);
    expect((await loadStudy(folder)).definition.languages).toEqual(["en", "zh-Hant-TW"]);
  });
});

describe("a sheet that a spreadsheet has saved", () => {
  const labels = ["=A1 is right", "- none -", "+ more", "@home", "True", "1.50", "May 1", "'=quoted", "a;b"];
  const scales = { agreement: { max: labels.length, labels } };

  test("gives the same study with semicolons, sorted rows and other columns", async () => {
    const folder = await translated({ scales, consent: 'One, two.\n\n“Three” and "four".' });
    const before = await loadStudy(folder);
    const rows = rowsOf(folder);
    expect(rows.filter(({ where }) => where.startsWith("Scale")).map(({ source }) => source)).toEqual([
      ...labels.slice(0, -1).map((label) => `'${label}`),
      "a;b",
    ]);
    const saved = rows
      .map(({ source, translation }) => ({
        Note: "",
        Translation: translation,
        Source: source.replaceAll("\n", "\r\n"),
      }))
      .sort((a, b) => a.Translation.localeCompare(b.Translation));
    save(folder, saved, { bom: true, delimiter: ";", record_delimiter: "\r\n", quoted: true });
    const after = await loadStudy(folder);
    expect(after.revision).toBe(before.revision);
    expect(editionIn(after, "de").items[0].scale.labels.slice(0, 4)).toEqual([
      "=Ade1 isde rightde",
      "- nonede -",
      "+ morede",
      "@homede",
    ]);
    await translate(folder);
    expect(readFileSync(sheetOf(folder), "utf8")).toMatch(/^\uFEFFsource;translation;/);
  });

  test("TRUE and WAHR are read as True and Wahr", async () => {
    const folder = await translated({ scales });
    editRow(folder, "'True", { source: "TRUE", translation: "WAHR" });
    expect(editionIn(await loadStudy(folder), "de").items[0].scale.labels[4]).toBe("Wahr");
    await translate(folder);
    expect(rowFor(folder, "'True")).toMatchObject({ translation: "'Wahr", status: "" });
  });

  test("an apostrophe that the translator copied from the source is dropped, and a word's own is kept", async () => {
    const bytes = Buffer.from("source,translation\n'True,'Stimmt\nIn the morning,'s Morgens\n");
    const { entries } = await parseSheet({ name: "de.csv", bytes });
    expect(entries.map(({ translation }) => translation)).toEqual(["Stimmt", "'s Morgens"]);
  });

  test("any texts come back as they were written", async () => {
    const piece = fc.constantFrom(..."'=+-@\",;\t\n 1.aé語", "True", "May");
    const text = fc.array(piece, { maxLength: 5 }).map((pieces) => sheetForm(pieces.join("")));
    const entry = fc.record({ source: text.filter(Boolean), translation: text });
    const entries = fc.uniqueArray(entry, { selector: ({ source }) => source });
    await fc.assert(
      fc.asyncProperty(entries, fc.constantFrom(",", ";"), async (written, delimiter) => {
        const bytes = Buffer.from(sheetText(written, delimiter));
        expect((await parseSheet({ name: "de.csv", bytes })).entries).toMatchObject(written.map((one) => ({ ...one })));
      }),
    );
  });

  test.each([
    ["Never,Nie\nOften,Oft\nNever,Niemals", "row 4: row 2 has the same source with another translation"],
    ["Never,Nie\nOften,Oft, sehr oft", "row 3: it has more cells than there are headings"],
    [",Nie", "row 2: it has a translation but no source"],
    ['Never,"Nie', "row 2: a quotation mark opens a cell"],
  ])("%j is an error that names the file and row", async (rows, message) => {
    const files = { "translations/de.csv": `source,translation\n${rows}\n` };
    await expect(smallStudy({ languages: ["en", "de"] }, files)).rejects.toThrow(`de.csv: ${message}`);
  });
});

describe("check", () => {
  test("says why each language is not offered, with the sheet's rows", async () => {
    const folder = await translated({ languages: ["en", "de", "cy"] });
    editRow(folder, "{name} is right.", { translation: "Stimmt." });
    editRow(folder, "Never", { translation: "#NAME?" });
    editRow(folder, "Rarely", { translation: "???" });
    editStudy(folder, "Thank you.", "Thanks.");
    const row = (source: string) => rowsOf(folder).findIndex((one) => one.source === source) + 2;
    const { code, stderr } = await twinpanel(["check", folder]);
    expect(code).toBe(0);
    for (const line of [
      "small is not offered in de:\n  Debriefing: “Thanks.” has no translation.",
      `de.csv, row ${row("{name} is right.")}: “{name} is right.” has lost {name}`,
      `de.csv, row ${row("Never")}: “Never” has the spreadsheet's error #NAME?`,
      `de.csv, row ${row("Rarely")}: “Rarely” has question marks`,
      "brings the sheet up to date",
      "small is not offered in cy:\n  It has no sheet.",
    ])
      expect(stderr).toContain(line);
  });

  test("warns of a placeholder that only a translation has, and names the row of an unusable prompt word", async () => {
    const folder = await translated();
    editRow(folder, "Thank you.", { translation: "Danke, [Ihr Name]." });
    expect((await twinpanel(["check", folder])).stderr).toContain(
      "The debriefing text in de still has a placeholder: [Ihr Name]",
    );
    editRow(folder, "Rating", { translation: "Note: 1" });
    const row = rowsOf(folder).findIndex(({ source }) => source === "Rating") + 2;
    expect((await twinpanel(["check", folder])).stderr).toContain(`de.csv, row ${row}: must be a word or two`);
  });

  test("language must be the first of languages", async () => {
    await expect(smallStudy({ language: "en", languages: ["de", "en"] })).rejects.toThrow("must be the first of");
    expect((await smallStudy({ languages: ["de", "en"] })).definition.language).toBe("de");
  });
});

test("a copy of a study has its sheets, and editors are not offered the setting that holds them", async () => {
  const cwd = scratchFolder();
  await twinpanel(["init", "mine", "--from", "precios"], { cwd });
  expect(existsSync(join(cwd, "mine/translations/en.csv"))).toBe(true);
  expect(await offered(join(cwd, "mine"))).toEqual(["es", "en"]);
  const { properties } = JSON.parse(readFileSync(join(cwd, "mine/study.schema.json"), "utf8"));
  expect(["languages", "translations"].map((key) => key in properties)).toEqual([true, false]);
});
