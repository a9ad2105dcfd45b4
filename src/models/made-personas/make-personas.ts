import { basename } from "node:path";
import { versionOf } from "../../base/digest.js";
import { type Random, seededRandom, shuffled } from "../../base/random.js";
import { remedy } from "../../base/remedy.js";
import { UserError } from "../../base/user-error.js";
import { populationOf } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { csvField } from "../../tables/csv-field.js";
import { MAX_PERSONAS } from "../../tables/limits.js";
import { type Persona, readPersonas } from "../personas.js";
import { personasForMargins } from "./from-margins.js";
import { personasFromRecords } from "./from-records.js";
import { MAKING_COLUMN, type Making } from "./making.js";
import { type Fit, marginFit } from "./margin-fit.js";
import type { RecordChoices } from "./records.js";

export interface PersonaRequest {
  size: number;
  /** The same seed gives the same file. The default is 1. */
  seed?: number;
  /** Real records to draw from. Without them, the personas are made to meet the study's margins. */
  from?: RecordChoices;
}

export interface MadePersonas {
  /** The personas file. */
  csv: string;
  /** What `readPersonas` makes of that file. */
  personas: Persona[];
  making: Making;
  /** The personas' shares beside the margins. Empty if the study has no population. */
  fit: Fit[];
  notes: string[];
}

/** Makes personas that stand for a population. */
export async function makePersonas(study: Study, request: PersonaRequest): Promise<MadePersonas> {
  const { size, seed = 1 } = request;
  if (!Number.isInteger(size) || size < 1 || size > MAX_PERSONAS)
    throw new UserError(`The number of personas must be a whole number from 1 to ${MAX_PERSONAS}.`);
  if (!Number.isSafeInteger(seed)) throw new UserError("The seed must be a whole number.");
  const random = seededRandom(`personas ${seed}`);
  const { rows, notes, making } = await traitsFor(study, { ...request, seed }, random);

  const columns = [...new Set(rows.flatMap((traits) => [...traits.keys()]))];
  // In random order, so that a run that stops early has not asked one group only.
  const cells = shuffled(rows, random).map((traits) => columns.map((name) => traits.get(name) ?? ""));
  // Stored answers are filed under a persona's id, so no two sets may share one.
  const prefix = `p${versionOf([columns, cells, making]).slice(0, 5)}`;
  const idOf = (index: number) => `${prefix}-${String(index + 1).padStart(String(size).length, "0")}`;
  const lines = [
    ["id", ...columns, MAKING_COLUMN],
    ...cells.map((own, index) => [idOf(index), ...own, JSON.stringify(making)]),
  ];
  const text = lines.map((line) => `${line.map(csvField).join(",")}\n`).join("");
  // Without a byte order mark, Excel takes the file for a local encoding and garbles accents.
  const csv = /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;

  const personas = await readPersonas({ name: "the new personas", bytes: Buffer.from(csv) }, study);
  return { csv, personas, making, fit: fitOf(study, personas), notes };
}

export function fitOf(study: Study, personas: Persona[]): Fit[] {
  const population = populationOf(study);
  const rows = personas.map(({ columns = {} }) => columns);
  return population ? marginFit(study, population, rows) : [];
}

async function traitsFor(study: Study, { size, seed, from }: PersonaRequest & { seed: number }, random: Random) {
  if (from) {
    const { facts, ...drawn } = await personasFromRecords(study, from, size, random);
    // The file's folder may name the researcher, and this record is exported.
    const making: Making = { from: "records", size, seed, file: basename(from.file.name), ...facts };
    return { ...drawn, making };
  }
  const population = populationOf(study);
  if (!population)
    throw new UserError(
      `Study ${study.id} has no population, so there are no margins to meet. Add one, as docs/populations.md shows, or draw real records with ${remedy("records")}.`,
    );
  const making: Making = { from: "margins", size, seed };
  return { ...personasForMargins(study, population, size, random), making };
}
