import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import type { Results } from "../../src/analysis/results.js";
import { digest } from "../../src/base/digest.js";
import { runJudges } from "../../src/coding/judge/judge.js";
import { planJudges } from "../../src/coding/judge/judge-plan.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { maskedId } from "../../src/humans/masked-id.js";
import { overrideExclusion } from "../../src/humans/quality.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { runProtocol } from "../../src/protocol/run-protocol.js";
import { exportStudy, readResults } from "../../src/report/export-study.js";
import { exportPackage } from "../../src/sharing/package/export-package.js";
import { writePackage } from "../../src/sharing/package/write-package.js";
import type { Store } from "../../src/store/store.js";
import { loadStudy, loadStudyWith } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";
import { startTwins, twinStudy } from "../models/twins/twinned.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy, studyFolder } from "../support/study.js";
import { DEMOGRAPHICS, EVERY_ITEM, PROLIFIC } from "../support/survey.js";
import { CODING, HOME, startDashboard } from "../web/researcher/dashboard.js";

const RUN = { concurrency: 500 };
const textsOf = (zip: Uint8Array) =>
  Object.entries(unzipSync(zip)).map(([name, bytes]) => [name, strFromU8(bytes)] as const);
const filesWith = (zip: Uint8Array, words: string) =>
  textsOf(zip).flatMap(([name, text]) => (text.includes(words) ? name : []));
const add = (store: Store, study: Study, csv: string, model?: string) =>
  importFile(store, { study, model, file: { name: "data.csv", bytes: Buffer.from(csv) } });

async function packaged(store: Store, study: Study, freeText = false) {
  const out = join(scratchFolder(), "package.zip");
  await writePackage(store, study, { out, freeText });
  return { out, zip: readFileSync(out) };
}

/** The tables, less the cells that name or quote a participant. */
const comparable = ({ tables }: Results) =>
  tables.map((table) => ({
    ...table,
    rows: table.rows.map((row) =>
      row.kind !== "model" && "respondent" in row ? { ...row, respondent: null, passage: null } : row,
    ),
  }));

/** The archive alone must give the database's tables, and its own files byte for byte. */
async function expectSameTables(store: Store, study: Study): Promise<Results> {
  const { out, zip } = await packaged(store, study);
  const folder = scratchFolder();
  const { versions, files } = await exportPackage(out, { out: folder, formats: ["csv"] });
  const original = await store.snapshot((db) => readResults(db, study));
  expect(comparable(versions[0]!)).toEqual(comparable(original));
  if (original.withoutRehearsals)
    expect(comparable(versions[0]!.withoutRehearsals!)).toEqual(comparable(original.withoutRehearsals));
  const held = unzipSync(zip);
  const differing = files.filter(
    (name) => /\.(csv|R)$/.test(name) && !readFileSync(join(folder, name)).equals(held[name]!),
  );
  expect(differing).toEqual([]);
  expect(files).toEqual(expect.arrayContaining(["answers.csv", "codebook.csv", "analysis.R"]));
  return original;
}

const filled = ({ tables }: Results) => tables.flatMap(({ id, rows }) => (rows.length > 0 ? id : []));

describe("the archive alone gives the same tables", { timeout: 300_000 }, () => {
  test("for an experiment", async () => {
    const [store, study] = [await scratchStore(), await loadStudy("deposit")];
    await simulateParticipants(store, study, { finishers: 24 });
    await runStudy(
      store,
      study,
      planSetups(study, { models: [modelSpec("simulated:a")], repeats: 2, temperatures: [1] }),
      RUN,
    );
    expect(filled(await expectSameTables(store, study))).toContain("effects");
  });

  test("for pma with a protocol and a judge", { tags: "slow" }, async () => {
    const [store, pma] = [await scratchStore(), await loadStudy("pma")];
    const { protocol } = pma.definition;
    protocol.consistency = { roles: ["none"], temperatures: [0.3], repeats: 2 };
    protocol.sensitivity = { variants: [pma.definition.models.variants[1]!.id], repeats: 1 };
    await simulateParticipants(store, pma, { finishers: 24 });
    await runProtocol(store, pma, { models: [modelSpec("simulated:a")], images: false }, RUN);
    const judge = { models: [modelSpec("simulated:judge")], repeats: 1, final: true };
    await runJudges(store, await planJudges(store.reader, pma, await loadWriters(store, pma), judge), RUN);
    const results = await expectSameTables(store, pma);
    expect(filled(results)).toEqual(expect.arrayContaining(["sae", "sae_final", "explanation_audit"]));
    expect(results.dataset.codedTexts).toHaveLength(1);
    expect(results.dataset.decisions?.length).toBeGreaterThan(2);
  });

  test("after a demographic question was reworded, and with a rehearsal beside real people", async () => {
    const store = await scratchStore();
    const worded = (text: string) => smallStudy({ demographics: [{ ...DEMOGRAPHICS[1], text }] });
    const [before, after] = [await worded("Your age?"), await worded("Your age last May?")];
    await add(store, before, "id,condition,age,trust_1,trust_2,trust_3\n1,a,30,1,2,3\n2,b,41,2,2,5");
    await add(store, after, "id,condition,age,trust_1,trust_2,trust_3\n3,a,52,4,2,3\n4,b,23,2,1,1");
    await runStudy(store, after, planSetups(after, { models: [modelSpec("simulated:a")] }), RUN);
    const { dataset, withoutRehearsals } = await expectSameTables(store, after);
    expect(dataset.study.demographics.map(({ id }) => id)).toEqual(["age_wording_1", "age"]);
    expect(withoutRehearsals).toBeDefined();
  });
});

test("people's words go in only if asked for, and panel ids never", { timeout: 120_000 }, async () => {
  const other = { id: "other", label: "Other", specify: true };
  const {
    researcher,
    store,
    study,
    join: arrive,
  } = await startDashboard({
    sections: EVERY_ITEM,
    scores: [{ id: "liking", items: ["rating", "extra"] }],
    demographics: [
      ...DEMOGRAPHICS,
      {
        id: "job",
        type: "choice",
        text: "Your job?",
        explain: "optional",
        options: [{ id: "none", label: "None" }, other],
      },
    ],
    fielding: { panels: [PROLIFIC] },
    coding: { ...CODING, audit: { rules: [{ id: "marked", phrases: ["TYPEDreason"] }] } },
  });
  const imported = "5f1e2d3c4b5a69788796a5b4";
  const words = (kind: string) =>
    `TYPED${kind} SECRET duty outcome. TYPED${kind} SECRET duty. I am panel-id-0 or ${imported}`;
  const person = await arrive("?PROLIFIC_PID=panel-id-0", {
    job: "other",
    job_other_text: words("other"),
    job_explanation: words("why"),
  });
  await person.finish({ remark: words("remark"), rating_explanation: words("reason") });
  await overrideExclusion(store, { study: study.id, id: person.id, verdict: "include", reason: words("override") });
  const row = (kind: string) =>
    `id,condition,rating,rating_explanation,extra,pick,tip,remark\n${imported},a,2,${words(kind)},3,short,5,${words(kind)}`;
  await add(store, study, row("imported"));
  await add(store, study, row("twin"), "sage");
  await runStudy(store, study, planSetups(study, { models: [modelSpec("simulated:a")] }), RUN);
  const judge = { models: [modelSpec("simulated:judge")], of: ["people"] };
  await runJudges(store, await planJudges(store.reader, study, await loadWriters(store, study), judge), RUN);

  const kinds = ["other", "why", "remark", "reason", "override", "imported", "twin"];
  const download = async (query = "") => (await researcher.download(`${HOME}/downloads/package${query}`)).body;
  const [plain, full] = [await download(), await download("?freeText=yes")];
  expect(filesWith(plain, "SECRET")).toEqual([]);
  expect(kinds.filter((kind) => filesWith(full, `TYPED${kind} SECRET`).length === 0)).toEqual([]);
  expect(filesWith(full, "SECRET")).toEqual(expect.arrayContaining(["codes.csv", "flagged_explanations.csv"]));
  expect(filesWith(plain, "Guide A is helpful.")).toContain("prompts.csv");

  const out = scratchFolder();
  await exportStudy(store, study, { out, formats: ["csv"] });
  expect(readFileSync(join(out, "answers.csv"), "utf8")).toContain(maskedId(study.id, imported));
  const { lookup } = await store.reader.selectFrom("panel_links").select("lookup").executeTakeFirstOrThrow();
  for (const secret of ["panel-id-0", lookup!, imported, maskedId(study.id, imported), person.id, "panel.example"])
    expect([...filesWith(plain, secret), ...filesWith(full, secret)], secret).toEqual([]);
});

test("twins give the same tables, with no prompt, and with their explanations only if asked for", {
  timeout: 120_000,
}, async () => {
  const study = await twinStudy();
  const { store, run, rows } = await startTwins(
    study,
    [1, 2, 3, 4].map((n) => `person-${n},low,3${n},,SECRET ${n},${n},${n},${n}`),
  );
  await run(modelSpec("simulated:a"), { confirmConsent: true });
  await store.write((db) =>
    db.updateTable("replies").set({ explanation: "EXPLAINED", text: "EXPLAINED", reasoning: "EXPLAINED" }).execute(),
  );
  const [plain, full] = [(await packaged(store, study)).zip, (await packaged(store, study, true)).zip];
  expect([...filesWith(plain, "SECRET"), ...filesWith(plain, "EXPLAINED")]).toEqual([]);
  expect(filesWith(full, "EXPLAINED")).toEqual(["replies.csv"]);

  expect(JSON.stringify(await rows("prompts"))).toContain("given SECRET");
  const [{ text }] = await rows("system_messages");
  const digests = [...(await rows("calls")), ...(await rows("setups"))].map(({ id }) => id);
  // The first line is the same for every twin, and the methods quote it. The others hold the person's answers.
  const answers = text
    .split("\n")
    .slice(1)
    .flatMap((line) => [line, JSON.stringify(line).slice(1, -1)]);
  expect(answers).not.toEqual([]);
  for (const secret of ["given SECRET", ...answers, "person-1", ...digests])
    expect(filesWith(full, secret), secret).toEqual([]);
  expect(filled(await expectSameTables(store, study)).filter((id) => id.startsWith("twin"))).not.toEqual([]);
});

test("the commands make and read an archive, and one that is not as it was made is refused", {
  timeout: 120_000,
}, async () => {
  const [store, study] = [await scratchStore(), await smallStudy()];
  await add(store, study, "id,condition,trust_1,trust_2,trust_3\n1,a,1,2,3\n2,b,2,2,5");
  const cwd = scratchFolder();
  expect(await twinpanel(["package", "small", "--out", "p.zip", "--db", store.location], { cwd })).toMatchObject({
    code: 0,
  });
  expect((await twinpanel(["export", "p.zip", "--out", "again"], { cwd })).stdout).toContain(
    "participants analysed: 2 of 2",
  );
  expect(existsSync(join(cwd, "data"))).toBe(false);

  const zip = readFileSync(join(cwd, "p.zip"));
  const edited = (name: string, from: string, to: string, withChecksum = true) => {
    const files = unzipSync(zip);
    const before = digest(files[name]!);
    files[name] = strToU8(strFromU8(files[name]!).replace(from, to));
    if (withChecksum)
      files["manifest.json"] = strToU8(strFromU8(files["manifest.json"]!).replace(before, digest(files[name]!)));
    return zipSync(files);
  };
  for (const [bytes, message] of [
    [zip.subarray(0, 500), "damaged archive"],
    [zipSync({ "a.txt": strToU8("a") }), "no replication package"],
    [edited("answers.csv", "p00001", "p00009", false), "answers.csv was changed"],
    [edited("dataset.jsonl", '["trust_1",1]', '["trust_1",9]'), "dataset.jsonl:2: 9 is no answer to trust_1"],
    [edited("dataset.jsonl", '"flags":[]', '"flags":3'), "dataset.jsonl:2: participant.flags"],
    [edited("study/study.yaml", "is right", "is left"), "holds version"],
    [edited("study/study.yaml", "title:", "titel:"), /bad\.zip.study.study\.yaml:\d+/],
    [edited("manifest.json", '"study/study.yaml"', '"../study.yaml"'), "no replication package"],
    [edited("manifest.json", '"format": 1', '"format": 2'), "newer than this one"],
  ] as const) {
    writeFileSync(join(cwd, "bad.zip"), bytes);
    await expect(exportPackage(join(cwd, "bad.zip"), { out: join(cwd, "bad") })).rejects.toThrow(message);
  }
  expect(existsSync(join(cwd, "bad"))).toBe(false);
});

test("a package opens though today's checks would refuse its study file", async () => {
  const job = { id: "job", type: "text", text: "Your job?", nonAnswers: [{ id: "unsure", label: "Don't know" }] };
  const pages = [job, { id: "hard", text: "{work} is hard." }].map((item) => ({
    id: item.id,
    groups: [{ items: [item] }],
  }));
  const folder = studyFolder({ draws: [{ id: "work", answer: "job" }], sections: [{ id: "main", pages }], scores: [] });
  await expect(loadStudy(folder)).rejects.toThrow("an otherwise");
  const [store, study] = [await scratchStore(), await loadStudyWith({ fielded: true }, folder)];
  await add(store, study, "id,condition,job,hard\n1,a,Mining,4");

  const { out } = await packaged(store, study);
  const { versions } = await exportPackage(out, { out: scratchFolder(), formats: ["csv"] });
  expect(versions[0]!.dataset.participants.map(({ answers }) => answers.get("hard"))).toEqual([4]);
});
