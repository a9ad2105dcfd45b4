import { existsSync, readdirSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { z } from "zod";
import { decodeText, readBytes } from "../base/input-file.js";
import { messageOf, UserError } from "../base/user-error.js";
import { type Picture, pictureOf } from "../instrument/picture.js";
import type { ResolveFindings } from "../instrument/resolving/questionnaire.js";
import { checkCodebook } from "./checks/coding.js";
import { crossReferenceProblems, sizeProblems } from "./checks/cross-references.js";
import { collect } from "./checks/report.js";
import { resolveTranslation } from "./languages/editions.js";
import { openSheet, storedEntries } from "./languages/sheet-file.js";
import type { SheetEntry } from "./languages/sheet-rows.js";
import { type CodebookDefinition, codebookSchema } from "./schema/codebook.js";
import { studyFileSchema } from "./schema/definition.js";
import type { TodoEntry } from "./schema/todo.js";
import { type Instrument, resolveInstrument, type Study, withPictures } from "./study.js";
import { MAX_YAML_MEGABYTES, openYaml, parseYaml, type YamlFile } from "./yaml-file.js";

export const BUNDLED = fileURLToPath(new URL("../../survey-definitions/", import.meta.url));
export const STUDY_FILE = "study.yaml";
/** The lowest limit that any model provider sets on a picture's size. */
export const MAX_PICTURE_MEGABYTES = 5;
const MAX_MILLION_CHARACTERS = 100;
/** Added to each text's length, so that millions of short texts reach the size limit too. */
const TEXT_OVERHEAD = 20;

export function bundledStudies(): string[] {
  return readdirSync(BUNDLED).filter((name) => existsSync(join(BUNDLED, name, STUDY_FILE)));
}

/** Finds the study file for a folder, a file name or a bundled study's id. A local folder wins over a bundled study. */
export function findStudyFile(name: string): string | null {
  if (/\.ya?ml$/i.test(name) && existsSync(name)) return name;
  if (existsSync(join(name, STUDY_FILE))) return join(name, STUDY_FILE);
  return bundledStudies().includes(name) ? join(BUNDLED, name, STUDY_FILE) : null;
}

export function unknownStudy(name: string): UserError {
  return new UserError(
    `"${name}" is neither a folder with a ${STUDY_FILE} nor a bundled study (${bundledStudies().join(", ")}).`,
  );
}

interface LoadOptions {
  /** Set once data are collected: errors in items and rules are then ignored, so newer checks cannot block analysis. */
  fielded?: boolean;
  /** Goes on after errors where it can, so that the editor can show the rest. */
  despiteErrors?: boolean;
  /** Gives a language's translations in place of its file, as a draft does. */
  sheetOf?(studyFile: string, language: string): Promise<{ entries: SheetEntry[] } | null>;
}

export function loadStudy(name: string): Promise<Study> {
  return loadStudyWith({}, name);
}

export async function loadStudyWith(options: LoadOptions, name: string): Promise<Study> {
  const path = findStudyFile(name);
  if (!path) throw unknownStudy(name);
  return loadStudyText(await readBytes(path, MAX_YAML_MEGABYTES), path, options);
}

const files = new WeakMap<Study, { path: string; text?: string; todo?: TodoEntry[] }>();

/** The file from which a study was loaded. One that was read from the database has none. */
export function fileOf(study: Study): string | undefined {
  return files.get(study)?.path;
}

export function textOf(study: Study): string | undefined {
  return files.get(study)?.text;
}

/** The to-do list in the file from which a study was loaded. */
export function todoOf(study: Study): TodoEntry[] {
  return files.get(study)?.todo ?? [];
}

/** Records the file that a study came from, which a copy (as in another thread) would otherwise lack. */
export function withFile(study: Study, path: string | undefined): Study {
  if (path) files.set(study, { path });
  return study;
}

/** Records that `later` comes from the same file as `earlier`. */
export function withFileOf(earlier: Study, later: Study): Study {
  return later === earlier ? later : withFile(later, fileOf(earlier));
}

/** The study that `path` would give if it held `text`. */
export async function loadStudyText(
  text: string | Uint8Array,
  path: string,
  options: LoadOptions = {},
): Promise<Study> {
  const file = parseYaml(Buffer.from(text), path, studyFileSchema);
  const { study, problems } = await assembleStudy(file, path, options);
  if (problems.length > 0) throw file.refuse(problems);
  files.set(study, { path: resolve(path), text: decodeText(Buffer.from(text), path), todo: file.value.todo });
  return study;
}

/** The study of a parsed file, as far as its problems allow. One that has any is fit only to be looked at. */
export async function assembleStudy(
  file: YamlFile<z.output<typeof studyFileSchema>>,
  path: string,
  { fielded, despiteErrors, sheetOf = openSheet }: LoadOptions,
) {
  const { todo: _, ...written } = file.value;
  const definition = { ...written, language: written.languages?.[0] ?? written.language ?? "en" };
  const findings: ResolveFindings = {
    problems: sizeProblems(definition),
    pictures: new Map(),
    onText: sizeLimit(file),
  };
  if (findings.problems.length > 0) throw file.refuse(findings.problems);

  const instrument = resolveInstrument(definition, findings);
  const problems = fielded ? [] : findings.problems;
  if (problems.length > 0 && !despiteErrors) throw file.refuse(problems);
  if (problems.length === 0) {
    const { coding } = instrument.definition;
    coding.codebooks = await readCodebooks(dirname(path), instrument, file).catch((error: unknown) => {
      if (!despiteErrors || !(error instanceof UserError)) throw error;
      problems.push({ path: ["coding", "codebooks"], message: error.message });
      return [];
    });
  }
  if (problems.length === 0) problems.push(...crossReferenceProblems(instrument));
  const pictures = new Map<string, Picture>();
  const readPicture = async (name: string) =>
    pictures.set(name, pictureOf(await readBytes(within(dirname(path), name), MAX_PICTURE_MEGABYTES), name));
  for (const [name, usedAt] of findings.pictures) {
    try {
      await readPicture(name);
    } catch (error) {
      problems.push({ path: usedAt, message: name === "" ? "needs a picture" : messageOf(error) });
    }
  }
  for (const [index, language] of [...(definition.languages ?? []).entries()].slice(1)) {
    const sheet = await sheetOf(path, language).catch((error: unknown) => {
      if (!despiteErrors || !(error instanceof UserError)) throw error;
      problems.push({ path: ["languages", index], message: error.message });
    });
    if (sheet) definition.translations = { ...definition.translations, [language]: storedEntries(sheet.entries) };
  }
  // A translation may show pictures of its own. One that is missing holds back that language alone.
  if (problems.length === 0 && (pictures.size > 0 || definition.markdown)) {
    for (const language of definition.languages?.slice(1) ?? [])
      for (const name of resolveTranslation(definition, language).findings.pictures.keys())
        if (!pictures.has(name))
          await readPicture(name).catch((error: unknown) => {
            if (!(error instanceof UserError)) throw error;
          });
  }
  return { study: withPictures(instrument, pictures), problems };
}

/** Throws as soon as a study's filled-in texts pass the size limit. Placeholders can make a small file huge. */
function sizeLimit(file: YamlFile<unknown>): ResolveFindings["onText"] {
  let size = 0;
  return (characters, path) => {
    size += characters + TEXT_OVERHEAD;
    if (size <= MAX_MILLION_CHARACTERS * 1e6) return;
    const message = `by here the texts of all conditions, with their placeholders filled, pass the limit of ${MAX_MILLION_CHARACTERS} million characters`;
    throw file.refuse([{ path, message }]);
  };
}

/** Reads and checks the files of coding schemes. They are inlined so that they are stored with the study. */
async function readCodebooks(folder: string, { definition, items }: Instrument, studyFile: YamlFile<unknown>) {
  const codebooks: CodebookDefinition[] = [];
  for (const [index, entry] of definition.coding.codebooks.entries()) {
    const refuse: YamlFile<unknown>["refuse"] = (problems) =>
      studyFile.refuse(
        problems.map(({ path, message }) => ({ path: ["coding", "codebooks", index, ...path], message })),
      );
    const file =
      typeof entry === "string" ? await openYaml(within(folder, entry), codebookSchema) : { value: entry, refuse };
    const problems = collect((error) => checkCodebook(file.value, items, error));
    if (problems.length > 0) throw file.refuse(problems);
    codebooks.push(file.value);
  }
  return codebooks;
}

/** Resolves a path, refusing any outside `folder`: a colleague's study must not publish this computer's other files. */
function within(folder: string, name: string) {
  const inside = relative(folder, resolve(folder, name));
  if (inside.split(sep)[0] === ".." || isAbsolute(inside))
    throw new UserError(`${name} is outside the study's folder.`);
  return join(folder, inside);
}
