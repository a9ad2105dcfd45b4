import { hasImports, insertImported } from "../../store/participant-imports.js";
import type { Store } from "../../store/store.js";
import { saveStudy } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import { digest, versionOf } from "../../study/digest.js";
import type { Study } from "../../study/study.js";
import { UserError } from "../../study/user-error.js";
import { readSheets } from "../../tables/read-sheets.js";
import type { InputFile } from "../../tables/sheet.js";
import { draftMap } from "./draft-map.js";
import { Faults } from "./faults.js";
import { fieldsOf } from "./fields.js";
import { findLayout } from "./layout.js";
import { columnsNamedIn, parseMap } from "./map-file.js";
import { findNewcomers } from "./newcomers.js";
import { planImport } from "./plan.js";
import { readRows } from "./read-rows.js";
import { describeSetAside, type ImportReport, reportOn } from "./report.js";

export interface ImportRequest {
  study: Study;
  file: InputFile;
  map?: InputFile;
  /** Marks everyone in the file as simulated. */
  simulated?: boolean;
  /** Stores nothing. Without a map, one is drafted and the file is read by it. */
  dryRun?: boolean;
}

/** `draft` is the text of a drafted map. A dry run gives it even where the file cannot yet be read by it. */
export type ImportOutcome = { draft: string | null } & (
  | { outcome: "imported" | "previewed"; report: ImportReport }
  | { outcome: "refused"; reason: string }
);

/**
 * Imports every participant in a file, or nobody. A fault in the file or the map is an outcome, not an exception.
 * A dry run may go without a store, and then takes everyone for new.
 */
export async function importFile(store: Store | undefined, request: ImportRequest): Promise<ImportOutcome> {
  const { study, file, dryRun = false } = request;
  let draft: string | null = null;
  try {
    let map = request.map && parseMap(request.map);
    const expected = [...fieldsOf(study).map(({ id }) => id), ...columnsNamedIn(map?.value ?? {})];
    const layout = findLayout(file.name, await readSheets(file), expected, map?.value.sheet);
    if (dryRun && !map) {
      draft = draftMap(study, layout);
      map = parseMap({ name: "the drafted map", bytes: Buffer.from(draft) });
    }

    const { plan, problems } = planImport(study, layout, map?.value ?? {});
    const faults = new Faults(file.name);
    const stopIfFaulty = (advice = "") => {
      const inMap = problems.filter(({ path }) => path.length > 0);
      const lines = [
        ...(map && inMap.length > 0 ? [map.refuse(inMap).message] : []),
        ...new Set(problems.filter(({ path }) => path.length === 0).map(({ message }) => `${file.name}: ${message}.`)),
        ...faults.lines(),
      ];
      if (lines.length > 0) throw new UserError([...lines, `Nothing was imported. ${advice}`.trim()].join("\n"));
    };
    stopIfFaulty(map ? "" : "A map ties other columns to the study; --dry-run drafts one.");

    const fileDigest = versionOf([digest(file.bytes), layout.name]);
    const read = readRows(study, plan, fileDigest, faults);
    stopIfFaulty('Mend the file, or say in a map what its values mean ("codes", "missing").');
    if (read.participants.length === 0) {
      const advice = read.setAside.empty < layout.rows.length ? ' "keep:" in a map takes such rows in.' : "";
      throw new UserError(`${file.name}: every row was set aside (${describeSetAside(read.setAside)}).${advice}`);
    }
    for (const participant of read.participants) {
      if (request.simulated && participant.origin === "real") participant.origin = "simulated";
    }

    const settle = async (db: Db | undefined) => {
      const newcomers = await findNewcomers(db, study, read.participants, plan.fields, faults);
      stopIfFaulty('If these are other people, give them other ids with "idPrefix:" in a map.');
      const followsOthers = db !== undefined && (await hasImports(db, study.id));
      if (db && !dryRun && newcomers.fresh.length > 0) {
        await saveStudy(db, study);
        await insertImported(db, study, newcomers.fresh);
      }
      return { ...newcomers, followsOthers };
    };
    if (!store && !dryRun) throw new TypeError("An import needs a store.");
    const newcomers = await (!store ? settle(undefined) : dryRun ? store.snapshot(settle) : store.write(settle));
    return { outcome: dryRun ? "previewed" : "imported", draft, report: reportOn(study, plan, read, newcomers) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { outcome: "refused", draft, reason: error.message };
  }
}
