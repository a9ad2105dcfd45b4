// The longest that a participant waits for a page, while the researcher does each of the heaviest things there are to do.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { loadStudy } from "../dist/index.js";
import { report, scaled, scratchFolder, seconds } from "./measure.mjs";
import { serve, start } from "./served-dashboard.mjs";
import { answersTo, qualtricsSurvey, writeStudy } from "./waits-inputs.mjs";

const [ROWS, TWINS, QUESTIONS, ITEMS] = [20_000, 2000, 2000, 500].map(scaled);
const folder = scratchFolder();
async function command(...args) {
  const { child, ended } = start(folder, ...args);
  child.stdout.resume();
  await ended;
}

function fileWith(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

const [twinned, long] = [writeStudy(folder, "twinned", 10), writeStudy(folder, "long", ITEMS)];
const pma = await loadStudy("pma");
const server = await serve(folder, "pma", twinned, long);
const { url, visit, shown, upload } = server;

async function visitAll(study, pages) {
  for (const page of pages) await visit(`/studies/${study}${page}`);
}

const PAGES = ["", "/participants", "/participants/assignments", "/preview", "/plan", "/recruiting", "/import"];
const MODEL_PAGES = ["/runs", "/runs/new", "/protocol", "/explanations", "/judges", "/downloads"];
const DOWNLOADS = ["all", "package", "backup", "payments"].map((kind) => `/downloads/${kind}`);

const ACTIVITIES = {
  "signing in": server.signIn,
  [`importing ${TWINS} people in the dashboard`]: async () =>
    upload("twinned", answersTo(await loadStudy(twinned), TWINS, "t")),
  "running their twins by command": () =>
    command("run", twinned, "--model", "simulated:twin", "--twins", "--confirm-consent"),
  "looking at every page about them": () => visitAll("twinned", [...PAGES, ...MODEL_PAGES]),
  "erasing one of them": () => visit("/studies/twinned/participants/erase?id=t0", { sure: "yes" }, "Erased."),
  "undoing that import in the dashboard": () => visit("/studies/twinned/import/undo?number=1", {}, "is undone"),
  [`importing ${ROWS} rows of pma in the dashboard`]: () => upload("pma", answersTo(pma, ROWS, "a")),
  "looking at every page about those": () => visitAll("pma", [...PAGES, ...MODEL_PAGES]),
  "erasing one of those": () => visit("/studies/pma/participants/erase?id=a0", { sure: "yes" }, "Erased."),
  "downloading the export, the package and a backup": () =>
    visitAll(
      "pma",
      DOWNLOADS.map((page) => `${page}?sample=${pma.version}-simulated`),
    ),
  "importing as many by command, during an export by command": () =>
    Promise.all([
      command("export", "pma", "--origin", "simulated", "--format", "csv", "--out", "export"),
      command("import", "pma", fileWith("more.csv", answersTo(pma, ROWS, "b")), "--simulated"),
    ]),
  "backing up by command": () => command("backup", "--out", "backup.db"),
  "undoing an import by command": () => command("imports", "pma", "--undo", "2"),
  [`converting a Qualtrics survey of ${QUESTIONS} questions`]: () => {
    const survey = new File([qualtricsSurvey(QUESTIONS)], "survey.qsf");
    return visit("/edit/new", { title: "Converted", from: "qualtrics", survey }, "is converted");
  },
  [`editing, publishing and planning a study of ${ITEMS} items`]: async () => {
    await visit("/edit/long");
    for (const title of ["First", "Second", "Third"])
      await visit("/edit/long", { shown: shown("shown"), title }, title);
    await visit("/edit/long/publish");
    await visit("/edit/long/publish", { shown: shown("shown") }, "Published.");
    await visitAll("long", PAGES);
    await visit("/studies/long/plan", { format: "docx", role: "none", variant: "baseline" });
  },
};

// In a thread of its own, so that making the researcher's files is not taken for a wait.
const participant = new Worker(join(import.meta.dirname, "waits-participant.mjs"), { workerData: url });
await once(participant, "message");
const waits = [];
participant.on("message", (wait) => waits.push(wait));
for (const [name, activity] of Object.entries(ACTIVITIES)) {
  const before = waits.length;
  const time = await seconds(activity);
  // A page that is still waiting belongs to this activity.
  await sleep(100).then(() => once(participant, "message"));
  const during = waits.slice(before);
  report(`  ${name}`, Math.max(...during), { unit: "s", detail: `${during.length} pages in ${time.toFixed(1)} s` });
}
await participant.terminate();
server.child.kill();
await server.ended;
report(
  "Longest wait of a participant while the researcher imports, undoes, converts, edits, erases and exports",
  waits.reduce((longest, wait) => Math.max(longest, wait)),
  { unit: "s", atMost: 0.25, detail: `${waits.length} pages` },
);
