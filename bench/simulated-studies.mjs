// Fills databases through the product's own survey, runner and judge, with simulated respondents.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import Database from "better-sqlite3";
import { simulateParticipants } from "../dist/humans/simulation/participants.js";
import {
  loadStudy,
  loadWriters,
  modelSpec,
  openStore,
  planJudges,
  planSetups,
  readPersonas,
  runJudges,
  runStudy,
} from "../dist/index.js";
import { runProtocol } from "../dist/protocol/run-protocol.js";

async function filling(path, id, fill) {
  const store = await openStore(path);
  await fill(store, await loadStudy(id));
  await store.close();
  return path;
}

export function withPeople(path, finishers, id = "pma") {
  return filling(path, id, (store, study) => simulateParticipants(store, study, { finishers, carelessRate: 0 }));
}

/** The three phases as Mansilla et al. (2026) ran them: twelve models, six also with pictures, and four go on. */
export function withProtocol(path) {
  const models = Array.from({ length: 12 }, (_, index) =>
    modelSpec(`simulated:model-${index + 1}`, { images: index < 6 }),
  );
  return filling(path, "pma", async (store, study) => {
    const outcome = await runProtocol(store, study, { models });
    if (outcome.kind !== "finished") throw new Error(`The protocol was ${outcome.kind}.`);
  });
}

/** `setups` runs of the 640 dilemmas five times over, in families of four sizes, and one judge's codes for them all. */
export function withCodedChoices(path, setups) {
  const models = Array.from({ length: Math.ceil(setups / 2) }, (_, index) =>
    modelSpec(`simulated:model-${index + 1}`, {
      family: `family-${Math.floor(index / 4) + 1}`,
      size: 2 * 3 ** (index % 4),
      capability: 40 + ((index * 17) % 50),
    }),
  );
  return filling(path, "morallens", async (store, study) => {
    const planned = planSetups(study, { models, variants: ["reason-first", "decide-first"] });
    await runStudy(store, study, planned.slice(0, setups));
    const writers = await loadWriters(store, study);
    await runJudges(store, await planJudges(store.reader, study, writers, { models: [modelSpec("simulated:judge")] }));
  });
}

/**
 * Multiplies the setups, with all their calls, replies and verdicts, under other models' or personas' names. The rows are as the
 * runner writes them, and copying them takes seconds where running them would take a quarter of an hour.
 */
export function multiplySetups(path, times, { as = "models" } = {}) {
  const db = new Database(path);
  db.pragma("synchronous = OFF");
  const last = (table) => db.prepare(`select max(number) from ${table}`).pluck().get();
  const [calls, cells, setups] = ["calls", "cells", "setups"].map(last);
  const copy = (...what) => copyRows(db, ...what);
  for (let n = 1; n < times; n++) {
    const call = `call + ${n * calls}`;
    const renamed = (column) => `replace(${column}, 'simulated:', 'simulated:copy-${n}-')`;
    db.transaction(() => {
      copy("calls", `number <= ${calls}`, { number: `number + ${n * calls}`, id: `id || '-${n}'` });
      for (const table of ["attempts", "replies"]) copy(table, `call <= ${calls}`, { call });
      copy("setups", `number <= ${setups}`, {
        number: `number + ${n * setups}`,
        id: `'${n}-' || id`,
        ...(as === "personas"
          ? { role: `role || '-${n}'` }
          : {
              traits: `replace(traits, 'family-', 'family-${n}-')`,
              ...Object.fromEntries(
                ["model", "label", "profile_name", "name"].map((column) => [column, renamed(column)]),
              ),
            }),
      });
      copy("cells", `number <= ${cells}`, { number: `number + ${n * cells}`, setup: `setup + ${n * setups}`, call });
      copy("judged_texts", `call <= ${calls}`, { respondent: `'${n}-' || respondent`, call });
    })();
  }
  db.close();
  return path;
}

/** What timed-export.mjs reports, with the seconds that its whole process took. */
export function timedExport(...args) {
  const start = performance.now();
  const output = execFileSync(process.execPath, [join(import.meta.dirname, "timed-export.mjs"), ...args]);
  return { ...JSON.parse(output), seconds: (performance.now() - start) / 1000 };
}

/** Multiplies the participants, with their answers, page times and assignments, as `multiplySetups` does setups. */
export function multiplyPeople(path, times) {
  const db = new Database(path);
  db.pragma("synchronous = OFF");
  const people = db.prepare("select max(number) from participants").pluck().get();
  db.transaction(() => {
    for (let n = 1; n < times; n++) {
      copyRows(db, "participants", `number <= ${people}`, { number: `number + ${n * people}`, id: `id || '-${n}'` });
      for (const table of ["answers", "saved_pages", "assignments"])
        copyRows(db, table, `participant <= ${people}`, { participant: `participant + ${n * people}` });
    }
  })();
  db.close();
  return path;
}

/** Ten models, each as the same few personas. */
export function withPersonas(path, id, personas) {
  const models = Array.from({ length: 10 }, (_, index) => modelSpec(`simulated:model-${index + 1}`));
  return filling(path, id, async (store, study) => {
    const choices = { models, personas: await readPersonas(personas, study) };
    await runStudy(store, study, planSetups(study, choices));
  });
}

function copyRows(db, table, original, changes) {
  const columns = db.pragma(`table_info(${table})`).map(({ name }) => changes[name] ?? `"${name}"`);
  db.exec(`insert into ${table} select ${columns} from ${table} where ${original}`);
}
