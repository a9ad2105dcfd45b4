import { expect, test } from "vitest";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { chooseVersions } from "../../src/dataset/versions.js";
import { consequencesOf } from "../../src/editor/consequences.js";
import { correctionChoices, withChosenCorrections } from "../../src/editor/corrections.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { splitNotice } from "../../src/humans/splits.js";
import { requireJoinable, saveStudy } from "../../src/store/studies.js";
import { editionIn } from "../../src/study/languages/editions.js";
import type { Study } from "../../src/study/study.js";
import { pseudoTranslations } from "../support/languages.js";
import { scratchStore } from "../support/store.js";
import { SMALL_STUDY, smallStudy } from "../support/study.js";
import { tally } from "../support/survey.js";

const SOURCE = "I would follow.";

/** Two people in each of en, es and ru. `edit` changes that study. */
async function answered() {
  const store = await scratchStore();
  const file = pseudoTranslations(await smallStudy(), ["es", "ru"]);
  const study = await smallStudy(file);
  await simulateParticipants(store, study, { finishers: 6, dropOutRate: 0 });
  const withEntry = (language: string, change: object) =>
    file.translations[language].map((entry) => (entry.source === SOURCE ? { ...entry, ...change } : entry));
  return {
    study,
    db: store.reader,
    store,
    file,
    withEntry,
    edit: (changes: object) => smallStudy({ ...file, ...changes }),
    /** How many people of each language every sample has. */
    async samples(now: Study | string) {
      const counts = [];
      for (const one of await chooseVersions(store.reader, now, "all")) {
        const { participants } = await store.snapshot((db) => readDataset(db, one));
        counts.push(tally(participants.map(({ language }) => language ?? one.definition.language)));
      }
      return counts;
    },
  };
}

test("adding a language splits nothing", async () => {
  const { db, edit, samples } = await answered();
  const wider = await edit(pseudoTranslations(await smallStudy(), ["es", "ru", "ar"]));
  expect(await splitNotice(db, wider)).toBe("");
  expect(await samples(wider)).toEqual([{ en: 2, es: 2, ru: 2 }]);
});

test("mending one translation sets its answers apart, and the offered correction joins them", async () => {
  const { study, db, store, file, edit, withEntry, samples } = await answered();
  const translations = { ...file.translations, es: withEntry("es", { translation: "Lo seguiría." }) };
  const mended = await edit({ translations });
  const [from, to] = [study, mended].map((one) => editionIn(one, "es").version);

  expect(await samples(mended)).toEqual([{ en: 2, ru: 2 }, { es: 2 }]);
  await expect(chooseVersions(db, mended)).rejects.toThrow(`${from} (in es, since`);
  const notice = await splitNotice(db, mended);
  expect(notice).toContain(`2 participants to version ${from} (es)`);
  expect(notice).toContain(`corrections: [{ from: "${from}", to: "${to}" }]`);
  expect((await correctionChoices(db, mended, study)).joinable).toMatchObject([{ version: from }]);
  expect(await withChosenCorrections(db, "id: small", mended, { join: [from], takeBack: [] })).toContain(to);
  const warnings = (await consequencesOf(db, study, mended)).filter(({ tone }) => tone === "warning");
  expect(warnings.map(({ text }) => text)).toEqual([expect.stringContaining(`in es changes, from version ${from}`)]);

  const joined = await edit({ translations, corrections: [{ from, to }] });
  await store.write((db) => saveStudy(db, joined));
  expect(await splitNotice(db, joined)).toBe("");
  expect(await samples("small")).toEqual([{ en: 2, es: 2, ru: 2 }]);
});

test("the answers in a removed language are a version of their own", async () => {
  const { db, store, file, edit, samples } = await answered();
  const narrower = await edit({ languages: ["en", "es"], translations: { es: file.translations.es } });
  expect(await splitNotice(db, narrower)).toMatch(/\(ru\) are analysed separately.*no longer has that language/);
  await store.write((db) => saveStudy(db, narrower));
  for (const now of [narrower, "small"]) expect(await samples(now)).toEqual([{ en: 2, es: 2 }, { ru: 2 }]);
});

test("a translation that outlasts an edit of its source goes on, and nobody is in two samples", async () => {
  const { edit, withEntry, samples } = await answered();
  const source = "I would follow them.";
  const sections = JSON.parse(JSON.stringify(SMALL_STUDY.sections).replace(SOURCE, source));
  const translations = { es: withEntry("es", { source }), ru: withEntry("ru", { source, translation: "Да." }) };
  expect(await samples(await edit({ sections, translations }))).toEqual([{ es: 2 }, { en: 2, ru: 2 }]);
});

test("a correction between two languages is refused", async () => {
  const { study, db, edit } = await answered();
  const [en, es, ru] = ["en", "es", "ru"].map((tag) => editionIn(study, tag).version);
  for (const [from, to] of [
    [es, en],
    [es, ru],
  ])
    await expect(requireJoinable(db, await edit({ corrections: [{ from, to }] }))).rejects.toThrow(
      "in different languages",
    );
});
