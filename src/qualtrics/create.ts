import { join } from "node:path";
import { UserError } from "../base/user-error.js";
import { studyIdOf, writeStudy } from "../study/create.js";
import { loadStudy } from "../study/load.js";
import { type ConvertedSurvey, convertSurvey } from "./convert.js";

export const MAP_FILE = "map.yaml";

export interface CreatedStudy extends Pick<ConvertedSurvey, "notes" | "questions"> {
  studyFile: string;
  mapFile: string;
  /** What `check` would say, where the survey holds something that a study may not. */
  errors: string | null;
}

export async function createFromQualtrics(folder: string, bytes: Uint8Array, fileName: string): Promise<CreatedStudy> {
  const { study, map, notes, questions } = convertSurvey(bytes, fileName, studyIdOf(folder));
  const studyFile = await writeStudy(folder, study, new Map([[MAP_FILE, map]]));
  const errors = await loadStudy(studyFile).then(
    () => null,
    (error: unknown) => (error instanceof UserError ? error.message : Promise.reject(error)),
  );
  return { studyFile, mapFile: join(folder, MAP_FILE), notes, questions, errors };
}
