import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText, readBytes } from "../base/input-file.js";
import { UserError } from "../base/user-error.js";
import { idForFolder, writeStudy } from "../study/create.js";
import { fileOf, loadStudy } from "../study/load.js";
import type { Study } from "../study/study.js";
import { MAX_YAML_MEGABYTES } from "../study/yaml-file.js";
import type { InputFile } from "../tables/sheet.js";
import { type ConvertedSurvey, convertSurvey } from "./convert.js";
import type { Answers } from "./decisions.js";
import { fieldUses } from "./field-uses.js";
import { isOutside } from "./outside-fields.js";
import { gatherPictures, type PictureSupply } from "./pictures.js";
import { readFieldValues } from "./responses.js";
import { readSurvey } from "./survey-file.js";

const MAP_FILE = "map.yaml";

/** What a researcher may give beside the survey. */
export interface SurveyExtras {
  /** The survey's export, for the values of embedded data that only it holds. */
  responses?: InputFile;
  pictures?: PictureSupply;
}

/** A survey that has been read with its extras, and can be converted by any answers to its decisions. */
export interface OpenedSurvey {
  convert(id: string, answers?: Answers): ConvertedSurvey & { files: Map<string, string | Uint8Array> };
}

export async function openSurvey(
  { bytes, name }: InputFile,
  { responses, pictures: supply }: SurveyExtras = {},
): Promise<OpenedSurvey> {
  const survey = readSurvey(bytes, name);
  const outside = () => [...fieldUses(survey)].flatMap(([field, use]) => (isOutside(use) ? field : []));
  const values = responses && (await readFieldValues(responses, outside()));
  const pictures = supply && (await gatherPictures(convertSurvey(survey, name, "study", { values }).pictures, supply));
  return {
    convert(id, answers) {
      const converted = convertSurvey(survey, name, id, { ...answers, values, pictures });
      const shown = converted.pictures.flatMap(({ address }) => pictures?.found.get(address) ?? []);
      const files = new Map<string, string | Uint8Array>([
        [MAP_FILE, converted.map],
        ...shown.map(({ file, bytes }) => [file, bytes] as const),
      ]);
      return { ...converted, files };
    },
  };
}

/** `errors` in the result are those that the `check` command would report for the new study, if any. */
export async function createFromQualtrics(folder: string, opened: OpenedSurvey, answers?: Answers) {
  const { study, files, notes, questions, decisions, pictures } = opened.convert(idForFolder(folder), answers);
  const studyFile = await writeStudy(folder, study, files);
  const errors = await loadStudy(studyFile).then(
    () => null,
    (error: unknown) => (error instanceof UserError ? error.message : Promise.reject(error)),
  );
  return { studyFile, mapFile: join(folder, MAP_FILE), notes, questions, decisions, pictures, errors };
}

/** The text of the study's map.yaml, which says how to import its Qualtrics export, or "" if there is none. */
export async function mapBeside(study: Study): Promise<string> {
  const studyFile = fileOf(study);
  const path = studyFile && join(dirname(studyFile), MAP_FILE);
  return path && existsSync(path) ? decodeText(await readBytes(path, MAX_YAML_MEGABYTES), path) : "";
}
