import { basename } from "node:path";
import { digest, versionOf } from "../../base/digest.js";
import { sumOf } from "../../base/sum-of.js";
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { countUnpaired } from "../../store/participants/imported-samples.js";
import { modelRowWriter, participantWriter } from "../../store/participants/imports.js";
import { importsMark, writeImport } from "../../store/participants/staged-import.js";
import type { Store } from "../../store/store.js";
import type { Db } from "../../store/tables.js";
import { longConjoints } from "../../study/long-format.js";
import type { Study } from "../../study/study.js";
import { pastLimit } from "../../tables/limits.js";
import { readSheets } from "../../tables/read-sheets.js";
import type { InputFile } from "../../tables/sheet.js";
import { ImportErrors } from "./errors.js";
import { importFields } from "./fields.js";
import { byImportIds } from "./import-ids.js";
import { findLayout } from "./layout.js";
import { ofOneSetup } from "./long/exported-setups.js";
import { ColumnsLacking, type LongPlan, longHeadings, planLongFile, widenedMap } from "./long/long-plan.js";
import { widen } from "./long/widen.js";
import { draftLongColumns, draftMap } from "./map/draft-map.js";
import { columnsNamedIn, KEEPABLE, parseMap } from "./map/map-file.js";
import { headingGroups, headingsIn } from "./map/match-headings.js";
import { rowList } from "./map/wording.js";
import { findNewcomers, type Newcomers } from "./newcomers.js";
import type { Overlap } from "./overlap.js";
import { planImport } from "./plan.js";
import { describeSetAside, type ImportReport, reportOn, unassignedNotes } from "./report.js";
import { type ReadRows, readRows } from "./rows/read-rows.js";
import { checkWeights } from "./rows/row-weight.js";
import { describePairing, pairTwins, TwinsUnknown } from "./twins.js";
import { checkDecided } from "./undecided.js";

/** Limits memory: every row allocates a slot for each item of the study, answered or not. */
const MAX_ANSWER_PLACES = 30_000_000;
const MAX_MODEL_NAME = 100;
const ENCODING_ADVICE =
  "Or name its encoding, with --encoding or in the dashboard's Encoding field: Excel on Windows often saves windows-1252.";

export interface ImportRequest {
  study: Study;
  file: InputFile;
  map?: InputFile;
  /** The encoding of a text file without a byte order mark, such as `windows-1252`. The default is UTF-8. */
  encoding?: string;
  /** What to do with rows that have no id and the same answers as an earlier import. By default they are refused. */
  overlap?: Overlap;
  /** Set if the file holds a model's answers: they are stored as one sample under this name, never as people. */
  model?: string;
  /** Whether each row is a model answering as the participant with its id. Required if ids look like row numbers. */
  twins?: boolean;
  simulated?: boolean;
  /** Checks the file but stores nothing. Without `map`, the column mapping is guessed. */
  dryRun?: boolean;
}

/**
 * `draft` is the column mapping that a dry run guessed. `number` identifies the import, if it added anyone. After a
 * refusal with `lookalikes` or `needsTwins`, retry with the option `overlap` or `twins`.
 */
export type ImportOutcome = { draft: string | null } & (
  | { outcome: "imported" | "previewed"; report: ImportReport; number?: number }
  | { outcome: "refused"; reason: string; lookalikes?: number; needsTwins?: boolean }
);

/**
 * Imports every participant in a file, or nobody. Invalid input is returned as a refusal, not thrown. A dry run without
 * a store treats everyone as new.
 */
export async function importFile(store: Store | undefined, request: ImportRequest): Promise<ImportOutcome> {
  const { study, file, dryRun = false } = request;
  let draft: string | null = null;
  let lookalikes: number | undefined;
  try {
    const model = modelNameIn(request);
    let map = request.map && parseMap(request.map);
    const expected = [
      ...importFields(study).map(({ id }) => id),
      ...longHeadings(study),
      ...columnsNamedIn(map?.value ?? {}),
      ...headingsIn(headingGroups(map?.value.headings)),
    ];
    const rowLimit = {
      rows: Math.floor(MAX_ANSWER_PLACES / study.variables.length),
      unit: "rows for a study of this length",
    };
    const rowsEach = Math.max(
      1,
      sumOf(longConjoints(study), ({ profiles }) => profiles.length),
    );
    const sheets = await readSheets(file, {
      encoding: request.encoding,
      encodingAdvice: ENCODING_ADVICE,
      rowLimit: { ...rowLimit, rows: rowLimit.rows * rowsEach },
    });
    const table = findLayout(file.name, sheets, expected, map?.value);
    const errors = new ImportErrors(file.name);
    const drafted = (text: string) => {
      draft = text;
      return parseMap({ name: "the drafted map", bytes: Buffer.from(text) });
    };
    const isDrafting = dryRun && !map;
    let long: LongPlan | null;
    let guessed: string[] = [];
    try {
      long = planLongFile(file.name, study, table, map?.value ?? {});
    } catch (error) {
      if (!isDrafting || !(error instanceof ColumnsLacking)) throw error;
      const { text, columns, isWhole } = draftLongColumns(error, table);
      [map, guessed] = [drafted(text), columns];
      if (!isWhole) throw new UserError(`${file.name}: the drafted map has columns to fill in. Nothing was imported.`);
      long = planLongFile(file.name, study, table, map.value);
    }
    const widened = long && widen(long, ofOneSetup(file.name, table, model), map?.value ?? {}, errors);
    if (errors.lines().length > 0) throw new UserError([...errors.lines(), "Nothing was imported."].join("\n"));
    const layout = widened?.layout ?? (map?.value.importIds ? byImportIds(file.name, table, map.value) : table);
    if (layout.rows.length > rowLimit.rows) throw pastLimit(file.name, rowLimit.rows, rowLimit.unit);
    if (isDrafting) map = drafted(draftMap(study, layout, guessed));

    const { plan, problems } = planImport(
      study,
      layout,
      long ? widenedMap(long, map?.value ?? {}) : (map?.value ?? {}),
    );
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
    widened?.checkRepeated(plan.bound);
    stopIfWrong('Mend the file, or say in a map what its values mean ("codes", "missing").');
    checkDecided(file.name, plan.undecided, read.atStake);
    checkWeights(file.name, study, plan, read.participants);
    if (model) keepAnalysed(read);
    if (read.participants.length === 0) throw new UserError(`${file.name}: ${whyNobody(read)}`);
    for (const participant of read.participants) {
      if (request.simulated && participant.origin === "real") participant.origin = "simulated";
    }

    const check = async (db: Db | undefined) => {
      const mark = db ? await importsMark(db, study.id) : "";
      const pairing =
        model && (await pairTwins(db, study, read.participants, { file: file.name, declared: request.twins }));
      const rows = pairing ? read.participants.filter(({ id }) => !pairing.withdrawn.has(id)) : read.participants;
      read.setAside.withdrawn = read.participants.length - rows.length;
      const found = await findNewcomers(db, study, rows, { plan, fileDigest, model }, errors);
      const others = model
        ? "If this is another sample, give it another name."
        : 'If these are other people, give them other ids with "idPrefix:" in a map.';
      stopIfWrong(others);
      if (!request.overlap && found.lookalikes.rows.size > 0) {
        lookalikes = found.lookalikes.rows.size;
        throw new UserError(overlapQuestion(file.name, found));
      }
      const newcomers = request.overlap === "skip" ? withoutLookalikes(file.name, found) : found;
      const report = { ...reportOn(study, plan, read, newcomers), ...(model && { model }) };
      report.notes.unshift(
        ...(pairing ? describePairing(pairing, newcomers.fresh) : await unpairedNote(db, study, newcomers)),
      );
      const writeBatch = pairing ? modelRowWriter(study, pairing.twins) : participantWriter(study);
      return { report, mark, rows: newcomers.fresh, writeBatch };
    };
    if (!store && !dryRun) throw new TypeError("An import needs a store.");
    for (;;) {
      const { report, ...checked } = await (store ? store.snapshot(check) : check(undefined));
      if (!store || dryRun) return { outcome: "previewed", draft, report };
      if (checked.rows.length === 0) return { outcome: "imported", draft, report };
      const name = basename(file.name).replace(/\p{Cc}/gu, " ");
      const set_aside = model ? null : JSON.stringify(Object.fromEntries(read.unstored));
      const number = await writeImport(store, study, { ...checked, file: name, model: model ?? null, set_aside });
      if (number !== null) return { outcome: "imported", draft, number, report };
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {
      outcome: "refused",
      draft,
      reason: error.message,
      lookalikes,
      ...(error instanceof TwinsUnknown && { needsTwins: true }),
    };
  }
}

function modelNameIn({ model, twins }: ImportRequest): string | undefined {
  if (model === undefined && twins !== undefined)
    throw new UserError("Only a model's answers can be twins. Name the model.");
  const name = model?.trim();
  if (name !== undefined && (name === "" || name.length > MAX_MODEL_NAME || /\p{Cc}/u.test(name)))
    throw new UserError(`A model's name takes one line of 1 to ${MAX_MODEL_NAME} characters.`);
  return name;
}

/** Drops a model's unfinished and excluded rows, since drop-out is reported only for people. */
function keepAnalysed(read: ReadRows) {
  const kept = read.participants.filter(({ status, included }) => status === "complete" && included !== false);
  read.setAside.excluded = read.participants.length - kept.length;
  read.participants = kept;
}

function whyNobody({ setAside, unassigned }: ReadRows) {
  const advice = [
    unassigned.length > 0 && ` ${unassignedNotes(unassigned).join(" ")}`,
    setAside.declined > 0 && ' Check that "consent:" in the map lists the answers that agree.',
    KEEPABLE.some((kind) => setAside[kind] > 0) && ' "keep:" in a map takes such rows in.',
  ].find(Boolean);
  return `every row was set aside (${describeSetAside(setAside)}).${advice || ""}`;
}

async function unpairedNote(db: Db | undefined, study: Study, { fresh }: Newcomers) {
  const count = db ? await countUnpaired(db, study.id, new Set(fresh.map(({ id }) => id))) : 0;
  const advice = "If those are their twins, undo that import and repeat it now.";
  return count > 0 ? [`A model imported earlier has ${counted(count, "row")} with these people's ids. ${advice}`] : [];
}

function overlapQuestion(file: string, { fresh, lookalikes }: Newcomers) {
  const rows = fresh.filter((row) => lookalikes.rows.has(row)).map(({ row }) => row);
  return `${file}: ${rowList(rows)} may repeat an earlier import: the answers are the same, and no id tells whether the people are. Nothing was imported.`;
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
