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
});

export type ConversionRecord = z.output<typeof recordSchema>;

const RECORD = "# Converted with: ";
const SEAL = "# Digest before any edit: ";

/** Git may change a file's line endings, which is no edit. */
const sealOf = (text: string) => `${SEAL}${digest(text.replaceAll("\r", "")).slice(0, 16)}`;

export const sealed = (text: string) => `${text}${sealOf(text)}\n`;

export const withRecord = (study: string, record: ConversionRecord) => `${study}\n${RECORD}${JSON.stringify(record)}\n`;

function isUnedited(text: string): boolean {
  const start = text.lastIndexOf(SEAL);
  return start >= 0 && text.slice(start).trimEnd() === sealOf(text.slice(0, start));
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
  const edited = !isUnedited(study)
    ? studyFile
    : existsSync(mapFile) && !isUnedited(await readFile(mapFile, "utf8")) && mapFile;
  if (edited)
    throw new UserError(
      `${edited} has been edited since it was converted, so nothing is replaced. Convert into another folder, and copy your edits there.`,
    );
  return {
    ...recordSchema.parse(JSON.parse(line.slice(RECORD.length))),
    pictures: [...new Set(study.match(/(?<=\]\()pictures\/\w+\.(png|jpg)/g))],
  };
}

export type EarlierConversion = NonNullable<Awaited<ReturnType<typeof earlierConversion>>>;
