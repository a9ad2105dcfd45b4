// The longest that a participant waits for a page while another process imports a large file into the same database.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadStudy } from "../dist/index.js";
import { report, scaled, scratchFolder, seconds } from "./measure.mjs";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const ROWS = scaled(20_000);
const folder = scratchFolder();
const [file, database] = [join(folder, "simulated.csv"), process.env.BENCH_DB ?? join(folder, "study.db")];
const start = (...args) => {
  const child = spawn(process.execPath, [MAIN, ...args, "--db", database], { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => child.kill("SIGKILL"));
  return child;
};

const study = await loadStudy("pma");
const ratings = study.variables.filter(({ measure }) => measure === "rating");
const lines = [["id", "condition", ...ratings.map(({ id }) => id)]];
for (let row = 0; row < ROWS; row++) {
  const answers = ratings.map(({ scale }, place) => scale.min + ((row + place) % scale.labels.length));
  lines.push([`p${row}`, study.conditions[row % study.conditions.length].id, ...answers]);
}
writeFileSync(file, lines.join("\n"));

const server = start("serve", "pma", "--port", "0");
const url = /running at (\S+)/.exec((await once(server.stdout, "data"))[0])[1];
let html = "";

/** Saves one page and loads the next. A new participant starts when the last has finished. */
async function answerPage() {
  if (!html.includes("<form")) html = await (await fetch(`${url}/s/pma`)).text();
  const path = /action="([^"]+)"/.exec(html)[1].replaceAll("&amp;", "&");
  const fields = [...html.matchAll(/type="radio" name="(\w+)" value="(1|female)"/g)].map((match) => match.slice(1));
  if (html.includes('name="age"')) fields.push(["age", "30"]);
  const response = await fetch(url + path, { method: "POST", body: new URLSearchParams(fields) });
  if (!response.ok || !response.redirected) throw new Error(`A page was refused: ${await response.text()}`);
  html = await response.text();
}

// The first pages compile their templates.
for (let page = 0; page < 25; page++) await answerPage();
const importer = start("import", "pma", file, "--simulated");
const waits = [];
for (; importer.exitCode === null; await sleep(50)) waits.push(await seconds(answerPage));
server.kill();
if (importer.exitCode !== 0) throw new Error("The import failed.");
report(`Longest wait for a page during an import of ${ROWS} rows`, Math.max(...waits), {
  unit: "s",
  atMost: 0.5,
  detail: `${waits.length} pages`,
});
