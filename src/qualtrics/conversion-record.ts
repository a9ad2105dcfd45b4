// Comments at the end of study.yaml and map.yaml, by which a later conversion knows what it would replace.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { digest } from "../base/digest.js";
import { recordOf } from "../base/record.js";
import { UserError } from "../base/user-error.js";
import { STUDY_FILE } from "../study/load.js";

export const MAP_FILE = "map.yaml";

const recordSchema = z.object({
  /** A digest of the .qsf file. */
  survey: z.string(),
  /** How many fields' values the export supplied. Null if none was given. */
  fields: z.number().nullable(),
  decided: recordOf(z.string()),
  /** The digest of each sheet of translations, by its path. A sheet has no place for a comment of its own. */
  sheets: recordOf(z.string()).optional(),
});

export type ConversionRecord = z.output<typeof recordSchema>;

const RECORD = "# Converted with: ";
const SEAL = "# Digest before any edit: ";

/** Git may change a file's line endings, which is no edit. */
export const sealOf = (text: string) => digest(text.replaceAll("\r", "")).slice(0, 16);

export const sealed = (text: string) => `${text}${SEAL}${sealOf(text)}\n`;

export const withRecord = (study: string, record: ConversionRecord) => `${study}\n${RECORD}${JSON.stringify(record)}\n`;

function isUnedited(text: string): boolean {
  const start = text.lastIndexOf(SEAL);
  return start >= 0 && text.slice(start).trimEnd() === SEAL + sealOf(text.slice(0, start));
}

/** The conversion that `folder` holds, or null if it has no study. Refuses one that holds anyone's own work. */
export async function earlierConversion(folder: string) {
  const [studyFile, mapFile] = [join(folder, STUDY_FILE), join(folder, MAP_FILE)];
  if (!existsSync(studyFile)) return null;
  const study = await readFile(studyFile, "utf8");
  const line = study.split("\n").findLast((each) => each.startsWith(RECORD));
  if (!line)
    throw new UserError(
      `${studyFile} exists already, and is no conversion that can be replaced. Choose another folder.`,
    );
  const edited = (file: string) =>
    new UserError(
      `${file} has been edited since it was converted, so nothing is replaced. Convert into another folder, and copy your edits there.`,
    );
  if (!isUnedited(study)) throw edited(studyFile);
  if (existsSync(mapFile) && !isUnedited(await readFile(mapFile, "utf8"))) throw edited(mapFile);
  const record = recordSchema.parse(JSON.parse(line.slice(RECORD.length)));
  for (const [name, seal] of Object.entries(record.sheets ?? {})) {
    const sheet = join(folder, name);
    if (existsSync(sheet) && sealOf(await readFile(sheet, "utf8")) !== seal) throw edited(sheet);
  }
  return {
    ...record,
    pictures: [...new Set(study.match(/(?<=\]\()pictures\/\w+\.(png|jpg)/g))],
  };
}

export type EarlierConversion = NonNullable<Awaited<ReturnType<typeof earlierConversion>>>;
