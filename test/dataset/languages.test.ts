import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { readPersonas } from "../../src/models/personas.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { correctionMethods } from "../../src/report/text/correction-methods.js";
import { exportPackage } from "../../src/sharing/package/export-package.js";
import { writePackage } from "../../src/sharing/package/write-package.js";
import { editionIn, offeredEditions } from "../../src/study/languages/editions.js";
import { csvRows } from "../report/exports.js";
import { translatedStudy } from "../support/languages.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";

const options = ["north", "south"].map((id) => ({ id, label: `The ${id}` }));
const REGION = { id: "region", type: "choice", text: "Where do you live?", options };
const models = [modelSpec("simulated:a")];

/** Nine people in English and Arabic, and a model in both, twice as itself and once as each of two personas. */
async function answered() {
  const [store, study] = [await scratchStore(), await translatedStudy(["ar"], { demographics: [REGION] })];
  await simulateParticipants(store, study, { finishers: 9, dropOutRate: 0, carelessRate: 0 });
  const personas = await readPersonas(join(scratchFolder({ "p.csv": "id,age\nana,31\nbo,45\n" }), "p.csv"), study);
  for (const choices of [{ repeats: 2 }, { repeats: 1, personas }])
    await runStudy(store, study, planSetups(study, { models, languages: ["all"], temperatures: [1], ...choices }));
  return { store, study };
}

test("people of all languages are one sample, and a model has a setup in each", async () => {
  const { store, study } = await answered();

  const dataset = await store.snapshot((db) => readDataset(db, study));

  const stored = await store.reader.selectFrom("participants").select("version").orderBy("number").execute();
  const languages = stored.map(({ version }) => (version === study.version ? "en" : "ar"));
  expect(new Set(languages).size).toBe(2);
  expect(dataset.participants.map(({ language }) => language)).toEqual(languages);
  // A translated question is the same variable as its source.
  expect(dataset.study.demographics.map(({ id }) => id)).toEqual(["region"]);
  expect(dataset.participants.filter(({ demographics, notAsked }) => notAsked || !demographics.region)).toEqual([]);
  expect(dataset.corrections).toBeUndefined();
  expect(
    dataset.setups.map(({ kind, language, respondents }) => [kind, language, respondents.map((one) => one.language)]),
  ).toEqual([
    ["repeats", "en", Array(8).fill("en")],
    ["personas", "en", Array(8).fill("en")],
    ["repeats", "ar", Array(8).fill("ar")],
    ["personas", "ar", Array(8).fill("ar")],
  ]);
});

test("every file with respondents has both languages, and a package gives the same tables again", {
  tags: "slow",
}, async () => {
  const { store, study } = await answered();
  const [out, again] = [scratchFolder(), scratchFolder()];
  const archive = join(scratchFolder(), "package.zip");

  const { versions } = await exportStudy(store, study, { out, formats: ["csv"] });
  await writePackage(store, study, { out: archive });
  const unpacked = await exportPackage(archive, { out: again, formats: ["csv"] });

  const files = readdirSync(out).flatMap((name) => (name.endsWith(".csv") ? name.slice(0, -4) : []));
  const raw = files.filter((name) => name === "participants" || "respondent" in csvRows(out, name)[0]);
  expect(raw).toEqual(expect.arrayContaining(["answers", "scores", "replies", "page_times", "assignments"]));
  // Nothing need be missing in a language.
  for (const name of raw.filter((name) => name !== "missing")) {
    const found = new Set(csvRows(out, name).map(({ language, version }) => `${language} ${version}`));
    expect(found, name).toEqual(
      new Set(offeredEditions(study).map((one) => `${one.definition.language} ${one.version}`)),
    );
  }
  expect([...csvRows(out, "answers"), ...csvRows(out, "missing")]).toHaveLength((9 + 4 * 8) * 3);
  expect(unpacked.versions[0]!.tables).toEqual(versions[0]!.tables);
});

test("a study in one language keeps a question of its own that is called language", async () => {
  const [store, study] = [await scratchStore(), await smallStudy({ demographics: [{ ...REGION, id: "language" }] })];
  await simulateParticipants(store, study, { finishers: 3, dropOutRate: 0, carelessRate: 0 });
  const out = scratchFolder();

  await exportStudy(store, study, { out, formats: ["csv"] });

  for (const { language } of csvRows(out, "participants")) expect(["north", "south"]).toContain(language);
  expect(csvRows(out, "answers")[0]).not.toHaveProperty("language");
});

test("an imported file of mixed languages is one sample, and a file in one language a setup in it", async () => {
  const [store, study] = [await scratchStore(), await translatedStudy(["ar"])];
  const add = (model: string, ...lines: string[]) => {
    const text = ["id,language,condition,trust_1,trust_2,trust_3", ...lines.map((line) => `${line},a,1,2,3`)].join(
      "\n",
    );
    return importFile(store, { study, model, file: { name: "data.csv", bytes: Buffer.from(text) } });
  };
  await add("Mixed", "1,en", "2,ar");
  await add("Arabic", "1,ar", "2,ar");

  const { setups } = await store.snapshot((db) => readDataset(db, study));

  expect(
    setups.map(({ model, language, respondents }) => [model, language, respondents.map((one) => one.language)]),
  ).toEqual([
    ["Mixed", undefined, ["en", "ar"]],
    ["Arabic", "ar", ["ar", "ar"]],
  ]);
});

test("a mended translation is a correction of that language alone", async () => {
  const [store, first] = [await scratchStore(), await translatedStudy(["ar"])];
  const { languages, translations } = first.definition;
  const mend = (entry: any) => (entry.source === "I would follow." ? { ...entry, translation: "سأتبعه." } : entry);
  const mended = { languages, translations: { ar: translations.ar.map(mend) } };
  const [from, to] = [first, await smallStudy(mended)].map((study) => editionIn(study, "ar").version);
  const study = await smallStudy({ ...mended, corrections: [{ from, to }] });
  for (const [seed, one] of [first, study].entries())
    await simulateParticipants(store, one, { finishers: 4, dropOutRate: 0, carelessRate: 0, seed });

  const dataset = await store.snapshot((db) => readDataset(db, study));

  const answering = (version: string) => dataset.participants.filter((one) => one.version === version);
  expect(dataset.participants).toHaveLength(8);
  expect(new Set([...answering(from), ...answering(to)].map(({ language }) => language))).toEqual(new Set(["ar"]));
  expect(correctionMethods(dataset)).toMatch(/^The wording in Arabic was corrected once/);
  expect(correctionMethods(dataset)).toContain(
    `${answering(from).length} answered before this correction and ${answering(to).length} after it`,
  );
});
