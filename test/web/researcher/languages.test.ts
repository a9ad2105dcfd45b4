import { expect, test } from "vitest";
import { saveStudy } from "../../../src/store/studies.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { pseudo, pseudoTranslations, translatedStudy } from "../../support/languages.js";
import { smallStudy } from "../../support/study.js";
import { PROLIFIC } from "../../support/survey.js";
import { HOME, startDashboard } from "./dashboard.js";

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
