import { expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { pseudo, pseudoTranslations, translatedStudy } from "../../support/languages.js";
import { scratchStore } from "../../support/store.js";
import { smallStudy } from "../../support/study.js";
import { PROLIFIC, startSurvey, tally } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";

const serve = async (changes = {}, options = {}, languages = ["ar", "es"]) =>
  startSurvey({}, { study: await translatedStudy(languages, changes), ...options });
const languageOf = (person: Visitor) => person.attribute("html", "lang");
const choices = (person: Visitor, name: string) =>
  [...person.document.querySelectorAll("main a")].map((link) => link.getAttribute(name));
const WITH_PANEL = { fielding: { panels: [PROLIFIC] } };

test("a link names its language in any case, and a regional tag finds the language", async () => {
  const { arrive } = await serve({}, {}, ["ar", "es", "pt-BR", "pt-PT", "zh-Hans"]);
  const found = async (tag: string) => {
    const person = await arrive(`?lang=${tag}`);
    return person.action ? languageOf(person) : "choice";
  };
  const expected = { AR: "ar", "es-MX": "es", pt_br: "pt-BR", "zh-CN": "zh-Hans", "en-GB": "en" };
  const unknown = ["pt", "zh-TW", "fr", "", "%00", "constructor"].map((tag) => [tag, "choice"]);
  for (const [tag, language] of [...Object.entries(expected), ...unknown]) expect(await found(tag), tag).toBe(language);
});

test("without one, a page offers each language by its own name, the browser's first, and keeps the panel's parameters", async () => {
  const { link, rows } = await serve(WITH_PANEL);
  const person = new Visitor({ "accept-language": "fr;q=0.9, en;q=0.2, es-AR;q=0.8" });
  await person.open(`${link}?PROLIFIC_PID=p1&SESSION_ID=s1`);

  expect(choices(person, "lang")).toEqual(["es", "en", "ar"]);
  expect(choices(person, "dir")).toEqual(["ltr", "ltr", "rtl"]);
  for (const name of ["Español", "English", "العربية"]) expect(person.text).toContain(name);
  expect(person.headers).toMatchObject({ vary: "Accept-Language", "cache-control": "no-store" });

  await (await person.open(choices(person, "href")[2])).post();
  expect([languageOf(person), person.attribute("html", "dir")]).toEqual(["ar", "rtl"]);
  expect(await rows("panel_links")).toMatchObject([{ panel_id: "p1", parameters: '{"SESSION_ID":"s1"}' }]);
});

test("a language that is not ready is not offered, and its open consent form enrols nobody in another", async () => {
  const whole = pseudoTranslations(await smallStudy(), ["ar", "es", "ru"]);
  const translations = { ...whole.translations, es: whole.translations.es.slice(1) };
  const { arrive, rows } = await startSurvey({}, { study: await smallStudy({ ...whole, translations }) });
  expect(choices(await arrive("?lang=es"), "lang")).toEqual(["en", "ar", "ru"]);

  const person = await arrive("?lang=ar");
  await person.post({}, person.action.replace("lang=ar", "lang=es"));
  expect(choices(person, "lang")).toEqual(["en", "ar", "ru"]);
  expect(await rows("participants")).toEqual([]);
});

test("the language carries through declining, returning, withdrawing and errors", async () => {
  const { arrive, join, link } = await serve(WITH_PANEL);
  const seen: Visitor[] = [];
  const declining = await arrive("?PROLIFIC_PID=p0&lang=ar");
  seen.push(await declining.open(declining.attribute("main a", "href")));
  expect(declining.exitUrl).toContain("declined");
  seen.push(await arrive("?lang=ar"), await arrive("/nothing?lang=ar"));

  const cookies = new Map();
  const person = await join("?PROLIFIC_PID=p1&lang=ar", {}, cookies);
  seen.push(await arrive("?PROLIFIC_PID=p1", cookies), await arrive("?PROLIFIC_PID=p1&lang=es", cookies));
  seen.push(await new Visitor().open(`${link}/p/${person.token}?lang=es`));
  const tooLarge = await new Visitor().open(person.url, new URLSearchParams({ text: "x".repeat(60_000) }));
  expect(tooLarge.status).toBe(413);
  seen.push(tooLarge, await (await arrive("?PROLIFIC_PID=p1&lang=ar")).withdraw(), await person.withdraw());

  expect(seen.map(languageOf)).toEqual(seen.map(() => "ar"));
});

test("someone who starts again in another language keeps their condition and what was drawn for them", async () => {
  const draws = [{ id: "price", values: Array.from({ length: 40 }, (_, index) => String(index)) }];
  const { join, rowOf, study } = await serve({ ...WITH_PANEL, draws, introduction: { text: "{name} asks {price}." } });
  for (const id of ["p1", "p2", "p3"]) {
    const first = await rowOf(await join(`?PROLIFIC_PID=${id}&lang=es`));
    const second = await rowOf(await join(`?PROLIFIC_PID=${id}&lang=ar&_anew=1`));
    expect(second).toMatchObject({ condition: first.condition, restarted: 1, version: editionIn(study, "ar").version });
    expect(JSON.parse(second.presentation).draws).toEqual(JSON.parse(first.presentation).draws);
  }
});

test("a placeholder in one translation closes that language alone", async () => {
  const whole = pseudoTranslations(await smallStudy(), ["ar", "es"]);
  whole.translations.es.find(({ source }) => source === "You may stop at any time.").translation = "Soy [su nombre].";
  const { arrive } = await startSurvey({}, { study: await smallStudy(whole), publicUrl: "https://survey.example" });
  expect(choices(await arrive(), "lang")).toEqual(["en", "ar"]);
  expect((await arrive("?lang=es")).action).toBeUndefined();
  expect((await arrive("?lang=ar")).text).toContain(pseudo("You may stop", "ar"));
});

test("a panel may send its IDs as lang", async () => {
  const { arrive, rows } = await serve({ fielding: { panels: [{ id: "own", type: "link", idParameter: "lang" }] } });
  const person = await arrive("?lang=es");
  await (await person.open(choices(person, "href")[1])).post();
  expect(languageOf(person)).toBe("ar");
  expect(await rows("panel_links")).toMatchObject([{ panel_id: "es" }]);
});

test("conditions are balanced within each language, and the target counts them all", async () => {
  const { join, arrive } = await serve({ fielding: { target: 16 } });
  // Balanced over all languages, each run of four would use every condition, whatever that left for one language.
  const conditions = { en: [], ar: [], es: [] };
  for (let turn = 0; turn < 16; turn++) {
    const language = ["en", "ar", "en", "es"][turn % 4];
    conditions[language].push((await join(`?lang=${language}`)).condition);
  }
  const each = (count: number) => ({ a: count, b: count, c: count, d: count });
  expect(Object.values(conditions).map(tally)).toEqual([each(2), each(1), each(1)]);
  expect((await arrive("?lang=ar")).action).toBeUndefined();
});

test("simulated people take the languages in turn", async () => {
  const [store, study] = [await scratchStore(), await translatedStudy(["ar", "es"])];
  await simulateParticipants(store, study, { finishers: 12, dropOutRate: 0 });
  const rows = await store.reader.selectFrom("participants").select(["version", "condition"]).execute();
  const cells = ["en", "ar", "es"].flatMap((tag) => [..."abcd"].map((id) => `${editionIn(study, tag).version} ${id}`));
  expect(rows.map(({ version, condition }) => `${version} ${condition}`).sort()).toEqual(cells.sort());
});
