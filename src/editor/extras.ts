// What a draft holds besides the study file's text.
import { dirname, join } from "node:path";
import { z } from "zod";
import { digest } from "../base/digest.js";
import { recordOf } from "../base/record.js";
import { MAP_FILE } from "../qualtrics/conversion-record.js";
import { readText } from "./study-files.js";
import { editedRow } from "./translations/draft-sheets.js";

const extras = z.object({
  /** The import map, once an edit has changed it. `base` is a hash of its file before that. */
  map: z.object({ text: z.string(), base: z.string() }).optional(),
  /** The rows of the translation sheets that were edited. */
  translations: z.array(editedRow).optional(),
  setAside: recordOf(z.unknown()).optional(),
  /** The screen on which this step was made. */
  at: z.string().optional(),
  /** Names the request that saved this step, which a browser sends again if the answer got lost. */
  request: z.string().optional(),
});

export type Extras = z.output<typeof extras>;

export const readExtras = (stored: string | null): Extras => extras.parse(JSON.parse(stored ?? "{}"));

/** A hash of what was edited in a draft. It tells whether a page, or a step, still shows the draft as it is. */
export const stateOf = ({ text, extras }: { text: string; extras: Extras }) =>
  digest(text + (extras.translations?.length ? JSON.stringify(editedRow.array().parse(extras.translations)) : ""));

export const mapFileOf = (studyFile: string) => join(dirname(studyFile), MAP_FILE);

/** Whether the map's file has changed since the draft's own edits to it began. */
export async function mapConflicts({ file, extras: { map } }: { file: string; extras: Extras }): Promise<boolean> {
  const current = map && (await readText(mapFileOf(file)));
  return Boolean(map && current && current !== map.text && digest(current) !== map.base);
}
