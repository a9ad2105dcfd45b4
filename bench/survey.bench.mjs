// Whole page cycles (submit, then load the next page) of 500 people who take the moral-agency study without a pause.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { Client } from "undici";
import { stringify } from "yaml";
import { simulateParticipants } from "../dist/humans/simulation/participants.js";
import { loadStudy, openStore } from "../dist/index.js";
import { median, quantile } from "../dist/stats/index.js";
import { alternate, report, scaled, scratchFolder, seconds } from "./measure.mjs";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const [PEOPLE, STORED, ORIGINALS] = [scaled(500), scaled(50_000), scaled(100)];
const folder = scratchFolder();
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

function start(...args) {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"] });
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  children.add(child);
  const ended = once(child, "close").then(([code]) => {
    children.delete(child);
    if (code) throw new Error(errors);
  });
  return { child, ended };
}

async function startServer(...args) {
  const { child, ended } = start(...args);
  const [printed] = await Promise.race([once(child.stdout, "data"), ended]);
  return /running at (\S+)/.exec(printed)[1];
}

/** Copies of simulated finishers, marked real in this scratch file so that assignment has to count them. */
async function fill(path) {
  const store = await openStore(path);
  await simulateParticipants(store, await loadStudy("pma"), { finishers: ORIGINALS, dropOutRate: 0 });
  await store.close();
  const db = new Database(path);
  db.pragma("synchronous = OFF");
  const copies = Math.round(STORED / ORIGINALS);
  const copy = (table, owner, changed) => {
    const columns = db.pragma(`table_info(${table})`).map(({ name }) => changed[name] ?? name);
    db.exec(`WITH RECURSIVE copies(shift) AS (
        SELECT ${ORIGINALS} UNION ALL SELECT shift + ${ORIGINALS} FROM copies LIMIT ${copies - 1})
      INSERT INTO ${table} SELECT ${columns} FROM copies CROSS JOIN ${table} WHERE ${owner} <= ${ORIGINALS}`);
  };
  db.exec(`UPDATE participants SET origin = 'real'; UPDATE finishers SET origin = 'real', total = total * ${copies}`);
  copy("participants", "number", { number: "number + shift", id: "id || '-' || shift" });
  const participant = "participant + shift";
  copy("tokens", "participant", { participant, number: "NULL", digest: "lower(hex(randomblob(32)))" });
  for (const table of ["answers", "saved_pages", "assignments"]) copy(table, "participant", { participant });
  const stored = db.prepare("SELECT count(*) FROM participants WHERE status = 'complete'").pluck().get();
  if (stored !== copies * ORIGINALS) throw new Error(`The database holds ${stored} finishers.`);
  db.close();
}

/** The same pages and items, each behind a rule on an earlier answer that everyone meets, and in shuffled groups. */
async function withBranches(target) {
  const { definition, items } = await loadStudy("pma");
  const study = structuredClone(definition);
  const first = items[0].id;
  const showIf = { item: "age", min: 18 };
  for (const [index, section] of study.sections.entries()) {
    section.showIf = index === 0 ? showIf : { all: [showIf, { item: first, min: 1 }] };
    for (const group of section.pages.flatMap(({ groups }) => groups)) group.shuffle = true;
  }
  cpSync(join(import.meta.dirname, "../survey-definitions/pma"), target, { recursive: true });
  writeFileSync(join(target, "study.yaml"), stringify(study));
  return target;
}

async function arrive(url) {
  const client = new Client(url);
  const load = async (path) => (await client.request({ method: "GET", path })).body.text();
  return { client, load, html: await load("/s/pma") };
}

async function takePart({ client, load, html }, latencies, see = () => {}) {
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  for (let pages = 0; ; pages++) {
    see(html);
    const path = /action="([^"]+)"/.exec(html)?.[1].replaceAll("&amp;", "&");
    if (!path) {
      if (pages !== 20) throw new Error(`A participant stopped after ${pages} pages: ${html}`);
      return client.close();
    }
    const fields = [...html.matchAll(/type="radio" name="(\w+)" value="(1|female)"/g)];
    const answers = fields.map(([, name, value]) => `${name}=${value === "1" ? 1 + (latencies.length % 7) : value}`);
    const body = [...answers, ...(html.includes('name="age"') ? ["age=30"] : [])].join("&");
    const began = performance.now();
    const saved = await client.request({ method: "POST", path, headers, body });
    await saved.body.dump();
    if (saved.statusCode !== 303) throw new Error(`A page was answered with ${saved.statusCode}.`);
    html = await load(saved.headers.location);
    latencies.push(performance.now() - began);
  }
}

/** All connect first. A busy server accepts slowly, and those left waiting would shorten the others' cycles unseen. */
async function crowd(url, size = PEOPLE) {
  const people = await Promise.all(Array.from({ length: size }, () => arrive(url)));
  const latencies = [];
  const elapsed = await seconds(() => Promise.all(people.map((person) => takePart(person, latencies))));
  return { rate: latencies.length / elapsed, p99: quantile(latencies, 0.99) };
}

/** Over the pages of enough people to meet every condition, each as if nothing were cached. */
async function heaviestPage(url) {
  const pages = [];
  for (let person = 0; person < 8; person++) await takePart(await arrive(url), [], (html) => pages.push(html));
  const loadedBy = (html) =>
    [...html.matchAll(/<(?:link|img|script)[^>]* (?:href|src)="([^"]+)"/g)].map(([, path]) => path);
  const bytes = new Map();
  for (const path of new Set(pages.flatMap(loadedBy))) {
    const response = await fetch(url + path);
    if (!response.ok) throw new Error(`${path} was answered with ${response.status}.`);
    bytes.set(path, (await response.arrayBuffer()).byteLength);
  }
  return Math.max(
    ...pages.map((html) => loadedBy(html).reduce((sum, path) => sum + bytes.get(path), Buffer.byteLength(html))),
  );
}

/** Keeps an export of the large database going for as long as `work` takes. */
async function whileExporting(database, work) {
  let [running, working] = [null, true];
  const exporting = (async () => {
    for (let run = 0; working; run++) {
      running = start(MAIN, "export", "pma", "--db", database, "--out", join(folder, `export-${run}`));
      running.child.stdout.resume();
      await running.ended;
    }
  })();
  // By then the export has loaded its modules and holds the database open.
  const result = await Promise.race([sleep(2000).then(work), exporting]);
  working = false;
  running.child.kill("SIGKILL");
  await exporting;
  return result;
}

const large = join(folder, "large.db");
await fill(large);
const serve = (database, study = "pma") =>
  startServer(MAIN, "serve", study, "--port", "0", "--rate-limit", "100000", "--db", database);
const urls = [
  await startServer(join(import.meta.dirname, "survey-baseline.mjs"), join(folder, "baseline.db")),
  await serve(join(folder, "empty.db")),
  await serve(large),
  await serve(join(folder, "branches.db"), await withBranches(join(folder, "branches"))),
];
for (const url of urls) await crowd(url, scaled(50));

const [baselineUrl, emptyUrl, largeUrl, branchedUrl] = urls;
const baselineP99s = [];
const [baseline, empty, filled, branched, p99] = await alternate(
  [
    async () => {
      const { rate, p99 } = await crowd(baselineUrl);
      baselineP99s.push(p99);
      return rate;
    },
    async () => (await crowd(emptyUrl)).rate,
    async () => (await crowd(largeUrl)).rate,
    async () => (await crowd(branchedUrl)).rate,
    async () => (await whileExporting(large, () => crowd(largeUrl))).p99,
  ],
  3,
);

const against = (rate) => `${Math.round(rate)} against ${Math.round(baseline)} cycles a second`;
report(`page cycles of ${PEOPLE} people, to the baseline`, empty / baseline, { atLeast: 0.7, detail: against(empty) });
report(`the same with ${STORED} finishers stored`, filled / baseline, { atLeast: 0.7, detail: against(filled) });
report("the same on a study with branches", branched / baseline, { atLeast: 0.7, detail: against(branched) });
report("p99 of a cycle during an export, to the baseline's without one", p99 / median(baselineP99s), {
  atMost: 2,
  detail: `${Math.round(p99)} against ${Math.round(median(baselineP99s))} ms`,
});
report("heaviest page with its picture and styles, uncompressed", (await heaviestPage(emptyUrl)) / 1000, {
  unit: "kB",
  atMost: 100,
});
process.exit();
