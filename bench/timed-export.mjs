// Run by the benchmarks in a process of its own, so that no cache is warm and the peak memory is this job's alone.
import { analyse } from "../dist/analysis/analyse.js";
import { readDataset } from "../dist/dataset/read-dataset.js";
import { openStore } from "../dist/store/store.js";
import { loadStudy } from "../dist/study/load.js";

const [job, id, path, out] = process.argv.slice(2);
const HUMAN_ANALYSES = ["sample", "descriptives", "conditionTests", "reliability", "anova"];

const [study, store] = [await loadStudy(id), await openStore(path)];
const read = () => store.snapshot((db) => readDataset(db, study));
const start = performance.now();
let tables;
if (job === "report" || job === "everything") {
  const { exportStudy } = await import("../dist/report/export-study.js");
  tables = (await exportStudy(store, study, { out, formats: job === "report" ? ["html"] : undefined })).versions[0]
    .tables;
} else tables = analyse(await read(), job === "people" ? HUMAN_ANALYSES : undefined);
await store.close();

const rowsOf = (table) => tables.find((one) => one.id === table)?.rows ?? [];
const total = (table, column) => rowsOf(table).reduce((sum, row) => sum + row[column], 0);
console.log(
  JSON.stringify({
    workSeconds: (performance.now() - start) / 1000,
    cpuSeconds: (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
    megabytes: (process.resourceUsage().maxRSS * 1024) / 1e6,
    setups: rowsOf("calls").length,
    calls: total("calls", "planned"),
    coded: total("moral_reasoning", "coded"),
  }),
);
