import { expect, test } from "vitest";
import { textsIn } from "../../src/instrument/shown-page.js";
import { listRevisions, readStudy, saveStudy } from "../../src/store/studies.js";
import { editionIn, offeredEditions, translationOf, translationsOf } from "../../src/study/languages/editions.js";
import { loadStudy } from "../../src/study/load.js";
import { pseudoTranslations, translatedStudy } from "../support/languages.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";

const pagesOf = (study) => study.questionnaires.map(({ pages }) => [...pages.values()]);

/** The small study in English, Welsh and Greek, with the Welsh entries changed by `edit`. */
async function withWelsh(edit) {
  const { languages, translations } = pseudoTranslations(await smallStudy(), ["cy", "el"]);
  return smallStudy({ languages, translations: { ...translations, cy: edit(translations.cy) } });
}

test("an edition has the study's ids and scores, and its texts in the other language", async () => {
  const study = await translatedStudy(["cy"]);
  const welsh = editionIn(study, "cy");
  expect(welsh.items.map(({ id, text }) => [id, text])).toEqual([
    ["trust_1", "Guidecy Acy iscy rightcy."],
    ["trust_2", "Guidecy Acy iscy wrongcy."],
    ["trust_3", "Icy wouldcy followcy."],
  ]);
  expect(welsh.items[0].scale.labels[0]).toBe("Nevercy");
  expect(welsh.scores.map(({ id }) => id)).toEqual(["trust"]);
  expect(welsh.definition).toMatchObject({ language: "cy", debriefing: "Thankcy youcy." });
});

test("a value that fills both an id and a text is translated in the text alone", async () => {
  const pages = [{ id: "{who}", groups: [{ items: [{ id: "blame_{who}", text: "Blame the {who}." }] }] }];
  const sections = [{ id: "blame", each: [{ who: "child" }], pages }];
  const { items } = editionIn(await translatedStudy(["cy"], { sections, scores: [] }), "cy");
  expect(items).toMatchObject([{ id: "blame_child", text: "Blamecy thecy childcy." }]);
});

test("adding a language, or mending one translation, changes no other language's version", async () => {
  const versions = (study) => offeredEditions(study).map(({ version }) => version);
  const [english, welsh, greek] = versions(await withWelsh((entries) => entries));
  const mend = (entry) => (entry.source === "Never" ? { ...entry, translation: "Byth" } : entry);
  const mended = versions(await withWelsh((entries) => entries.map(mend)));

  expect(english).toBe((await smallStudy()).version);
  expect([mended[0], mended[2]]).toEqual([english, greek]);
  expect(new Set([english, welsh, greek, mended[1]]).size).toBe(4);
});

test.each([
  ["has no translation", { translation: " " }],
  ["has lost {name}", { translation: "Mae'n iawn." }],
  ["has no {enw}", { translation: "{name} {enw}" }],
  ["has changed since", { changed: true }],
])("a language is not offered while a text %s", async (fault, change) => {
  const study = await withWelsh((entries) =>
    entries.map((entry) => (entry.source === "{name} is right." ? { ...entry, ...change } : entry)),
  );
  expect(offeredEditions(study).map(({ definition }) => definition.language)).toEqual(["en", "el"]);
  expect(translationsOf(study)[0].problems).toHaveLength(1);
  expect(() => editionIn(study, "cy")).toThrow(`“{name} is right.” ${fault}`);
});

test("an edition is stored with its study, and reads back the same without becoming its latest revision", async () => {
  const [study, store] = [await translatedStudy(["cy"]), await scratchStore()];
  await store.write((db) => saveStudy(db, study));
  const welsh = editionIn(study, "cy");
  const stored = await readStudy(store.reader, welsh.revision);

  expect(pagesOf(stored)).toEqual(pagesOf(welsh));
  expect(stored.version).toBe(welsh.version);
  expect(await listRevisions(store.reader, study.id)).toMatchObject([{ revision: study.revision }]);
  expect(editionIn(await readStudy(store.reader, study.revision), "cy").revision).toBe(welsh.revision);
});

test.each(["deposit", "pma", "morallens"])("every word of %s's pages is among its texts", async (name) => {
  const study = await loadStudy(name);
  const translated = { ...study, definition: { ...study.definition, ...pseudoTranslations(study, ["el"]) } };
  const { edition, problems } = translationOf(translated, "el");
  const read = pagesOf(edition)
    .flat()
    .flatMap(({ title, text, image, groups }) => [
      [title, text, image?.alt],
      groups.map(({ leadIn, instruction, items }) => [
        [leadIn, instruction],
        items.map((item) => [item.text, item.scale?.labels, item.labels, item.options?.map(({ label }) => label)]),
      ]),
    ]);
  expect(problems).toEqual([]);
  expect(textsIn(read).filter((text) => /[a-z]/i.test(text.replace(/\{\w+\}/g, "")))).toEqual([]);
});
