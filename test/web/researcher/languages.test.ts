import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { roundOf } from "../../../src/coding/round.js";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { readSubsample } from "../../../src/store/coding/subsamples.js";
import { saveStudy } from "../../../src/store/studies.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { loadStudy } from "../../../src/study/load.js";
import { codedStudy } from "../../coding/codebooks.js";
import { startCoding } from "../../coding/explained.js";
import { inLanguages, pseudo, pseudoTranslations, translatedStudy } from "../../support/languages.js";
import { smallStudy } from "../../support/study.js";
import { PROLIFIC } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";
import { HOME, startDashboard } from "./dashboard.js";
import { startEditor } from "./editing.js";

test("the dashboard counts, lists and logs people in every language", async () => {
  const { researcher, join } = await startDashboard({}, { study: await translatedStudy(["ar", "es"]) });
  const people = [await join("?lang=en"), await join("?lang=ar"), await join("?lang=ar"), await join("?lang=es")];
  for (const person of people.slice(0, 3)) await person.finish();

  await researcher.open(HOME);
  expect([researcher.text("#finished"), researcher.text("#active")]).toEqual(["3", "1"]);
  expect(researcher.rows("#languages").map((row) => `${row[0]}: ${row.at(-1)}`)).toEqual([
    "English (en): 1",
    "Arabic (ar): 2",
    "Spanish (es): 0 +1",
  ]);
  await researcher.open(`${HOME}/participants?language=ar`);
  expect(researcher.texts("tbody th")).toEqual([people[2].id, people[1].id]);
  await researcher.open(`${HOME}/participants/record?id=${people[1].id}`);
  expect(researcher.text()).toContain("Arabic (ar)");
  expect(researcher.text()).toContain(pseudo("I would follow.", "ar"));
  await researcher.open(`${HOME}/participants/assignments`);
  expect(researcher.rows("table").map((row) => row[2])).toEqual(["es", "ar", "ar", "en"]);
});

test("people who answered in a language that was removed are a sample to choose", async () => {
  const before = await translatedStudy(["ar", "es"]);
  const earlier = await startDashboard({}, { study: before });
  const person = await (await earlier.join("?lang=ar")).finish();
  const study = await smallStudy(pseudoTranslations(await smallStudy(), ["es"]));
  await earlier.store.write((db) => saveStudy(db, study));
  const { researcher } = await startDashboard({}, { study, store: earlier.store });

  await researcher.open(`${HOME}/participants`);
  expect(researcher.text("[name=sample] [selected]")).toContain(`${editionIn(before, "ar").version} in Arabic (ar)`);
  expect(researcher.texts("tbody th")).toEqual([person.id]);
  expect((await researcher.follow("tbody a")).text(".facts")).toContain("Arabic (ar)");
});

test("each language has a link for every panel, and a preview, also as a draft", async () => {
  const study = await translatedStudy(["ar"], { fielding: { panels: [PROLIFIC] } });
  const { researcher, link } = await startDashboard({}, { study });
  await researcher.open(`${HOME}/recruiting`);
  const query = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}";
  const links = [...researcher.document.querySelectorAll("input[readonly]")].map(({ value }) => value);
  expect(links).toEqual(["", "&lang=en", "&lang=ar"].map((end) => link + query + end));

  await researcher.open(`${HOME}/preview?language=ar&page=second`);
  expect(researcher.text(".prompt")).toContain(pseudo("I would follow.", "ar"));
  for (const home of [HOME, "/edit/small"]) {
    await researcher.open(`${home}/preview`);
    await researcher.post(`${home}/preview`, { condition: "a", language: "ar" });
    expect(researcher.text()).toContain(pseudo("You may stop at any time.", "ar"));
  }
});

test("coders get the texts of every language, each marked with its own", async () => {
  const { join, draw, linkFor, store, scheme } = await startCoding(inLanguages(await codedStudy(), ["ar"]));
  for (const language of ["en", "ar"]) {
    const fields = [1, 2, 3].map((item) => [`trust_${item}_explanation`, `Written in ${language}.`]);
    await (await join(`?lang=${language}`)).finish(Object.fromEntries(fields));
  }
  await draw();
  const link = await linkFor("Ann");
  const shown = new Set();
  for (const { handle } of await readSubsample(store.reader, roundOf(scheme))) {
    const text = (await new Visitor().open(`${link}/${handle}`)).document.querySelector("blockquote");
    shown.add(`${text.getAttribute("lang")}: ${text.textContent}`);
  }
  expect(shown).toEqual(new Set(["en: Written in en.", "ar: Written in ar."]));
});

test("a copy of a study has its languages, and is deleted with all of them", async () => {
  const { researcher, publish, server, store, rows, workspace } = await startEditor();
  await researcher.open("/edit/new");
  // Another title would need translating first.
  const { title } = (await loadStudy("precios")).definition;
  await researcher.post("/edit/new", { title, from: "precios", once: researcher.valueOf("once") });
  const [, id] = /\/edit\/([^/?]+)/.exec(researcher.url);
  await publish(`/edit/${id}`);
  await simulateParticipants(store, server.context.studies.get(id), { finishers: 2, dropOutRate: 0 });
  const stored = async (table: string) => (await rows(table)).filter(({ study }) => study === id);
  expect(new Set((await stored("revisions")).map(({ language }) => language))).toEqual(new Set([null, "en"]));

  await researcher.open(`/edit/${id}/delete`);
  await researcher.post(`/edit/${id}/delete`);
  expect([await stored("revisions"), await stored("participants")]).toEqual([[], []]);
  expect(existsSync(join(workspace, id))).toBe(false);
});
