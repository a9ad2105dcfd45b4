import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { changedWords } from "../../src/base/words/changed-words.js";
import { runJudges } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { currentRound } from "../../src/coding/round.js";
import { simulateCoders } from "../../src/coding/simulated-coders.js";
import { drawSubsample } from "../../src/coding/subsample.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { splitNotice } from "../../src/humans/splits.js";
import { chooseTwins } from "../../src/jobs/twins.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { runProtocol } from "../../src/protocol/run-protocol.js";
import { exportStudy } from "../../src/report/export-study.js";
import { methodsText } from "../../src/report/text/methods.js";
import { exportPackage } from "../../src/sharing/package/export-package.js";
import { writePackage } from "../../src/sharing/package/write-package.js";
import { chooseCodebook } from "../../src/study/codebook.js";
import { differenceBetween } from "../../src/study/differences.js";
import { fileOf } from "../../src/study/load.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";
import { startSurvey, tally } from "../support/survey.js";
import { CODING, HOME } from "../web/researcher/dashboard.js";
import { startEditor } from "../web/researcher/editing.js";

const DISCLOSURE = "A language model is told one of your answers.";
const page = (text: string, item = {}, more = {}) => ({
  id: "p",
  groups: [
    {
      items: [
        { id: "q", text, ...item },
        { id: "r", text: "{name} is calm." },
      ],
    },
  ],
  ...more,
});
const worded = (text: string, changes = {}) =>
  smallStudy({
    consent: DISCLOSURE,
    sections: [{ id: "s", pages: [page(text)] }],
    scores: [{ id: "mood", items: ["q"] }],
    models: { twins: { disclosure: DISCLOSURE, answers: ["r"] } },
    coding: CODING,
    ...changes,
  });
const [TYPO, MENDED] = ["I am hapy.", "I am happy."];

/** The study with its typo, without it, and with the edit declared. */
async function edited(changes = {}) {
  const [typo, mended] = [await worded(TYPO), await worded(MENDED, changes)];
  const declared = await worded(MENDED, { ...changes, corrections: [{ from: typo.version, to: mended.version }] });
  return { store: await scratchStore(), typo, mended, declared };
}

async function answer(store, study, people: number) {
  const survey = await startSurvey({}, { store, study });
  for (let count = 0; count < people; count++) await (await survey.join()).finish();
}

async function exported(store, study, version?: string) {
  const out = scratchFolder();
  const { versions } = await exportStudy(store, study, { out, formats: ["csv"], version });
  const column = (file: string, name: string) => {
    const [head, ...rows] = readFileSync(join(out, file), "utf8")
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    return rows.map((row) => row[head.indexOf(name)]);
  };
  return { versions, dataset: versions[0].dataset, methods: methodsText(versions[0]).join(" "), column };
}

const ask = async (store, study, choices = {}, options = {}) => {
  const notices: string[] = [];
  const planned = planSetups(study, { models: [modelSpec("simulated:a")], ...choices });
  await runStudy(store, study, planned, { pilot: false, onNotice: (line) => notices.push(line), ...options });
  return notices.join(" ");
};

test("the line that the notice gives joins a split sample after the fact, and deleting it parts them again", async () => {
  const { store, typo, mended } = await edited();
  await answer(store, typo, 3);
  await answer(store, mended, 2);
  await expect(exported(store, mended)).rejects.toThrow(/Several versions[\s\S]*corrections: \[/);

  const notice = await splitNotice(store.reader, mended);
  expect(notice).toContain("3 participants");
  const declared = await worded(MENDED, parse(notice.split("\n").at(-1)));
  expect([declared.version, await splitNotice(store.reader, declared)]).toEqual([mended.version, ""]);

  const { dataset, methods, column } = await exported(store, declared);
  expect(dataset.participants).toHaveLength(5);
  expect(methods).toContain("“hapy.” became “happy.” in 1 place");
  expect(methods).toContain("3 answered before this correction and 2 after it");
  for (const file of ["participants.csv", "scores.csv"])
    expect(tally(column(file, "version"))).toEqual({ [typo.version]: 3, [mended.version]: 2 });
  expect((await exported(store, declared, "all")).versions).toHaveLength(1);
  expect((await exported(store, mended, "all")).versions).toHaveLength(2);
});

test("a chain of corrections is one sample, and a later edit that nobody declared stays out of it", async () => {
  const { store, typo, mended } = await edited();
  const [third, fourth] = [await worded("I feel happy."), await worded("I am sad.")];
  for (const study of [typo, mended, third, fourth]) await answer(store, study, 1);
  const corrections = [
    { from: typo.version, to: mended.version },
    { from: mended.version, to: third.version },
  ];
  const { versions } = await exported(store, await worded("I am sad.", { corrections }), "all");

  expect(versions.map(({ dataset }) => dataset.participants.length)).toEqual([1, 3]);
  expect(methodsText(versions[1]).join(" ")).toMatch(
    /1 answered before .* 2 after.*“am” became “feel”.*2 answered before/,
  );
});

test("conditions are balanced over a correction", async () => {
  const { store, typo, declared } = await edited();
  for (const study of [typo, declared]) await answer(store, study, 2);
  const { participants } = await store.snapshot((db) => readDataset(db, declared));
  expect(tally(participants.map(({ condition }) => condition))).toEqual({ a: 1, b: 1, c: 1, d: 1 });
  const [, , third] = await store.reader.selectFrom("assignments").select("counts").orderBy("participant").execute();
  expect(JSON.parse(third.counts).filter(({ overall }) => overall === 1)).toHaveLength(2);
});

const LABELS = ["Never", "Rarely", "Sometimes", "Often", "Always"];
const choice = (...ids: string[]) => ({ type: "choice", options: ids.map((id) => ({ id, label: `Label ${id}` })) });
const withPage = (...given: Parameters<typeof page>) => ({
  sections: [{ id: "s", pages: [page(...given)] }],
  scores: [],
});

test.each([
  ["the scale of item q", {}, { scales: { agreement: { min: 1, max: 4, labels: LABELS.slice(1) } } }],
  ["“Always” moved from point 5 of item q", {}, { scales: { agreement: { max: 5, labels: LABELS.toReversed() } } }],
  ["the items of page p changed from q, r to z, r", {}, withPage(TYPO, { id: "z" })],
  ["the type of item q", {}, withPage(TYPO, choice("x", "y"))],
  ["the options of item q", withPage(TYPO, choice("x", "y")), withPage(TYPO, choice("x", "y", "z"))],
  ["settings of item q", withPage(TYPO, { type: "slider" }), withPage(TYPO, { type: "slider", max: 10 })],
  ["the rule for screening out after page p", {}, withPage(TYPO, {}, { screenOutIf: { item: "q", max: 1 } })],
  ["the conditions changed", {}, { conditions: ["a", "b"].map((id) => ({ id, vars: { name: id } })) }],
  [
    "in condition a to page introduction in condition b",
    {},
    { conditions: ["b", "a", "c", "d"].map((id, place) => ({ id, vars: { name: `Guide ${"ABCD"[place]}` } })) },
  ],
])("structure differs: %s", async (named, before, after) => {
  const difference = differenceBetween(await worded(TYPO, before), await worded(TYPO, after));
  expect(difference.kind).toBe("structure");
  expect(difference.difference).toContain(named);
});

test("a declaration across a change of structure is refused by serve, run and export, even through an unknown version", async () => {
  const scales = { agreement: { min: 1, max: 4, labels: LABELS.slice(1) } };
  const { store, typo, mended, declared } = await edited({ scales });
  await answer(store, typo, 1);
  const corrections = [typo, mended].map(({ version }) => ({ from: version, to: "abcdefabcdef" }));
  for (const study of [declared, await worded(MENDED, { scales, corrections })]) {
    for (const attempt of [() => answer(store, study, 1), () => ask(store, study), () => exported(store, study)])
      await expect(attempt()).rejects.toThrow("the scale of item q changed from 1 to 5");
  }
  expect(await splitNotice(store.reader, mended)).toContain("cannot be joined: the scale of item q");
});

test("a model's replies to the earlier words count once: until it has answered the corrected ones in full", async () => {
  const { store, typo, declared } = await edited();
  await ask(store, typo, { repeats: 2 });
  const versionsOf = async () => {
    const { dataset, column, methods } = await exported(store, declared);
    expect(dataset.setups).toHaveLength(1);
    return { seen: tally(column("model_respondents.csv", "version")), methods };
  };
  // Four conditions, twice.
  expect((await versionsOf()).seen).toEqual({ [typo.version]: 8 });
  expect((await versionsOf()).methods).toContain("were given to wording 1");

  expect(await ask(store, declared, { repeats: 2 }, { limit: 1 })).toContain("take the place of those");
  expect((await versionsOf()).seen).toEqual({ [typo.version]: 8 });
  await ask(store, declared, { repeats: 2 });
  expect((await versionsOf()).seen).toEqual({ [declared.version]: 8 });
  expect((await versionsOf()).methods).toContain("its answers to wording 1 (1 setup, with up to 2 repeats)");
});

test("twins from before and after a correction are one sample, and none is asked twice", async () => {
  const { store, typo, declared } = await edited();
  const askTwins = async (study) => ask(store, study, await store.snapshot((db) => chooseTwins(db, study)));
  await answer(store, typo, 2);
  await askTwins(typo);
  await answer(store, declared, 1);

  expect(await askTwins(declared)).toContain("Not asked again: 2 twins");
  const { setups } = await store.snapshot((db) => readDataset(db, declared));
  expect(setups.map(({ respondents }) => respondents.map(({ version }) => version))).toEqual([
    [typo.version, typo.version, undefined],
  ]);
});

test("coding that began before a correction goes on, and a judge of both versions is one judge", async () => {
  const { store, typo, mended, declared } = await edited();
  const schemeOf = (study) => ({ study, codebook: chooseCodebook(study) });
  for (const [study, model] of [
    [typo, "simulated:a"],
    [mended, "simulated:b"],
  ] as const) {
    await ask(store, study, { models: [modelSpec(model)], repeats: 1 });
    const writers = await loadWriters(store, study);
    const judges = await planJudges(store.reader, study, writers, { models: [modelSpec("simulated:judge")] });
    await runJudges(store, judges, { pilot: false });
  }
  await drawSubsample(store, schemeOf(typo), await loadWriters(store, typo));
  await simulateCoders(store, schemeOf(typo));

  await drawSubsample(store, schemeOf(declared), await loadWriters(store, declared));
  expect((await currentRound(store.reader, schemeOf(declared))).version).toBe(typo.version);
  const { codedTexts } = await store.snapshot((db) => readDataset(db, declared));
  // Two models in four conditions.
  expect(codedTexts.filter(({ coder }) => coder.kind === "judge").map(({ rankings }) => rankings.size)).toEqual([8]);
  expect(codedTexts.filter(({ coder }) => coder.kind === "person")).toHaveLength(2);
});

test("imported models' rows from both sides of a correction count once if they are the same, and are all kept if not", async () => {
  const { store, typo, mended, declared } = await edited();
  const bring = (study, rows: string) => {
    const bytes = Buffer.from(`id,condition,q,r\n${rows}`);
    return importFile(store, { study, file: { name: "rows.csv", bytes }, model: "other", twins: false });
  };
  await bring(typo, "1,a,1,1\n2,a,2,2\n");
  await bring(mended, "1,a,1,1\n2,a,5,5\n3,b,3,3\n");

  const { setups } = await store.snapshot((db) => readDataset(db, declared));
  expect(setups.map(({ model, respondents }) => [model, respondents.map(({ answers }) => answers.get("q"))])).toEqual([
    ["other", [1, 2, 3]],
    [`other (version ${mended.version})`, [5]],
  ]);
});

test("the protocol's decisions outlast a correction, and running it again doubles no setup", async () => {
  const { store, typo, declared } = await edited();
  const request = { models: [modelSpec("simulated:a"), modelSpec("simulated:b")] };
  const read = (study) => store.snapshot((db) => readDataset(db, study));
  await answer(store, typo, 4);
  const first = await runProtocol(store, typo, request, { pilot: false });
  const before = await read(typo);

  expect(before.decisions.length).toBeGreaterThan(0);
  expect((await read(declared)).decisions).toEqual(before.decisions);
  expect((await runProtocol(store, declared, request, { pilot: false })).kind).toBe(first.kind);
  const names = (await read(declared)).setups.map(({ model, role, variant, temperature }) =>
    [model, role, variant, temperature].join(),
  );
  expect(names.filter((name) => name.includes("(version"))).toEqual([]);
  expect(new Set(names).size).toBe(names.length);
});

test("a replication package holds the whole sample, and gives the same methods", async () => {
  const { store, typo, declared } = await edited();
  await answer(store, typo, 2);
  await answer(store, declared, 1);
  const out = join(scratchFolder(), "package.zip");
  await writePackage(store, declared, { out });

  const [results] = (await exportPackage(out, { out: scratchFolder(), formats: ["csv"] })).versions;
  expect(methodsText(results).join(" ")).toMatch(
    /“hapy.” became “happy.”.*2 answered before this correction and 1 after/,
  );
});

test("Publish declares a correction, the dashboard then shows one sample, and Publish takes it back", async () => {
  const { researcher, edit, home, live, study, join: enrol } = await startEditor({ study: await worded(TYPO) });
  const publish = async (box: string) => {
    await researcher.open(`${home}/publish`);
    const text = researcher.text("#corrections");
    await researcher.post(`${home}/publish`, { shown: researcher.valueOf("shown"), [box]: researcher.valueOf(box) });
    return text;
  };
  const listed = async () => (await researcher.open(`${HOME}/participants`)).texts("tbody tr").length;
  await (await enrol()).finish();
  const item = "sections.0.pages.0.groups.0.items.0";
  await edit(item, { [`${item}.text`]: MENDED });

  expect(await publish("join")).toContain("answered by 1 participant: “hapy.” became “happy.” in item q");
  await (await enrol()).finish();
  const declared = () => parse(readFileSync(fileOf(study), "utf8")).corrections;
  expect([declared(), await listed()]).toEqual([[{ from: study.version, to: live().version }], 2]);

  await publish("takeBack");
  expect([declared(), await listed()]).toEqual([undefined, 1]);
});

test("the changed words of a text are found wherever they stand", () => {
  expect(changedWords("a hapy day for teh big dog", "a happy day for the dog today")).toEqual([
    ["hapy", "happy"],
    ["teh big", "the"],
    ["", "today"],
  ]);
});
