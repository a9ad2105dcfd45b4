import { isIP } from "node:net";
import { digest } from "../../../base/digest.js";
import type { Study } from "../../../study/study.js";
import type { SheetRow } from "../../../tables/sheet.js";
import { maskedId } from "../../masked-id.js";
import type { ImportErrors } from "../errors.js";
import type { ImportPlan } from "../plan.js";
import { unguarded } from "./cell-reader.js";

/** Matches Prolific IDs, Mechanical Turk IDs and e-mail addresses. */
const IDENTIFYING = /^[0-9a-f]{24}$|^A(?=.*\d)[0-9A-Z]{11,20}$|@/;
const MAX_ID_LENGTH = 200;
const SUMMARY = /^(means?|averages?|median|std\.? ?dev\.?):?$/i;
const ROW_ID = /^[0-9a-f]{12}-(\d+)$/;
const TIME_ID = /t-[0-9a-f]{12}-\d+$/;
const TO_THE_SECOND = /\d[:.]\d\d[:.]\d\d/;

export const looksIdentifying = (text: string) => IDENTIFYING.test(text);

export const rowId = (fileDigest: string, row: number) => `${fileDigest}-${row}`;

export function rowNumberIn(id: string): number | undefined {
  return Number(ROW_ID.exec(id)?.[1]) || undefined;
}

/** Whether the importer made this id from a row number or a time. Such ids can change if the file is edited. */
export const isGeneratedId = (id: string) => ROW_ID.test(id) || TIME_ID.test(id);

/** Tells a row that is set aside again in a later file, without keeping its id. */
export const rowKey = (id: string) => digest(id).slice(0, 12);

/** The id that a row itself gives, if any. */
export function givenId(study: Study, { id, layout, map }: ImportPlan, row: SheetRow) {
  const given = id ? unguarded(row.cells[id.index] ?? "", layout).trim() : "";
  if (!id || given === "" || given === "NA") return null;
  const masked = id.personal || looksIdentifying(given) || isIP(given) > 0;
  return { given, masked, id: (map.idPrefix ?? "") + (masked ? maskedId(study.id, given) : given) };
}

/** In the reader's result, `masked` means that an identifying id was replaced by its hash. */
export function idReader(study: Study, plan: ImportPlan, fileDigest: string, errors: ImportErrors) {
  const { layout, map } = plan;
  const prefix = map.idPrefix ?? "";
  const timed = layout.platform === "Google Forms" && map.id === undefined;
  const perSecond = new Map<string, number>();

  return (row: SheetRow): { id: string; masked: boolean } => {
    const own = givenId(study, plan, row);
    if (plan.id && own) {
      if (own.given.length > MAX_ID_LENGTH) errors.inCell(row, plan.id, `is over ${MAX_ID_LENGTH} characters`);
      if (SUMMARY.test(own.given)) errors.inCell(row, plan.id, "names a summary and no participant. Delete the row");
      return own;
    }
    const time = row.cells[0]?.trim() ?? "";
    if (!timed || !TO_THE_SECOND.test(time)) return { id: rowId(fileDigest, row.number), masked: false };
    // Several people may send a form in the same second, and every download lists them in the same order.
    const place = (perSecond.get(time) ?? 0) + 1;
    perSecond.set(time, place);
    return { id: `${prefix}t-${digest(`${study.id}\n${time}`).slice(0, 12)}-${place}`, masked: false };
  };
}
