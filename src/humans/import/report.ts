import { groupBy } from "../../base/group-by.js";
import type { Origin } from "../../base/origin.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { categoriesOf } from "../../instrument/variable.js";
import { countValues } from "../../stats/moments.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import { severalLanguages } from "../../study/languages/variable.js";
import { withoutMarkdown } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { isEligible } from "../strata.js";
import { formatOf, isOfOption } from "./fields.js";
import type { Platform } from "./layout.js";
import { factorsAndDraws } from "./levels.js";
import { excerpt, listed, rowList } from "./map/wording.js";
import type { Newcomers } from "./newcomers.js";
import type { ImportPlan } from "./plan.js";
import type { ReadColumn } from "./rows/answers.js";
import { type ReadParticipant, type ReadRows, SET_ASIDE, type SetAside } from "./rows/read-rows.js";

const MOST_CONDITIONS = 24;
const MOST_ABSENT = 200;

/** What an import did. Except for a long file, `rows` is the sum of `added`, `alreadyStored` and the counts in `setAside`. */
export interface ImportReport {
  platform: Platform;
  /** Set if the file holds a model's answers. */
  model?: string;
  rows: number;
  added: number;
  alreadyStored: number;
  setAside: SetAside;
  origins: Partial<Record<Origin, number>>;
  conditions: Record<string, number>;
  /** How the file's values were read, for each scale and each choice question. `value` is null for a missing one. */
  codes: { of: string; cell: string; value: string | null; label: string; count: number }[];
  notes: string[];
}

export function reportOn(study: Study, plan: ImportPlan, read: ReadRows, newcomers: Newcomers): ImportReport {
  const tally = (keys: string[]) => Object.fromEntries(countValues(keys.sort()));
  return {
    platform: plan.layout.platform,
    rows: (plan.layout.longRows ?? plan.layout.rows.length) + plan.layout.totals,
    added: newcomers.fresh.length,
    alreadyStored: newcomers.known,
    setAside: { ...read.setAside, repeated: newcomers.repeated },
    origins: tally(newcomers.fresh.map(({ origin }) => origin)),
    conditions: tally(newcomers.fresh.flatMap(({ condition }) => condition ?? [])),
    codes: codesRead(study, read.columns, plan),
    notes: notesOn(study, plan, read, newcomers),
  };
}

function codesRead(study: Study, columns: ReadColumn[], { map }: ImportPlan) {
  const codes = new Map<string, ImportReport["codes"][number]>();
  for (const { field, coding, cells } of columns) {
    const format = formatOf(field);
    const byScale = format.measure === "rating" && !Object.hasOwn(map.codes ?? {}, field.id);
    const ofField = isOfOption(field) ? `the options of ${field.item.id}` : field.id;
    const of = coding.own ?? (byScale ? `scale ${format.scale.id}` : ofField);
    for (const [raw, { reading, count }] of cells) {
      if ("error" in reading || count === 0) continue;
      const { value } = reading;
      const nonAnswer = field.nonAnswers.find(({ id }) => id === value && reading.values[0]?.[0] !== field.id);
      const isOpen = format.measure === "text" || (format.measure === "number" && !coding.codes);
      // The report skips free text, plain numbers and cells that list several options: they have too many values.
      if ((value !== null && isOpen && !nonAnswer) || reading.values.length > 1) continue;
      const { label = "" } = nonAnswer ?? categoriesOf(format).find((each) => String(each.value) === value) ?? {};
      const cell = raw.trim();
      const key = JSON.stringify([of, cell, value]);
      codes.set(key, {
        of,
        cell,
        value,
        label: study.definition.markdown ? withoutMarkdown(label) : label,
        count: count + (codes.get(key)?.count ?? 0),
      });
    }
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...groupBy(codes.values(), ({ of }) => of).values()].flatMap((group) =>
    group.sort((a, b) => Number(a.value) - Number(b.value) || compare(a.value ?? "", b.value ?? "")),
  );
}

function notesOn(study: Study, plan: ImportPlan, read: ReadRows, newcomers: Newcomers) {
  const { layout, condition } = plan;
  const personal = layout.columns.filter((column) => column.personal && !read.columns.some((c) => c.column === column));
  const unfinished = newcomers.fresh.filter(({ status }) => status !== "complete").length;
  const partly = plan.fields.flatMap(({ id, sources }) => {
    const lacking = study.conditions.filter(
      (c) => !sources.some(({ conditions }) => conditions?.includes(c.id) ?? true),
    );
    return lacking.length > 0 ? [`${id} (in ${lacking.map((c) => c.id).join(", ")})`] : [];
  });
  const lostCopies = plan.fields.flatMap(({ id }) => {
    const names = entryOf(plan.map.columns, id);
    const lacking = Array.isArray(names) ? names.filter((name) => layout.find(name).length === 0) : [];
    return lacking.length > 0 ? [`${id} (in ${lacking.join(", ")})`] : [];
  });
  const absent = [...plan.absent.map(({ id }) => id), ...partly, ...lostCopies];
  const { eligibility } = study.definition.fielding;
  const ineligible = newcomers.fresh.filter(
    ({ status, demographics }) =>
      status === "complete" &&
      eligibility.every(({ item }) => Object.hasOwn(demographics, item)) &&
      !isEligible(study, demographics),
  ).length;
  const missing = read.columns
    .flatMap(({ cells }) => [...cells.values()])
    .reduce((sum, { reading, count }) => sum + ("value" in reading && reading.value === null ? count : 0), 0);
  const bareCodes = read.columns.some(
    ({ field, coding, cells }) =>
      formatOf(field).measure === "rating" && !coding.codes && [...cells.keys()].some((c) => /^\d+$/.test(c)),
  );
  const sparse = newcomers.fresh.filter(({ status, lacksMostAnswers }) => status === "complete" && lacksMostAnswers);
  const notes = [
    sparse.length > 0 &&
      `Taken as finished, though most required items are unanswered: ${rowList(sparse.map(({ row }) => row))}. Check whether they were screened out or left early.`,
    ...layout.notes,
    ...(layout.platform === "Qualtrics" ? lackingMetadata(plan) : []),
    languageNote(study, plan, newcomers.fresh),
    ...designNotes(study, plan, read, newcomers.fresh),
    absent.length > 0 && `No column, so left unanswered: ${listed(absent, MOST_ABSENT)}.`,
    missing > 0 && `Read as no answer: ${counted(missing, "cell")} with a missing code.`,
    condition.kind === "always" &&
      study.conditions.length > 1 &&
      `Everyone is in condition ${condition.condition}, as the map says.`,
    bareCodes &&
      layout.platform === "Qualtrics" &&
      "Numbers were read as scale points. Qualtrics may number choices otherwise: check its Recode Values.",
    unfinished > 0 && `Stored, but not analysed: ${unfinished} whose status is not complete.`,
    ineligible > 0 && `Taken in, though outside the study's eligibility rules: ${ineligible}.`,
    personal.length > 0 && `Never stored: ${listed(personal.map(({ name }) => name))}.`,
    read.maskedIds > 0 && `${counted(read.maskedIds, "id")} could identify someone, so only a digest is kept.`,
    newcomers.lookalikes.rows.size > 0 &&
      `Taken for other people, as you said: ${counted(newcomers.lookalikes.rows.size, "row")} with the same answers as an earlier import.`,
    newcomers.inOtherVersion > 0 &&
      `${newcomers.inOtherVersion} of those already stored answered another version of the study, and stay with it.`,
  ];
  return notes.filter((note) => note !== false);
}

function languageNote(study: Study, { language }: ImportPlan, fresh: ReadParticipant[]): string | false {
  if (severalLanguages(study).length === 0 || fresh.length === 0) return false;
  if (!language.isTold && fresh.every(({ edition }) => edition === study))
    return `No column tells the language, so everyone is stored under ${study.definition.language}. If that is wrong, name the column under "language:" in a map, or write "language: { always: TAG }".`;
  const counts = countValues(fresh.map(({ edition }) => edition.definition.language).sort());
  return `Languages: ${[...counts].map((entry) => entry.join(" ")).join(", ")}.`;
}

/** Says what was assumed because Qualtrics's own columns were deleted or blanked. */
function lackingMetadata({ finished, metadata }: ImportPlan) {
  return [
    !finished &&
      !metadata("finished", "Progress", "completed", "complete") &&
      'Finished and Progress are missing or blank, so everyone with an answer is taken as finished. Remove those who left early, or name a column under "finished:" in a map.',
    !metadata("Status", "DistributionChannel") &&
      "Status is missing or blank, so previews and test responses cannot be told from real ones.",
  ];
}

function designNotes(
  study: Study,
  { weight, map, layout }: ImportPlan,
  { unassigned }: ReadRows,
  fresh: ReadParticipant[],
) {
  const tally = (what: string, idsIn: (participant: ReadParticipant) => string[]) => {
    const counts = [...countValues(fresh.flatMap(idsIn))].map((entry) => entry.join(" "));
    const rows = fresh.filter((participant) => idsIn(participant).length > 0).length;
    return rows > 0 && `${what}, in ${counted(rows, "row")}: ${listed(counts)}.`;
  };
  const all = factorsAndDraws(study).flatMap(({ id, kind }) => (kind === "draw" ? id : []));
  // A long file gives the attributes of every task that it has, so a lacking one means a task that was not done.
  const ofTasks = layout.longRows === undefined ? new Set() : conjointColumns(study);
  const draws = all.filter((id) => !ofTasks.has(id));
  const fewerTasks = fresh.filter((row) => all.some((id) => ofTasks.has(id) && !row.draws.has(id))).length;
  const weights = fresh.flatMap((participant) => participant.weight ?? []).sort((left, right) => left - right);
  const passedExit = fresh.filter((participant) => participant.passedExit).length;
  const ordered = fresh.filter(({ pageOrder }) => pageOrder !== null).length;
  return [
    ...unassignedNotes(unassigned),
    tally("Signs of different levels, of which the map's first was followed", ({ disputed }) => disputed),
    tally("Draws that the file does not tell, left unknown", (row) =>
      row.status === "complete" ? draws.filter((id) => !row.draws.has(id)) : [],
    ),
    fewerTasks > 0 && `With fewer tasks than the study has, and kept: ${fewerTasks}.`,
    passedExit > 0 &&
      `Kept though the study's flow would screen them out, since they answered later questions: ${counted(passedExit, "row")}.`,
    tally("Answers kept though the study's flow would not have asked for them", (row) => row.contradicting),
    tally("Answers kept though they break their question's rules", ({ irregular }) => irregular),
    weights.length > 0 && `Weights from column ${excerpt(weight?.name ?? "")}: ${weights[0]} to ${weights.at(-1)}.`,
    ordered > 0 && `With the order of their pages: ${ordered}.`,
    map.labels !== undefined &&
      map.values !== undefined &&
      `The file holds ${map.values === "codes" ? "codes" : "choice text"}.`,
  ];
}

/** Says which finishers have no condition, and which factors are the cause. */
export function unassignedNotes(unassigned: ReadRows["unassigned"]): string[] {
  if (unassigned.length === 0) return [];
  const factors = [...countValues(unassigned.flatMap(({ untold }) => untold))].map(
    ([id, count]) => `${id} (${counted(count, "row")})`,
  );
  const cause = `Neither a column nor the questions answered tell the level of ${listed(factors)}. Add a column that does, or take a factor that changes nothing out of the study. Qualtrics can export the viewing order too.`;
  return [
    `Nothing tells the condition of ${rowList(unassigned.map(({ row }) => row))}, and none is guessed.`,
    ...(factors.length > 0 ? [cause] : []),
  ];
}

export function describeSetAside(setAside: SetAside): string {
  return (Object.keys(SET_ASIDE) as (keyof SetAside)[])
    .filter((kind) => setAside[kind] > 0)
    .map((kind) => counted(setAside[kind], SET_ASIDE[kind]))
    .join(", ");
}

export function describeImport(report: ImportReport, { dryRun = false } = {}): string[] {
  const pairs = (counts: Record<string, number>) => Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  const origins = Object.keys(report.origins).filter((origin) => origin !== "real");
  const kind = origins.length === 1 && !report.origins.real ? `${origins[0]} ` : "";
  const layout = report.platform === "plain" ? "the plain layout" : `a ${report.platform} export`;
  const added = report.model
    ? `${counted(report.added, `${kind}respondent`)} of the model ${report.model}`
    : counted(report.added, `${kind}participant`);
  const lines = [
    `${dryRun ? "Would import" : "Imported"} ${added} from ${counted(report.rows, "row")} of ${layout}.`,
    origins.length > 0 && kind === "" && `Origins: ${pairs(report.origins).join(", ")}.`,
    Object.keys(report.conditions).length > 1 && `Conditions: ${listed(pairs(report.conditions), MOST_CONDITIONS)}.`,
    report.alreadyStored > 0 && `Already stored: ${report.alreadyStored}.`,
    describeSetAside(report.setAside) !== "" && `Set aside: ${describeSetAside(report.setAside)}.`,
    ...report.notes,
  ].filter((line) => line !== false);
  if (!dryRun) return lines;

  for (const [of, codes] of groupBy(report.codes, ({ of }) => of)) {
    lines.push(`Values of ${of}:`);
    for (const { cell, value, label, count } of codes) {
      const meaning = `${value ?? "no answer"}${label && ` (${label.replace(/\s+/g, " ")})`}`;
      lines.push(`  ${excerpt(cell)} is ${meaning} in ${counted(count, "cell")}`);
    }
  }
  return lines;
}
