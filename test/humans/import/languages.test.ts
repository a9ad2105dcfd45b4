import { expect, test } from "vitest";
import { readDataset } from "../../../src/dataset/read-dataset.js";
import { importFile } from "../../../src/humans/import/import-file.js";
import type { Study } from "../../../src/study/study.js";
import { pseudo, pseudoTranslations, translatedStudy } from "../../support/languages.js";
import { scratchStore } from "../../support/store.js";
import { smallStudy } from "../../support/study.js";

const HEADINGS = "id,language,condition,trust_1,trust_2,trust_3";
const ru = (label: string) => pseudo(label, "ru");

async function importing(study: Study) {
  const store = await scratchStore();
  const fileOf = (name: string, text: string) => ({ name, bytes: Buffer.from(text) });
  return {
    send: (lines: string[], map?: string, more = {}): Promise<any> =>
      importFile(store, { study, file: fileOf("data.csv", lines.join("\n")), map: map && fileOf("map", map), ...more }),
    async stored() {
      const { participants, setups } = await store.snapshot((db) => readDataset(db, study));
      const everyone = [...participants, ...setups.flatMap(({ respondents }) => respondents)];
      return everyone.map(({ language, answers }) => `${language} ${answers.get("trust_1")}`);
    },
  };
}

test("each person or model row is stored in its language, whose choice text is read, as is the study file's", async () => {
  const rows = [HEADINGS, "p1,en,a,Never,2,3", `p2,RU,a,${ru("Often")},2,3`, "p3,ru-RU,b,Always,2,3"];
  for (const more of [{}, { model: "some model" }]) {
    const { send, stored } = await importing(await translatedStudy(["ru"]));
    expect((await send(rows, undefined, more)).report.notes).toContain("Languages: en 1, ru 2.");
    expect((await send(rows, undefined, more)).report).toMatchObject({ added: 0, alreadyStored: 3 });
    expect(await stored()).toEqual(["en 1", "ru 4", "ru 5"]);
    expect((await send([HEADINGS, "p1,ru,a,1,2,3"], undefined, more)).reason).toMatch(/language is .en. there/);
  }
});

test("a word that two languages use for different answers is read in the language of its column", async () => {
  const file = pseudoTranslations(await smallStudy(), ["ru"]);
  file.translations.ru.find(({ source }) => source === "Always").translation = "Never";
  const study = await smallStudy(file);
  for (const [other, never] of [
    [ru("Often"), 5],
    ["Often", 1],
  ]) {
    const { send, stored } = await importing(study);
    await send([HEADINGS, "p1,ru,a,Never,2,3", `p2,ru,a,${other},2,3`]);
    expect(await stored()).toEqual([`ru ${never}`, "ru 4"]);
  }
});

test("Qualtrics's UserLanguage finds the edition, beside a map with the survey's own labels", async () => {
  const { send, stored } = await importing(await translatedStudy(["es", "pt-BR", "zh-Hans", "zh-Hant"]));
  const names = ["ResponseId", "UserLanguage", "condition", "trust_1", "trust_2", "trust_3"];
  const headings = [names, names, names.map((name) => `"{""ImportId"":""${name}""}"`)].map((row) => row.join());
  const cells = ["EN,a,Not once", `ES-ES,a,${pseudo("Rarely", "es")}`, "PT-BR,a,Not once", "ZH-S,a,Not once"];
  const rows = [...cells, "ZH-T,a,Not once"].map((row, index) => `R_${index},${row},2,3`);
  expect(await send([...headings, ...rows], "labels: { trust_1: { Not once: 1 } }")).toMatchObject({
    outcome: "imported",
  });
  expect(await stored()).toEqual(["en 1", "es 2", "pt-BR 1", "zh-Hans 1", "zh-Hant 1"]);
});

test("a map names the column and its codes, or one language for all", async () => {
  const { send, stored } = await importing(await translatedStudy(["ru"]));
  const headings = HEADINGS.replace("language", "tongue");
  await send([headings, "p1,2,a,1,2,3"], "language: { column: tongue, codes: { 1: en, 2: ru } }");
  await send([headings, "p2,,a,2,2,3"], "language: { always: ru }");
  expect((await send([headings, "p3,2,a,3,2,3"])).report.notes.join()).toContain("everyone is stored under en");
  expect(await stored()).toEqual(["ru 1", "ru 2", "en 3"]);
  expect((await send([headings, "p4,,a,2,2,3"], "language: { always: fr }")).reason).toContain("(en, ru)");
});

test("a language that the study lacks is refused, unless it has only one", async () => {
  const rows = [HEADINGS, "p1,en,a,1,2,3", "p2,fr,a,1,2,3", "p3,,a,1,2,3"];
  const { send, stored } = await importing(await translatedStudy(["ru"]));
  const { reason } = await send(rows);
  expect(reason).toMatch(/row 3, column B .*fr.* is not one of the study's languages \(en, ru\)/);
  expect(reason).toMatch(/row 4, column B .*an empty cell does not say in which language/);
  expect(await stored()).toEqual([]);
  expect((await (await importing(await smallStudy())).send(rows)).report.added).toBe(3);
});

test.each([
  { demographics: [{ id: "language", type: "text", text: "Which do you speak?" }] },
  { draws: [{ id: "language", values: ["x", "y"] }], introduction: { text: "{name} speaks {language}." } },
  { conditions: undefined, vars: { name: "Kim" }, factors: [{ id: "language", levels: [{ id: "x" }, { id: "y" }] }] },
])("only a study with one language may have something called language: %#", async (changes) => {
  await expect(smallStudy(changes)).resolves.toBeDefined();
  await expect(translatedStudy(["ru"], changes)).rejects.toThrow(/language cannot be an? \w+'s id/);
});
