import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { languageNotices } from "../../src/jobs/language-notices.js";
import { runJob } from "../../src/jobs/run-job.js";
import { readPersonas } from "../../src/models/personas.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { streamReplies } from "../../src/models/replies.js";
import { estimateStudy } from "../../src/models/run-study.js";
import { editionIn } from "../../src/study/languages/editions.js";
import { wordingOf } from "../../src/study/prompt-variants.js";
import { twinpanel } from "../support/command.js";
import { EVERY_WIDGET } from "../support/every-widget.js";
import { pseudo, pseudoTranslations, translatedFolder, translatedStudy } from "../support/languages.js";
import { scratchFolder } from "../support/scratch.js";
import { smallStudy } from "../support/study.js";
import { replyTo, startBatches } from "./batch/batches.js";
import { mockKeys, startMock } from "./providers/mock-servers.js";
import { rating, SMALL_CALLS, startLab } from "./running.js";

const PRICE = { price: { input: 1000, output: 1000 } };
const isGreek = ({ user }) => /\p{sc=Greek}/u.test(user);

/** The small study in Greek and Welsh, with the Greek of one text mended. */
async function mended(source: string) {
  const languages = pseudoTranslations(await smallStudy(), ["el", "cy"]);
  languages.translations.el.find((entry) => entry.source === source).translation += " ξανά";
  return smallStudy(languages);
}

test("adding a language resends no call, and its setups keep the model's name", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  await lab.run(mock.spec());
  lab.study = await translatedStudy(["el", "cy"]);
  const totals: number[] = [];

  const { setups, notices } = await lab.run(mock.spec(), { languages: ["all"], onStart: (n) => totals.push(n) });

  const sent = mock.requests.slice(SMALL_CALLS);
  expect([sent.length, sent.filter(isGreek).length, totals]).toEqual([2 * SMALL_CALLS, SMALL_CALLS, [2 * SMALL_CALLS]]);
  for (const { user } of sent.filter(isGreek)) expect(user).not.toMatch(/[a-z]{2}/i);
  expect([new Set(setups.map(({ name }) => name)).size, notices]).toEqual([1, []]);
  expect((await lab.status()).setups.map(({ language, calls }) => [language, calls.rated])).toEqual(
    ["en", "el", "cy"].map((language) => [language, SMALL_CALLS]),
  );
  let replies = 0;
  for await (const { value } of streamReplies(lab.store.reader, lab.study)) replies += Number(value === 4);
  expect(replies).toBe(3 * SMALL_CALLS);
});

test("mending a translation resends only the prompts that hold it, and says what that costs", async () => {
  const [lab, mock] = [await startLab(await translatedStudy(["el", "cy"])), await startMock("openai", rating(4))];
  const choices = { models: [mock.spec("mock", PRICE)], languages: ["all"] };
  await lab.run(choices.models, choices);
  lab.study = await mended("I would follow.");
  const [{ calls, mostUsd }] = await estimateStudy(lab.store.reader, lab.study, planSetups(lab.study, choices));

  const { notices } = await lab.run(choices.models, choices);

  // One of three items, in four conditions.
  expect(calls).toBe(4);
  expect(mock.requests.slice(3 * SMALL_CALLS).map(({ user }) => user.includes("ξανά"))).toEqual(Array(4).fill(true));
  expect(notices).toEqual([
    expect.stringMatching(/^In el: The wording has changed since .* 4 new calls, .* other 8 calls keep their replies/),
  ]);
  expect(notices[0]).toContain(`$${mostUsd.toFixed(2)}`);
  expect((await lab.run(choices.models, { ...choices, repeats: 2 })).notices).toEqual([]);
});

test("two languages with the same words each get replies of their own, under one limit", async () => {
  const { translations } = pseudoTranslations(await smallStudy(), ["en-GB"]);
  const same = translations["en-GB"].map(({ source }) => ({ source, translation: source }));
  const lab = await startLab({ languages: ["en", "en-GB"], translations: { "en-GB": same } });
  const mock = await startMock("openai", rating(4));

  await lab.run(mock.spec(), { languages: ["en", "EN-gb"], limit: SMALL_CALLS + 5 });

  expect([mock.requests.length, new Set(mock.requests.map(({ user }) => user)).size]).toEqual([17, SMALL_CALLS]);
});

test("a translation of edited prompts has the name of the edited ones", async () => {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  const edited = { models: { prompt: { instruction: "Say what you think." } } };
  await lab.run(mock.spec());
  lab.study = await translatedStudy(["el"], edited);

  const { setups } = await lab.run(mock.spec(), { languages: ["all"] });

  expect(setups.map(({ name }) => name)).toEqual(Array(2).fill(`${mock.spec().id} (edit 2)`));
});

test("the command asks a simulated model in the chosen languages, and names them", async () => {
  const [folder, cwd] = [await translatedFolder(["ar", "cy"]), scratchFolder()];
  const run = (...flags: string[]) => twinpanel(["run", folder, "--model", "simulated:one", ...flags], { cwd });

  expect((await run("--language", "fr")).stderr).toContain('has no language "fr". It has en, ar, cy.');
  expect((await run("--language", "ar", "cy", "--dry-run")).stdout).toMatch(/language ar[\s\S]*24 calls would be sent/);
  const { stdout } = await run("--language", "ar", "cy");

  expect(stdout).toMatch(/simulated:one +ar +none +baseline +0 +12 +12 /);
  expect(stdout).toMatch(/simulated:one +cy +none +baseline +0 +12 +12 /);
  expect((await twinpanel(["status"], { cwd })).stdout).toMatch(/Version \w+ \(ar\)/);
});

test("conversations in batch files go on in their own language", async () => {
  const study = await translatedStudy(["el"]);
  const batches = await startBatches({ languages: ["all"], asking: "conversation" }, study);

  for (const turn of [1, 2, 3]) {
    const { requests } = await batches.write();
    const asked = requests.map(({ body }) => body.messages.filter(({ role }) => role === "user"));
    const scripts = asked.map((turns) => turns.map(({ content }) => (isGreek({ user: content }) ? "el" : "en")).join());
    expect(scripts).toEqual(["en", "el"].flatMap((language) => Array(4).fill(Array(turn).fill(language).join())));
    await batches.read([requests.map((request) => replyTo(request))]);
  }

  expect((await batches.write()).requests).toEqual([]);
});

test("a simulated model's ratings shift a little with the language", async () => {
  const lab = await startLab(await translatedStudy(["el", "cy", "ar"]));
  await lab.run(modelSpec("simulated:one"), { languages: ["all"] });

  const [own, ...others] = await Promise.all([0, 1, 2, 3].map((setup) => lab.values(setup) as Promise<number[]>));

  // The shift is at most a tenth of the scale, which can move a rating by one point.
  const shifts = others.flatMap((values) => values.map((value, place) => Math.abs(value - own[place])));
  expect([shifts.length, Math.max(...shifts)]).toEqual([3 * SMALL_CALLS, 1]);
});

test("every kind of item is answered and read under the shipped words", { tags: ["slow"] }, async () => {
  const languages = ["es", "de", "fr", "pt", "ar", "zh"];
  const lab = await startLab(await translatedStudy(languages, EVERY_WIDGET));

  for (const asking of ["item", "conversation", "questionnaire"] as const)
    await lab.run(modelSpec("simulated:one"), { languages, asking });

  const states = new Map<string, Set<string>>();
  for await (const { setup, state } of streamReplies(lab.store.reader, lab.study))
    states.set(setup, (states.get(setup) ?? new Set()).add(state === "refused" ? "rated" : state));
  expect([...states.values()]).toEqual(Array(3 * languages.length).fill(new Set(["rated"])));
});

test("judges and embeddings take the explanations of every language", async () => {
  const codes = ["outcome", "duty"].map((id) => ({ id, label: id, definition: `It argues from ${id}.` }));
  const codebooks = [{ id: "reasons", title: "Reasons", instructions: "Give each code that fits.", codes }];
  const lab = await startLab(await translatedStudy(["el"], { coding: { codebooks } }));
  await lab.run((await startMock("openai", rating(4))).spec(), { languages: ["all"], repeats: 2 });
  const events: any[] = [];
  const job = (spec) =>
    runJob(spec, (one) => events.push(one), { study: lab.study, database: lab.store.location, env: mockKeys });

  await job({ command: "judge", models: [modelSpec("simulated:judge")] });
  expect(events.at(-1).judges).toMatchObject([{ coded: 2 * 2 * SMALL_CALLS, left: 0 }]);
  await job({ command: "embed", embedder: (await startMock("openai")).spec("vectors") });
  expect(events.at(-1).embedding.units).toBe(2 * SMALL_CALLS);
});

describe("personas", () => {
  const options = [
    { id: "f", label: "Woman" },
    { id: "m", label: "Man" },
  ];
  const demographics = [
    { id: "age", type: "number", text: "How old are you?" },
    { id: "gender", type: "choice", text: "Your gender", options },
  ];
  const models = [modelSpec("simulated:one")];
  const greek = (text: string) => pseudo(text, "el");
  const read = (study, csv: string) => readPersonas(join(scratchFolder({ "p.csv": csv }), "p.csv"), study);
  const asked = async (study, csv: string, choices = {}) =>
    planSetups(study, { models, personas: await read(study, csv), ...choices });
  const systems = (setups) => setups.map(({ language, role }) => [role.id, language, role.system]);

  test("a row's language decides its edition, whose words the model reads", async () => {
    const study = await translatedStudy(["el", "cy"], { demographics });
    const rows = ["a,34,Woman,English", "b,35,woman,el", "c,36,m,Ελληνικά", `d,37,${greek("Man")},greek`, "e,38,f,"];
    const planned = await asked(study, ["id,age,gender,Language", ...rows].join("\n"), { languages: ["en"] });

    const inGreek = (age: number, gender: string) =>
      [
        wordingOf(editionIn(study, "el").definition.models).persona,
        `${greek("How old are you?")} ${age}`,
        `${greek("Your gender")}: ${greek(gender)}`,
      ].join("\n");
    expect(systems(planned)).toEqual([
      ["a", "en", "Answer as the person described here would.\nage: 34\ngender: Woman"],
      ["e", "en", "Answer as the person described here would.\nage: 38\ngender: f"],
      ["b", "el", inGreek(35, "Woman")],
      ["c", "el", inGreek(36, "Man")],
      ["d", "el", inGreek(37, "Man")],
    ]);
    expect(planned[4].role.columns).toEqual({ age: "37", gender: "Man", Language: "el" });
    expect(languageNotices(study, ["en"], planned)).toEqual([
      expect.stringContaining("1 persona in en, 3 personas in el"),
    ]);
    await expect(read(study, "id,age,language\na,30,el\nb,30,Polish")).rejects.toThrow(
      /p\.csv:3: language must be empty or one of the study's languages \(en, el, cy\), not "Polish"/,
    );
  });

  test("with one language the column is a trait, and adding a language changes no other persona's setup", async () => {
    const [one, two] = [await smallStudy({ demographics }), await translatedStudy(["el"], { demographics })];
    expect((await read(one, "id,language\na,Polish"))[0].system).toMatch(/\nlanguage: Polish$/);

    const csv = "id,gender,job\na,Woman,nurse";
    const [[before], after] = [await asked(one, csv), await asked(two, csv, { languages: ["all"] })];
    expect(after.map(({ id, language }) => [id === before.id, language])).toEqual([
      [true, "en"],
      [false, "el"],
    ]);
    expect(languageNotices(two, ["all"], after)).toEqual([expect.stringContaining("In el, the personas' job is sent")]);
  });

  test("the study's persona text is filled with that language's labels", async () => {
    const study = await translatedStudy(["el"], { demographics, models: { persona: "You are a {gender} of {age}." } });
    expect(systems(await asked(study, "id,age,gender\na,34,f", { languages: ["el"] }))).toEqual([
      ["a", "el", greek("You are a Woman of 34.")],
    ]);
  });

  test("conditions are balanced, and personas screened, in each language", async () => {
    const fielding = { eligibility: [{ item: "gender", oneOf: ["f"] }] };
    const study = await translatedStudy(["el"], { demographics, fielding });
    // Languages alternate, and every third row is a man: 4 women in each language.
    const rows = Array.from({ length: 12 }, (_, n) => `p${n},${n % 3 ? "Woman" : "Man"},${n % 2 ? "el" : "en"}`);

    const planned = await asked(study, ["id,gender,language", ...rows].join("\n"), { assign: true });

    expect(planned.map(({ language, assigned }) => `${language} ${assigned}`).sort()).toEqual(
      ["el", "en"].flatMap((language) => [..."abcd"].map((condition) => `${language} ${condition}`)),
    );
    expect(planned.map(({ role }) => role.columns.gender)).toEqual(Array(8).fill("Woman"));
  });
});
