import { expect, test } from "vitest";
import { groupBy } from "../../../src/base/group-by.js";
import { type Random, seededRandom } from "../../../src/base/random.js";
import { chancesOf } from "../../../src/coding/chances.js";
import { drawEvenly } from "../../../src/coding/spread.js";
import { codedStudy } from "../../coding/codebooks.js";
import { dataset, person, rows } from "../datasets.js";
import { codingTablesOf } from "./subsampled.js";

const RUNS = Number(process.env.COVERAGE_RUNS ?? 300);
const ITEMS = ["trust_1", "trust_2", "trust_3"];

/** Each code's rate among the first two items and on the third, in the conditions a and b. */
const RATES = {
  Skill: { a: [0.3, 0.7], b: [0.5, 0.8] },
  Record: { a: [0.08, 0.2], b: [0.08, 0.2] },
  Warmth: { a: [0.5, 0.2], b: [0.3, 0.1] },
};
const JUDGES = {
  good: (has: boolean, random: Random) => random() < (has ? 0.97 : 0.08),
  biased: (has: boolean, random: Random) => random() < (has ? 0.98 : 0.5),
  useless: (_: boolean, random: Random) => random() < 0.6,
  constant: () => true,
};
/** The number of writers in each condition. Either way, people code 25 texts of each condition and topic. */
const SIZES = { many: { a: 240, b: 60 }, few: { a: 30, b: 18 } };

const designs = Object.keys(JUDGES).flatMap((judge) => Object.keys(SIZES).map((size) => [judge, size]));

test.each(designs)(
  "95%% intervals cover the truth with a %s judge and %s writers",
  { tags: ["slow"], timeout: 600_000 },
  async (judge, size) => {
    const study = await codedStudy({ coding: { balance: { codebook: "reasons", groups: ["head", "heart"] } } });
    const people = Object.entries(SIZES[size]).flatMap(([condition, n]) =>
      Array.from({ length: n as number }, () => person(condition)),
    );
    const random = seededRandom(`${judge} ${size}`);
    const over = (rate: (topic: number) => number) => (2 * rate(0) + rate(1)) / 3;
    const shareIn = (condition: string, code: string) => over((topic) => RATES[code][condition][topic]);
    const balanceIn = (condition: string) =>
      over((topic) => 1 - (1 - RATES.Skill[condition][topic]) * (1 - RATES.Record[condition][topic])) -
      shareIn(condition, "Warmth");
    const truthIn = (condition: string | null, code?: string) =>
      condition === null
        ? (SIZES[size].a * truthIn("a", code) + SIZES[size].b * truthIn("b", code)) / people.length
        : code
          ? shareIn(condition, code)
          : balanceIn(condition);
    const found: { name: string; covers: boolean; worth: number }[] = [];

    for (let run = 0; run < RUNS; run++) {
      const texts = people.flatMap(({ id, condition }) => {
        // Seven in ten of a writer's texts follow the writer's own leaning to each code.
        const leanings = Object.keys(RATES).map((code) => ({ code, leaning: random() }));
        return ITEMS.map((item, place) => {
          const topic = Number(place === 2);
          const truth = leanings.flatMap(({ code, leaning }) =>
            (random() < 0.7 ? leaning : random()) < RATES[code][condition!][topic] ? code : [],
          );
          const judged = Object.keys(RATES).filter((code) => JUDGES[judge](truth.includes(code), random));
          return {
            respondent: id,
            item,
            stratum: 2 * Number(condition === "b") + topic,
            truth,
            judge: random() < 0.03 ? null : judged,
          };
        });
      });
      const drawn = new Set(drawEvenly({ candidates: texts, kept: [] }, 100, ({ stratum }) => String(stratum), random));
      const keys = new Set([...drawn].map(({ respondent, item }) => respondent + item));
      const strata = texts.map(({ respondent, item, stratum }) => ({
        draw: 1,
        respondent,
        strata: [[item, stratum] as [string, number]],
      }));
      const chances = chancesOf(
        [{ strata, drawn: [...drawn] }],
        ({ respondent, item }) => keys.has(respondent + item),
        () => 0,
      );
      const tables = codingTablesOf(
        dataset(study, people),
        texts.map((text) => ({
          ...text,
          chance: chances.get(text.respondent)!.get(text.item)!,
          person: drawn.has(text) ? text.truth : undefined,
        })),
      );
      for (const id of ["corrected_code_frequencies", "corrected_code_balance", "corrected_code_differences"]) {
        for (const { condition, against, code, ci_low, ci_high, worth } of rows(tables, id) as any[]) {
          const truth = truthIn(condition, code) - (against ? truthIn(against, code) : 0);
          found.push({
            name: `${code ?? "balance"} ${against ? "b-a" : (condition ?? "all")}`,
            covers: ci_low <= truth && truth <= ci_high,
            worth,
          });
        }
      }
    }

    const coverage = (some: typeof found) => some.filter(({ covers }) => covers).length / some.length;
    const each = [...groupBy(found, ({ name }) => name)].map(([name, some]) => [name, coverage(some)] as const);
    if (process.env.COVERAGE_RUNS)
      console.log(
        judge,
        size,
        coverage(found).toFixed(3),
        each.map(([name, share]) => `${name} ${share.toFixed(3)}`).join(", "),
      );
    expect(each).toHaveLength(16);
    expect(coverage(found)).toBeGreaterThanOrEqual(0.93);
    // An interval that always covers says nothing.
    expect(coverage(found)).toBeLessThan(0.99);
    // One estimate's coverage may fall short of 93% by two standard errors of the simulation.
    for (const [name, share] of each)
      expect(share, name).toBeGreaterThanOrEqual(0.93 - 2 * Math.sqrt((0.93 * 0.07) / RUNS));
  },
);
