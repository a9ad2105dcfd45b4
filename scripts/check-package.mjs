// Installs Twinpanel into an empty folder, from a packed tarball or with --git from this repository's last commit,
// and uses it there as a researcher and a TypeScript programmer would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const project = join(import.meta.dirname, "..");
const { devDependencies } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
const folder = mkdtempSync(join(tmpdir(), "twinpanel-installed-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const bin = (name) => join(folder, "node_modules", ".bin", name);
const read = (file) => readFileSync(join(folder, file), "utf8");

function run(program, args, cwd = folder) {
  console.error(`$ ${[program.replace(bin(""), "npx ").replace("npx /", "npx "), ...args].join(" ")}`);
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function install() {
  const tarball = () =>
    run("npm", ["pack", "--silent", "--pack-destination", folder], project).trim().split("\n").at(-1);
  const tools = ["typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const fromGit = process.argv.includes("--git");
  const flags = ["--no-audit", "--no-fund", "--prefer-offline", ...(fromGit ? [] : ["--ignore-scripts"])];
  run("npm", ["install", ...flags, fromGit ? `git+${pathToFileURL(project)}` : `./${tarball()}`, ...tools]);
  // Compiling SQLite can take minutes, and the project holds a build of the same pinned version.
  const binary = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
  if (!fromGit) cpSync(join(project, binary), join(folder, binary));
}

function checkCommands() {
  run(bin("twinpanel"), ["demo", "--out", "demo"]);
  for (const study of ["pma", "morallens"]) assert.match(read(`demo/${study}/report.html`), /simulated/i);

  run(bin("twinpanel"), ["run", "pma", "--model", "simulated:installed"]);
  run(bin("twinpanel"), ["export", "pma", "--out", "results"]);
  assert.match(read("results/answers.csv"), /simulated:installed/);
}

async function checkServer() {
  const server = spawn(bin("twinpanel"), ["serve", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
    const [url] = /http:\S+/.exec(line) ?? assert.fail("serve printed no address");
    const assets = ["base.css", "vendor/sortable.js"].map((name) => `/assets/${name}`);
    for (const path of ["/healthz", "/s/pma", "/s/morallens", "/s/precios?lang=es", "/admin", ...assets])
      assert.equal((await fetch(url + path)).status, 200, path);
  } finally {
    server.kill();
    await exited;
  }
}

function checkLibrary() {
  const program = `
    import { analyse, loadStudy, openStore, parseRating, readDataset, type Table } from "twinpanel";
    import { median } from "twinpanel/stats";

    const rating: number | null = parseRating("Rating: 2", { min: 1, max: 3, labels: ["No", "Maybe", "Yes"] }).value;
    // @ts-expect-error Without real types this line would pass.
    const mistyped = () => median("1, 2, 9");

    const study = await loadStudy("pma");
    const store = await openStore("data/twinpanel.db");
    const tables: Table[] = analyse(await store.snapshot((db) => readDataset(db, study)));
    await store.close();
    console.log(JSON.stringify([rating, median([1, 2, 9]), tables.some(({ id }) => id === "sae")]));
  `;
  writeFileSync(join(folder, "program.ts"), program);
  run(bin("tsc"), ["--strict", "--module", "nodenext", "--target", "es2023", "--types", "node", "program.ts"]);
  assert.deepEqual(JSON.parse(run(process.execPath, ["program.js"])), [2, 2, true]);
}

install();
checkCommands();
await checkServer();
checkLibrary();
console.error("The installed package works.");
