import { parse } from "csv-parse/sync";
import { smallStudy } from "../../support/study.js";

const choice = (id: string, options: Record<string, string>) => ({
  id,
  type: "choice",
  text: `Your ${id}?`,
  options: Object.entries(options).map(([id, label]) => ({ id, label })),
});

export const DEMOGRAPHICS = [
  choice("gender", { f: "Woman", m: "Man" }),
  { id: "age", type: "number", text: "Your age?", min: 0, max: 120, integer: true },
  choice("region", { n: "North", s: "South", w: "West" }),
];

export const MARGINS = { gender: { f: 51, m: 49 }, age: { "18-34": 30, "35-64": 50, "65+": 20 } };

/** The changes to the small study that give it a made-up population. */
export const populated = (changes: object = {}) => ({
  demographics: DEMOGRAPHICS,
  population: { source: "A made-up census", margins: MARGINS },
  fielding: { eligibility: [{ item: "age", min: 18 }] },
  ...changes,
});

export const populatedStudy = (changes: object = {}) => smallStudy(populated(changes));

export const rowsOf = (csv: string): Record<string, string>[] => parse(csv, { columns: true, bom: true });

export const fileOf = (text: string) => ({ name: "extracts/census.csv", bytes: Buffer.from(text) });

export { choice };
