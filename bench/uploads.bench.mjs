// The peak memory of the server and of its task process when the dashboard refuses large uploads. It needs Linux.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { report, scratchFolder, seconds } from "./measure.mjs";
import { serve } from "./served-dashboard.mjs";

const IMPORT = "/studies/pma/import";
const TARGET = { unit: "MB", atMost: 300 };
const fileOf = (name, pattern, megabytes = 48) => new File([Buffer.alloc(megabytes * 1e6, pattern)], name);

/** Each gives the page, its fields, and the words and status of the refusal. */
const UPLOADS = {
  "too many rows": () => [IMPORT, { file: fileOf("a.csv", "p1,a,1,2,3,4,5,1,2,3\n") }, "rows", 422],
  "too many columns": () => [IMPORT, { file: fileOf("a.csv", `${"1,".repeat(20_000)}1\n`) }, "16,384 columns", 422],
  "too many cells": () => [IMPORT, { file: fileOf("a.csv", `${"1,".repeat(199)}1\n`) }, "10,000,000 cells", 422],
  "one endless line": () => [IMPORT, { file: fileOf("a.csv", "x") }, "longer than 10 MB", 422],
  "a survey": () => ["/edit/new", { title: "A", from: "qualtrics", survey: fileOf("a.qsf", "[") }, "20 MB", 422],
  "a picture": () => [
    "/edit/pma?at=sections.0.pages.0",
    { "sections.0.pages.0.image.file": fileOf("a.png", "x") },
    "5 MB",
    422,
  ],
  "53 MB": () => [IMPORT, { file: fileOf("a.csv", "x", 53) }, "over 52 MB", 413],
};

const peakOf = (pid) => (/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] * 1024) / 1e6;
const childrenOf = (pid) => String(spawnSync("pgrep", ["-P", pid]).stdout).match(/\d+/g) ?? [];

for (const [name, make] of Object.entries(UPLOADS)) {
  const { child, ended, visit, shown, signIn } = await serve(scratchFolder(), "pma");
  await signIn();
  const [path, fields, words, status] = make();
  await visit(path);
  const form = { ...fields, shown: shown("shown") };
  const atRest = peakOf(child.pid);
  const rounds = [];
  for (let round = 0; round < 3; round++) {
    const time = await seconds(() => visit(path, form, words, status));
    rounds.push({
      time,
      server: peakOf(child.pid),
      task: Math.max(rounds.at(-1)?.task ?? 0, ...childrenOf(child.pid).map(peakOf)),
    });
  }
  const [first, last] = [rounds[0], rounds.at(-1)];
  const slowest = Math.max(...rounds.map(({ time }) => time));
  report(`Server, refusing ${name} three times`, last.server, {
    ...TARGET,
    detail: `${atRest.toFixed()} before, ${first.server.toFixed()} after one; the slowest took ${slowest.toFixed(1)} s`,
  });
  if (last.task > 0)
    report("  its task process", last.task, { ...TARGET, detail: `${first.task.toFixed()} after one` });
  child.kill();
  await ended;
}
