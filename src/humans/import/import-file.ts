import { basename } from "node:path";
import { counted } from "../../base/counted.js";
import { digest, versionOf } from "../../base/digest.js";
import { UserError } from "../../base/user-error.js";
import { insertImported } from "../../store/participants/imports.js";
import type { Store } from "../../store/store.js";
import { saveStudy } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { pastLimit } from "../../tables/limits.js";
import { readSheets } from "../../tables/read-sheets.js";
import type { InputFile } from "../../tables/sheet.js";
import { ImportErrors } from "./errors.js";
import { fieldsOf } from "./fields.js";
import { findLayout } from "./layout.js";
import { draftMap } from "./map/draft-map.js";
import { columnsNamedIn, parseMap } from "./map/map-file.js";
import { listed } from "./map/wording.js";
import { findNewcomers, type Newcomers } from "./newcomers.js";
import type { Overlap } from "./overlap.js";
import { planImport } from "./plan.js";
import { describeSetAside, type ImportReport, reportOn } from "./report.js";
import { readRows } from "./rows/read-rows.js";

/** Each row gets a place for every item of the study, answered or not. */
const MAX_ANSWER_PLACES = 30_000_000;
const ENCODING_ADVICE =
  "Or name its encoding, with --encoding or in the dashboard's Encoding field: Excel on Windows often saves windows-1252.";

export interface ImportRequest {
  study: Study;
  file: InputFile;
  map?: InputFile;
  /** Of a text file without a byte order mark, such as `windows-1252`. The default is UTF-8. */
  encoding?: string;
  /** Without it, a file is refused if rows without ids have the same answers as people imported earlier. */
  overlap?: Overlap;
  /** Marks everyone in the file as simulated. */
  simulated?: boolean;
  /** Stores nothing. Without a map, one is drafted and the file is read by it. */
  dryRun?: boolean;
}

/**
 * `draft` is the text of a drafted map. A dry run gives it even where the file cannot yet be read by it. `number` is
 * the import's, if it added anyone. `lookalikes` is how many rows wait for `overlap`.
 */
export type ImportOutcome = { draft: string | null } & (
  | { outcome: "imported" | "previewed"; report: ImportReport; number?: number }
  | { outcome: "refused"; reason: string; lookalikes?: number }
);

/**
 * Imports every participant in a file, or nobody. An error in the file or the map is an outcome, not an exception.
 * A dry run may go without a store, and then takes everyone for new.
 */
export async function importFile(store: Store | undefined, request: ImportRequest): Promise<ImportOutcome> {
  const { study, file, dryRun = false } = request;
  let draft: string | null = null;
  let lookalikes: number | undefined;
  try {
    let map = request.map && parseMap(request.map);
    const expected = [...fieldsOf(study).map(({ id }) => id), ...columnsNamedIn(map?.value ?? {})];
    const sheets = await readSheets(file, { encoding: request.encoding, encodingAdvice: ENCODING_ADVICE });
    const layout = findLayout(file.name, sheets, expected, map?.value.sheet);
    const mostRows = Math.floor(MAX_ANSWER_PLACES / study.variables.length);
    if (layout.rows.length > mostRows) throw pastLimit(file.name, mostRows, "rows for a study of this length");
    if (dryRun && !map) {
      draft = draftMap(study, layout);
      map = parseMap({ name: "the drafted map", bytes: Buffer.from(draft) });
    }

    const { plan, problems } = planImport(study, layout, map?.value ?? {});
    const errors = new ImportErrors(file.name);
    const stopIfWrong = (advice = "") => {
      const inMap = problems.filter(({ path }) => path.length > 0);
      const lines = [
        ...(map && inMap.length > 0 ? [map.refuse(inMap).message] : []),
        ...new Set(problems.filter(({ path }) => path.length === 0).map(({ message }) => `${file.name}: ${message}.`)),
        ...errors.lines(),
      ];
      if (lines.length > 0) throw new UserError([...lines, `Nothing was imported. ${advice}`.trim()].join("\n"));
    };
    stopIfWrong(map ? "" : "A map ties other columns to the study; --dry-run drafts one.");

    const fileDigest = versionOf([digest(file.bytes), layout.name]);
    const read = readRows(study, plan, fileDigest, errors);
    stopIfWrong('Mend the file, or say in a map what its values mean ("codes", "missing").');
    if (read.participants.length === 0) {
      const advice = read.setAside.empty < layout.rows.length ? ' "keep:" in a map takes such rows in.' : "";
      throw new UserError(`${file.name}: every row was set aside (${describeSetAside(read.setAside)}).${advice}`);
    }
    for (const participant of read.participants) {
      if (request.simulated && participant.origin === "real") participant.origin = "simulated";
    }

    const settle = async (db: Db | undefined) => {
      const found = await findNewcomers(db, study, read.participants, plan.fields, fileDigest, errors);
      stopIfWrong('If these are other people, give them other ids with "idPrefix:" in a map.');
      if (!request.overlap && found.lookalikes.rows.size > 0) {
        lookalikes = found.lookalikes.rows.size;
        throw new UserError(overlapQuestion(file.name, found));
      }
      const newcomers = request.overlap === "skip" ? withoutLookalikes(file.name, found) : found;
      if (!db || dryRun || newcomers.fresh.length === 0) return { newcomers };
      await saveStudy(db, study);
      const name = basename(file.name).replace(/\p{Cc}/gu, " ");
      return { newcomers, number: await insertImported(db, study, name, newcomers.fresh) };
    };
    if (!store && !dryRun) throw new TypeError("An import needs a store.");
    const { newcomers, number } = await (!store
      ? settle(undefined)
      : dryRun
        ? store.snapshot(settle)
        : store.write(settle));
    return {
      outcome: dryRun ? "previewed" : "imported",
      draft,
      number,
      report: reportOn(study, plan, read, newcomers),
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { outcome: "refused", draft, reason: error.message, lookalikes };
  }
}

function overlapQuestion(file: string, { fresh, lookalikes }: Newcomers): string {
  const rows = fresh.filter((row) => lookalikes.rows.has(row)).map(({ row }) => String(row));
  return `${file}: ${counted(rows.length, "row")} (${listed(rows)}) may repeat an earlier import: the answers are the same, and no id tells whether the people are. Nothing was imported.`;
}

function withoutLookalikes(file: string, found: Newcomers): Newcomers {
  const { rows, untraceable } = found.lookalikes;
  if (untraceable > 0) {
    throw new UserError(
      `${file}: the earlier import had ${counted(untraceable, "person", "people")} who withdrew, and this file does not show in which row. Delete the earlier import's rows from it, so that their answers do not come back. Nothing was imported.`,
    );
  }
  const fresh = found.fresh.filter((row) => !rows.has(row));
  return { ...found, fresh, known: found.known + rows.size, lookalikes: { rows: new Set(), untraceable } };
}
