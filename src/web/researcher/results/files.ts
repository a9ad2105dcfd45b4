import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { flushing } from "../../../base/flushing.js";
import type { Origin } from "../../../base/origin.js";
import { exportStudy, readResults, renderReport, rereadAll } from "../../../report/export-study.js";
import type { Format } from "../../../report/format.js";
import { csvText } from "../../../report/formats/csv.js";
import { writePackage } from "../../../sharing/package/write-package.js";
import type { PlanFormat } from "../../../sharing/plan/formats.js";
import { type PlanOptions, renderPlan } from "../../../sharing/plan/plan.js";
import { zipped } from "../../../sharing/zip.js";
import { backUpSqlite } from "../../../store/engines/backup.js";
import { copyDatabase } from "../../../store/engines/copy.js";
import { listPayments } from "../../../store/participants/panels.js";
import type { Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";

export interface Download {
  path: string;
  name: string;
}

export async function makeReport(store: Store, study: Study, { origin }: { origin: Origin }): Promise<string> {
  await rereadAll(store);
  return renderReport(await store.snapshot((db) => readResults(db, study, origin)));
}

/** Writes the same files as `twinpanel export`. Several files are zipped. */
export async function writeExport(
  store: Store,
  study: Study,
  { folder, format, ...whose }: { folder: string; format: Format | "all"; origin: Origin; realOnly: boolean },
): Promise<Download> {
  const out = join(folder, "export");
  const formats = format === "all" ? undefined : [format];
  const { files, versions } = await exportStudy(store, study, { out, formats, ...whose, version: study.version });
  const stem = `${study.id}${versions.some(({ notice }) => notice) ? "-simulated" : ""}`;
  const [document, ...others] = files.filter((file) => file !== "manifest.json");
  if (document && others.length === 0) return { path: join(out, document), name: `${stem}-${document}` };
  const path = join(folder, "export.zip");
  await pipeline(flushing(path, zipped(out, files)), createWriteStream(path));
  return { path, name: `${stem}-${format}.zip` };
}

export async function writePlan(
  _store: Store,
  study: Study,
  { folder, format, ...options }: PlanOptions & { folder: string; format: PlanFormat },
): Promise<Download> {
  const path = join(folder, "plan");
  await writeFile(path, await renderPlan(study, format, options));
  return { path, name: `${study.id}-plan.${format}` };
}

export async function writeReplication(
  store: Store,
  study: Study,
  { folder, ...options }: { folder: string; origin: Origin; realOnly: boolean; freeText: boolean },
): Promise<Download> {
  const out = join(folder, "package.zip");
  const { notice } = await writePackage(store, study, { ...options, out, scratch: folder, version: study.version });
  return { path: out, name: `${study.id}${notice ? "-simulated" : ""}-package.zip` };
}

/** Writes the payment list: everyone who came from a panel, in any version, without their answers. */
export async function writePayments(store: Store, study: Study, { folder }: { folder: string }): Promise<Download> {
  const columns = ["panel", "panel_id", "code", "status", "started_at", "finished_at", "id", "withdrew"];
  const path = join(folder, "payments.csv");
  await writeFile(path, csvText(columns, await listPayments(store.reader, study.id)));
  return { path, name: `${study.id}-payments.csv` };
}

export async function writeBackup(store: Store, _study: Study, { folder }: { folder: string }): Promise<Download> {
  const path = join(folder, "backup.db");
  if (store.dialect === "postgres") await copyDatabase(store.location, path);
  else await backUpSqlite(store.location, path);
  return { path, name: `twinpanel-${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}.db` };
}
