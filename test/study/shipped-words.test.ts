import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { languageNotices } from "../../src/humans/language-notices.js";
import { fieldingWarnings } from "../../src/humans/readiness.js";
import { ENGLISH_INTERFACE } from "../../src/instrument/interface-text.js";
import { placeholdersOf } from "../../src/instrument/resolving/template.js";
import { callsOf } from "../../src/models/asking/cell-calls.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { editionIn } from "../../src/study/languages/editions.js";
import { shippedWords } from "../../src/study/languages/shipped-words.js";
import { loadStudy } from "../../src/study/load.js";
import { ENGLISH_PROMPT } from "../../src/study/prompt-words.js";
import { languageOf } from "../../src/web/participant/language.js";
import { twinpanel } from "../support/command.js";
import { pseudoTranslations } from "../support/languages.js";
import { smallStudy, studyFolder } from "../support/study.js";

const FOLDER = new URL("../../words/", import.meta.url);
const SHIPPED = ["ar", "de", "es", "fr", "pt", "zh"];
const precios = await loadStudy("precios");

const callIds = (study, asking = "item") =>
  planSetups(study, { models: [modelSpec("simulated:a")], asking, manipulationChecks: study === precios }).flatMap(
    (setup) => [...callsOf(study, setup)].map(({ id }) => id),
  );

test("each file of words says that it is model-translated", () => {
  expect(readdirSync(FOLDER)).toEqual(SHIPPED.map((tag) => `${tag}.json`));
  for (const name of readdirSync(FOLDER))
    expect(JSON.parse(readFileSync(new URL(name, FOLDER), "utf8")).about).toContain("model-translated");
});

// If this fails after you added a button or a prompt word, translate it in each file of words/.
test.each(SHIPPED)("%s has every button and prompt word, with its placeholders", (tag) => {
  const shapeOf = (words) =>
    Object.fromEntries(Object.entries(words).map(([key, text]) => [key, new Set(placeholdersOf(text))]));
  const { interface: buttons, wording } = shippedWords(tag);
  expect(shapeOf(buttons)).toEqual(shapeOf(ENGLISH_INTERFACE));
  expect(shapeOf(wording)).toEqual(shapeOf(ENGLISH_PROMPT));

  // A sheet has one row for equal texts, so two that differ in English must differ here, and the other way round.
  const firstEqual = (...parts) => parts.flatMap(Object.values).map((text, _, all) => all.indexOf(text));
  expect(firstEqual(buttons, wording)).toEqual(firstEqual(ENGLISH_INTERFACE, ENGLISH_PROMPT));
});

test("a regional tag gets its language's words, unless its script is another", () => {
  const tags = ["pt-BR", "es-419", "zh-CN", "zh-Hans", "zh-TW", "zh-Hant", "zh-HK", "cy"];
  const words = ["Continuar", "Continuar", "继续", "继续", undefined, undefined, undefined, undefined];
  expect(tags.map((tag) => shippedWords(tag).interface.continue)).toEqual(words);
});

test("a sheet from before a button was added holds back a language without shipped words, and that is said", async () => {
  const { languages, translations } = pseudoTranslations(await smallStudy(), ["de", "cy"]);
  const cy = translations.cy.filter(({ source }) => source !== "Finish");
  const study = await smallStudy({ languages, translations: { ...translations, cy } });
  expect(editionIn(study, "de").definition.interface.finish).toBe("Abschließen");
  expect(await languageNotices(study)).toEqual([
    expect.stringContaining("not offered in cy:\n  Buttons and messages: finish: “Finish” has no translation."),
  ]);
});

test("a study in German gets German buttons, but its prompts stay English, and check says so", async () => {
  const changes = { language: "de", interface: { finish: "Fertig" } };
  const study = await smallStudy(changes);
  expect(["continue", "finish"].map((key) => languageOf(study).say(key))).toEqual(["Weiter", "Fertig"]);
  expect(fieldingWarnings(study)).toEqual([]);
  expect(callIds(study)).toEqual(callIds(await smallStudy()));
  const { stderr } = await twinpanel(["check", studyFolder(changes)]);
  expect(stderr).toMatch(/"models.wording" leaves the prompts' built-in words in English.*de\.json/);
});

test("precios has the shipped Spanish prompt words, and its English edition has Twinpanel's own", () => {
  expect(precios.definition.models.wording).toMatchObject(shippedWords("es").wording);
  const { definition, items } = editionIn(precios, "en");
  expect(definition.models.wording).toMatchObject(ENGLISH_PROMPT);
  expect(definition.interface).toEqual(ENGLISH_INTERFACE);
  expect(items[0].text).toBe("The price rise is fair.");
});

test("precios in Spanish has the version and the calls that it had before it was translated", () => {
  // Recorded from the last build in which precios had one language: the start of the SHA-256 of the calls' ids.
  const recorded = { item: "f2c3ebc2f5bfba39", conversation: "a7c2097b4e2ef6ef", questionnaire: "1ba8bb78feb6fb00" };
  expect([precios.version, precios.consentVersion]).toEqual(["5b300768ef5c", "bad58ed5327a"]);
  for (const [asking, digest] of Object.entries(recorded))
    expect(createHash("sha256").update(callIds(precios, asking).join()).digest("hex").slice(0, 16)).toBe(digest);
});
