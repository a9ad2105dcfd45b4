import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../base/digest.js";
import { decodeText, readBytes } from "../base/input-file.js";
import { UserError } from "../base/user-error.js";
import { idForFolder, SCHEMA_FILE, SCHEMA_HINT, writeStudy } from "../study/create.js";
import { sheetName } from "../study/languages/sheet-file.js";
import { fileOf, loadStudy, STUDY_FILE } from "../study/load.js";
import type { Study } from "../study/study.js";
import { MAX_YAML_MEGABYTES } from "../study/yaml-file.js";
import type { InputFile } from "../tables/sheet.js";
import type { ConversionInput } from "./conversion.js";
import { type ConversionRecord, MAP_FILE, sealed, sealOf, withRecord } from "./conversion-record.js";
import { type ConvertedSurvey, convertSurvey } from "./convert.js";
import type { Answers, Decision } from "./decisions.js";
import { fieldUses } from "./field-uses.js";
import { isOutside } from "./outside-fields.js";
import { gatherPictures, type PictureSupply } from "./pictures.js";
import { readFieldValues } from "./responses.js";
import { readSurvey } from "./survey-file.js";

/** What a researcher may give beside the survey. */
export interface SurveyExtras {
  /** The survey's export, for the values of embedded data that only it holds. */
  responses?: InputFile;
  pictures?: PictureSupply;
}

export interface SurveyFiles extends ConvertedSurvey {
  /** The pictures that are at hand, by their path in the study's folder. */
  files: Map<string, Uint8Array>;
  missingPictures: number;
}

/**
 * A survey that has been read with its extras, and can be converted by any answers to its decisions. Of the export, it
 * keeps only the fields that the survey uses.
 */
export interface OpenedSurvey {
  source: Omit<ConversionRecord, "decided">;
  /** The fields that its texts show, and whose values neither it nor the export holds. */
  unknownFields: string[];
  convert(id: string, answers?: Answers & Pick<ConversionInput, "withoutTranslations">): SurveyFiles;
}

/** `known` are the answers so far, on which it can depend which pictures are looked for. */
export async function openSurvey(
  { bytes, name }: InputFile,
  { responses, pictures: supply }: SurveyExtras = {},
  known: Answers = {},
): Promise<OpenedSurvey> {
  const survey = readSurvey(bytes, name);
  const outside = [...fieldUses(survey)].filter(([, use]) => isOutside(use));
  const fields = outside.map(([field]) => field);
  const values = responses && (await readFieldValues(responses, fields));
  const pictures =
    supply &&
    (await gatherPictures(
      convertSurvey(survey, name, "study", { ...known, values, withoutTranslations: true }).pictures,
      supply,
    ));
  const isExported = (field: string) => values?.columns.get(field)?.some(Boolean);
  return {
    source: { survey: digest(bytes).slice(0, 16), fields: values ? fields.filter(isExported).length : null },
    // A field that steers people has the values that its tests name, and Qualtrics's own begin with Q_.
    unknownFields: outside.flatMap(([field, { isPiped, steers }]) =>
      isPiped && !steers && !field.startsWith("Q_") && !isExported(field) ? field : [],
    ),
    convert(id, answers) {
      const converted = convertSurvey(survey, name, id, { ...answers, values, pictures });
      const shown = converted.pictures.flatMap(({ address }) => pictures?.found.get(address) ?? []);
      const files = new Map(shown.map(({ file, bytes }) => [file, bytes]));
      return { ...converted, files, missingPictures: converted.pictures.length - shown.length };
    },
  };
}

/** The options that were chosen, by their decision's id. */
export const decidedIn = (decisions: Decision[]): Record<string, string> =>
  Object.fromEntries(decisions.flatMap(({ id, answer }) => (answer === null ? [] : [[id, answer]])));

export const createFromQualtrics = (folder: string, opened: OpenedSurvey, answers?: Answers) =>
  writeConversion(folder, opened, opened.convert(idForFolder(folder), answers));

/**
 * `replaces` is an earlier conversion whose place it may take, which the caller has checked. `errors` in the result
 * are those that the `check` command would report for the new study, if any.
 */
export async function writeConversion(
  folder: string,
  { source, unknownFields }: OpenedSurvey,
  { study, map, sheets, files, missingPictures, notes, questions, decisions }: SurveyFiles,
  { replaces }: { replaces?: ConversionRecord } = {},
) {
  const sheetFiles = [...sheets].map(([language, text]) => [sheetName(language), text] as const);
  const seals =
    sheets.size > 0 ? Object.fromEntries(sheetFiles.map(([name, text]) => [name, sealOf(text)])) : undefined;
  const studyFile = await writeStudy(
    folder,
    sealed(withRecord(SCHEMA_HINT + study, { ...source, decided: decidedIn(decisions), sheets: seals })),
    new Map<string, string | Uint8Array>([[MAP_FILE, sealed(`${map}\n`)], ...sheetFiles, ...files]),
    replaces ? [STUDY_FILE, MAP_FILE, SCHEMA_FILE, ...Object.keys(replaces.sheets ?? {})] : [],
  );
  const loaded = await loadStudy(studyFile).then(
    ({ conditions }) => ({ conditions: conditions.length, errors: null }),
    (error: unknown) =>
      error instanceof UserError ? { conditions: null, errors: error.message } : Promise.reject(error),
  );
  const pictures = { found: files.size, missing: missingPictures };
  return {
    studyFile,
    mapFile: join(folder, MAP_FILE),
    notes,

    questions,
    decisions,
    pictures,
    unknownFields,
    ...loaded,
  };
}

export type CreatedStudy = Awaited<ReturnType<typeof writeConversion>>;

/** The text of the study's map.yaml, which says how to import its Qualtrics export, or "" if there is none. */
export async function mapBeside(study: Study): Promise<string> {
  const studyFile = fileOf(study);
  const path = studyFile && join(dirname(studyFile), MAP_FILE);
  return path && existsSync(path) ? decodeText(await readBytes(path, MAX_YAML_MEGABYTES), path) : "";
}
