// Makes test/fixtures/stored/<last migration>/: a database with every kind of record, and what it exports.
// All of it is made up. It needs a build and PostgreSQL's server programs. An argument names another parent folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { zipSync } from "fflate";
import { MIGRATIONS } from "../dist/store/migrate.js";
import { startPostgres } from "../test/support/postgres.mjs";
import { completion, startMockModels } from "./stored-fixture/mock-models.mjs";
import { code, preview, runFromDashboard, signIn, takePart, withdraw, withdrawById } from "./stored-fixture/visits.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MAIN = join(ROOT, "dist/cli/main.js");
const STUDY = "made-up";
const BRANCHING = "made-up-branching";
const SQUARE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const MODELS = [
  { id: "compatible:steady", label: "Made-up steady", price: { input: 0.3, output: 1.1 }, images: false },
  { id: "compatible:sighted", label: "Made-up sighted", deployment: "made-up", images: true },
  { id: "compatible:moody", label: "Made-up moody", settings: { logprobs: true } },
  { id: "compatible:judge", label: "Made-up judge" },
];
const [STEADY, SIGHTED, MOODY, JUDGE] = MODELS;

const target = join(process.argv[2] ?? join(ROOT, "test/fixtures/stored"), Object.keys(MIGRATIONS).at(-1));
if (existsSync(target)) {
  console.error(`${target} exists, and a fixture is never made again. A new migration gets a new one.`);
  process.exit(1);
}

const work = mkdtempSync(join(tmpdir(), "twinpanel-fixture-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true }));
const read = (name) => readFileSync(join(work, name));
const write = (name, content) => writeFileSync(join(work, name), content);
// No key or setting of the developer's reaches a command.
const surroundings = { cwd: work, env: { TWINPANEL_DB: "first.db" } };

async function twinpanel(...args) {
  console.error(`twinpanel ${args[0]}`);
  return (await promisify(execFile)(process.execPath, [MAIN, ...args], surroundings)).stdout.trim();
}

/** A run that leaves calls pending exits with 2. */
function stoppedEarly(error) {
  if (error.code !== 2) throw error;
}

const asking = (...models) => ["--models", "models.yaml", "--model", ...models.map(({ id }) => id)];

/** Gives `visit` the server's address and, at the first start, the dashboard's password. */
async function serving(visit) {
  const stdio = ["ignore", "pipe", "inherit"];
  const server = spawn(process.execPath, [MAIN, "serve", STUDY, BRANCHING, "--port", "0"], { ...surroundings, stdio });
  const ended = once(server, "exit");
  try {
    let printed = "";
    for await (const line of createInterface(server.stdout)) {
      printed += `${line}\n`;
      if (/password/i.test(line)) break;
    }
    return await visit(/running at (\S+)/.exec(printed)[1], /Password: (\S+)/.exec(printed)?.[1]);
  } finally {
    server.kill();
    await ended;
  }
}

function query(file, sql) {
  const db = new Database(join(work, file), { readonly: true });
  const values = db.prepare(sql).pluck().all();
  db.close();
  return values;
}

function rowsAsText(file, table) {
  const db = new Database(join(work, file), { readonly: true });
  const rows = db.prepare(`SELECT * FROM "${table}"`).raw().all();
  db.close();
  return rows.flat().join(" ");
}

/** The first instrument version, on which one participant is left under way. */
async function firstVersion() {
  const kept = await serving(async (server, password) => {
    const link = `${server}/s/${STUDY}`;
    for (const person of [1, 2]) await takePart(link, person);
    return { password, participantLink: new URL((await takePart(link, 3, { pages: 4 })).url).pathname };
  });
  await twinpanel("run", STUDY, ...asking(STEADY));
  return kept;
}

async function people(password) {
  await serving(async (server) => {
    const [link, home] = [`${server}/s/${STUDY}`, `${server}/admin/studies/${STUDY}`];
    for (const person of [4, 5, 6, 7, 8, 9]) await takePart(link, person);
    await takePart(link, 10, { age: 16 });
    await withdraw(await takePart(link, 11));
    await takePart(link, 12, { pages: 3 });
    await takePart(link, 12);
    await takePart(link, 15);
    await withdrawById(link, 15);
    for (const person of [13, 14]) await takePart(link, person, { attend: 1 });

    const researcher = await signIn(server, password);
    const [inattentive] = query("first.db", "SELECT id FROM participants ORDER BY number DESC");
    const override = { verdict: "include", reason: "A made-up reason." };
    await researcher.post(`${home}/participants/override?id=${inattentive}`, override);
    await researcher.post(`${home}/recruiting/target`, { target: 50 });
    await researcher.post(`${home}/recruiting/state`, { state: "open" });
    await preview(researcher, home);
    await runFromDashboard(researcher, home, { provider: "simulated", name: "a", role: "none", variant: "baseline" });
  });
  const headings = "id,origin,condition,gender,age,rely,rely_explanation,doubt,route,tip,seat1,seat2";
  const rows = [
    "made-up-1,real,robot,male,41,2,Not able.,4,long,0,A,B",
    "made-up-2,simulated,human,female,52,5,Kind.,1,short,2.5,B,B",
  ];
  write("people.csv", [headings, ...rows, ""].join("\n"));
  await twinpanel("import", STUDY, "people.csv");
}

async function models() {
  await twinpanel("protocol", STUDY, ...asking(STEADY, SIGHTED));
  await twinpanel("protocol", STUDY, "--override", "temperature", "--to", "0.5", "--reason", "A made-up reason.");
  await twinpanel("embed", STUDY, "--model", "compatible:embedder", "--base-url", baseUrl);
  await twinpanel("run", STUDY, ...asking(MOODY), "--temperature", "1", "--no-pilot");
  await twinpanel("run", STUDY, ...asking(SIGHTED), "--constrained", "--limit", "1").catch(stoppedEarly);
  await twinpanel("run", STUDY, ...asking(STEADY), "--temperature", "0.8", "--budget", "0.0001").catch(stoppedEarly);
  return { models: [MOODY], temperatures: [1] };
}

async function coding(password) {
  await twinpanel("coders", "draw", STUDY);
  await twinpanel("judge", STUDY, ...asking(JUDGE), "--subsample");
  await twinpanel("judge", STUDY, ...asking(JUDGE), "--of", "people");
  return serving(async (server) => {
    const add = (name) => twinpanel("coders", "add", STUDY, name, "--public-url", server);
    const links = [await add("Made-up coder 1"), await add("Made-up coder 2")];
    const agreed = [{ code: "Skill" }, { code: "Warmth" }, { none: "yes" }];
    await code(links[0], [...agreed, { code: "Skill", note: "A made-up note." }]);
    await code(links[1], [...agreed, { code: "Warmth" }]);
    const researcher = await signIn(server, password);
    await researcher.open(`${server}/admin/coding/${STUDY}`);
    await researcher.follow("main a.primary");
    await researcher.follow("main a.primary");
    await researcher.post(researcher.url, { code: "Warmth" });
    // Last, because signing in forgets the failed attempts.
    await signIn(server, "not the password").catch(() => {});
    return new URL(links[0]).pathname;
  });
}

/** Factors, draws, rules and the other item types, taken by people, by models in each way of asking, and imported. */
async function branching(password) {
  await serving(async (server) => {
    const answers = { uses_other: 1, uses_other_text: "A made-up wish.", order_art: 2, order_cafe: 1 };
    for (const person of [1, 2, 5]) await takePart(`${server}/s/${BRANCHING}`, person, answers);
    const researcher = await signIn(server, password);
    await researcher.post(`${server}/admin/edit/new`, { title: "Made-up draft", from: "blank" });
    const question = { do: "add-questions", "add-questions|lines": "A made-up question?" };
    const shown = researcher.attribute("[name=shown]", "value");
    await researcher.post("?at=sections.0.pages.0", { shown, ...question });
    const file = new File(["id,age\nyoung,20\n"], "made-up.csv");
    await researcher.upload(`${server}/admin/studies/${BRANCHING}/personas`, { from: "file", file });
  });
  write("personas.csv", "id,age\nyoung,20\nold,70\n");
  const run = (...choices) => twinpanel("run", BRANCHING, "--model", "simulated:made-up", ...choices);
  await run("--asking", "conversation");
  await run("--asking", "questionnaire", "--personas", "personas.csv", "--assign");
  write("weighted.csv", "id,guide,price,age,rely,tip,order_art,order_cafe,weight\nmade-up-1,robot,5,30,1,2,1,2,1.5\n");
  await twinpanel("import", BRANCHING, "weighted.csv");
  await twinpanel("import", BRANCHING, "weighted.csv", "--model", "Made-up elsewhere");
  await run("--twins", "--confirm-consent");
  return { study: BRANCHING, finishedPlan: { models: [{ id: "simulated:made-up" }], asking: "conversation" } };
}

/** Reads one result of a batch and one from a changed model, and gives another that is still out. */
async function batch() {
  await twinpanel("batch", "write", STUDY, ...asking(STEADY), "--temperature", "0.7", "--limit", "3", "--out", "batch");
  const requests = String(read(join("batch", readdirSync(join(work, "batch"))[0]))).trim();
  const [first, second, third] = requests.split("\n").map((line) => {
    const { custom_id, body } = JSON.parse(line);
    return { custom_id, response: { status_code: 200, body: completion(body) }, error: null };
  });
  third.response.body.model = "steady-2";
  write("results.jsonl", `${JSON.stringify(first)}\n${JSON.stringify(third)}\n`);
  await twinpanel("batch", "read", "results.jsonl").catch(stoppedEarly);
  return second;
}

/** Queues exist only on PostgreSQL, so the data go there and come back as last.db. */
async function queue() {
  const postgres = await startPostgres();
  try {
    const there = ["--db", postgres.url];
    const add = ["queue", "add", STUDY, ...asking(STEADY), "--temperature", "0.9", "--limit", "2", "--budget", "5"];
    await twinpanel("copy", "first.db", postgres.url);
    await twinpanel(...add, ...there);
    await twinpanel("worker", ...asking(STEADY), "--until-done", ...there);
    await twinpanel(...add, ...there);
    await twinpanel("copy", postgres.url, "last.db");
  } finally {
    await postgres.stop();
  }
}

/** The one change that the product does not make itself: runs, jobs, drafts and batches name this computer and its folders. */
function forgetMachine() {
  const db = new Database(join(work, "last.db"));
  db.prepare("UPDATE study_files SET file = replace(file, ?, 'made-up-folder')").run(work);
  db.prepare("UPDATE batches SET folder = replace(folder, ?, 'made-up-folder')").run(work);
  db.exec("UPDATE jobs SET server = json_set(server, '$.machine', 'made-up-machine')");
  db.exec("UPDATE runs SET machine = 'made-up-machine'; VACUUM");
  db.close();
}

/** The CSV files of each origin's export. Of previews and simulated people, only the file with their answers. */
async function exported() {
  const files = {};
  const exports = [
    ...["real", "preview", "simulated"].map((origin) => [STUDY, origin, origin]),
    [BRANCHING, "real", "branching"],
  ];
  for (const [study, origin, out] of exports) {
    const choices = ["--format", "csv", "--study-version", "all", "--panel-ids", "--origin", origin];
    await twinpanel("export", study, "--db", "last.db", "--out", out, ...choices);
    for (const name of readdirSync(join(work, out))) {
      // That file describes the program's columns and not the data, so it grows with every release.
      if (!name.endsWith(".csv") || name === "codebook_columns.csv") continue;
      if (origin === "real" || name === "participants.csv") files[`${out}/${name}`] = read(join(out, name));
    }
  }
  return files;
}

const baseUrl = await startMockModels();
const definition = readFileSync(join(ROOT, "scripts/stored-fixture/study.yaml"), "utf8");
mkdirSync(join(work, STUDY));
write(`${STUDY}/square.png`, Buffer.from(SQUARE, "base64"));
write(`${STUDY}/study.yaml`, definition);
mkdirSync(join(work, BRANCHING));
write(`${BRANCHING}/study.yaml`, readFileSync(join(ROOT, "scripts/stored-fixture/branching.yaml")));
write("models.yaml", JSON.stringify({ models: MODELS.map((model) => ({ ...model, baseUrl })) }));

const { password, participantLink } = await firstVersion();
write(`${STUDY}/study.yaml`, definition.replace("I would rely on", "I would gladly rely on"));
await people(password);
const finishedPlan = await models();
const branchingNotes = await branching(password);
const coderLink = await coding(password);
const batchResult = await batch();
await queue();
forgetMachine();
for (const study of [STUDY, BRANCHING]) rmSync(join(work, study), { recursive: true });
const files = await exported();
const database = read("last.db");
const notes = {
  study: STUDY,
  participantLink,
  coderLink,
  password,
  finishedPlan,
  judge: JUDGE,
  batchResult,
  branching: branchingNotes,
};

// Only opening the first release's data fills set_aside_cells, which that release's fixture tests.
const empty = query(
  "last.db",
  "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'set_aside_cells'",
).filter((table) => query("last.db", `SELECT 1 FROM "${table}"`).length === 0);
if (empty.length > 0) throw new Error(`These tables have no row: ${empty.join(", ")}. Add steps that fill them.`);
const bytes = Buffer.concat([database, ...Object.values(files)]);
// A computer's name may be so short that it occurs in a token by chance, so it is looked for as a word.
const texts = query("last.db", "SELECT name FROM sqlite_schema WHERE type = 'table'").map((table) =>
  rowsAsText("last.db", table),
);
if (new RegExp(`["\\s]${hostname()}["\\s]`).test([...texts, ...Object.values(files)].join(" ")))
  throw new Error("The fixture would hold this computer's name.");
for (const trace of [`${homedir()}/`, `${tmpdir()}/`, ROOT, "127.0.0.1"]) {
  if (bytes.includes(trace)) throw new Error(`The fixture would hold "${trace}", which belongs to this computer.`);
}

mkdirSync(target, { recursive: true });
writeFileSync(join(target, "database.db.gz"), gzipSync(database, { level: 9 }));
writeFileSync(join(target, "exports.zip"), zipSync(files, { level: 9 }));
writeFileSync(join(target, "notes.json"), `${JSON.stringify(notes, null, 2)}\n`);
console.log(`Wrote ${target}.`);
