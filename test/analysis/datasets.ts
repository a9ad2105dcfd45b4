import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import type { Dataset, Participant, Setup } from "../../src/analysis/dataset.js";
import type { Table } from "../../src/analysis/table.js";
import type { Value } from "../../src/instrument/variable.js";
import { loadStudy } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";

type Answers = Record<string, Value>;

let serial = 0;

export function person(
  condition: string | null,
  answers: Answers = {},
  changes: Partial<Participant> = {},
): Participant {
  return {
    id: `p${++serial}`,
    condition,
    status: "complete",
    source: "survey",
    stratum: null,
    demographics: {},
    flags: [],
    exclusions: [],
    pageOrder: null,
    seconds: null,
    answers: new Map(Object.entries(answers)),
    ...changes,
  };
}

/** A setup with, for each condition, the answers of each repeat. */
export function setup(model: string, repeats: Record<string, Answers[]>, changes: Partial<Setup> = {}): Setup {
  const respondents = Object.entries(repeats).flatMap(([condition, list]) =>
    list.map((answers, index) => ({
      id: `m${++serial}`,
      condition,
      repeat: index + 1,
      answers: new Map(Object.entries(answers)),
      distributions: new Map(),
    })),
  );
  const rated = respondents.reduce((count, { answers }) => count + answers.size, 0);
  return {
    id: `s${++serial}`,
    model,
    role: "none",
    variant: "baseline",
    temperature: 0,
    images: false,
    asking: "item",
    kind: "repeats",
    origin: "real",
    settings: {},
    traits: {},
    caveats: [],
    reportedModels: [model],
    hosts: [],
    calls: { rated, refused: 0, blocked: 0, cut_off: 0, unreadable: 0, failed: 0, pending: 0 },
    ratedByAttempt: [rated],
    spent: { inputTokens: null, outputTokens: null, usd: null },
    respondents,
    ...changes,
  };
}

/** Answers to the small study, whose second item is reversed, that give this trust score. */
export function trust(score: number): Answers {
  return { trust_1: score, trust_2: 6 - score, trust_3: score };
}

/** People with these trust scores, by condition. */
export function trusting(scores: Record<string, number[]>): Participant[] {
  return Object.entries(scores).flatMap(([condition, list]) => list.map((score) => person(condition, trust(score))));
}

/** A setup with these trust scores in each condition: one, or one for each repeat. */
export function trustingSetup(model: string, scores: Record<string, number | number[]>, changes: Partial<Setup> = {}) {
  const repeats = Object.entries(scores).map(([condition, list]) => [condition, [list].flat().map(trust)]);
  return setup(model, Object.fromEntries(repeats), changes);
}

export function dataset(study: Study, participants: Participant[] = [], setups: Setup[] = []): Dataset {
  return { study, origin: "real", participants, setups };
}

export const SAMPLE = new URL("../fixtures/sample/", import.meta.url);

/** The 190 synthetic participants. */
export async function syntheticSample(): Promise<Dataset> {
  const study = await loadStudy("pma");
  const rows: any[] = parse(readFileSync(new URL("participants.csv", SAMPLE)), { columns: true, cast: true });
  const participants = rows.map(({ id, condition, gender, age, ...answers }) =>
    person(condition, answers, { id: String(id), demographics: { gender, age } }),
  );
  return { study, origin: "simulated", participants, setups: [] };
}

export function table(tables: Table[], id: string): Table {
  const found = tables.find((one) => one.id === id);
  if (!found) throw new Error(`There is no table ${id}.`);
  return found;
}

/** The rows of a table that have these values. */
export function rows(tables: Table[], id: string, where: object = {}): any[] {
  return table(tables, id).rows.filter((row) => Object.entries(where).every(([key, value]) => row[key] === value));
}

export function notes(tables: Table[], id: string): string {
  return table(tables, id).notes.join(" ");
}
