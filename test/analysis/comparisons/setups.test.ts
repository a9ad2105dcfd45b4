import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { seededRandom } from "../../../src/base/random.js";
import { attributeDesigns } from "../../../src/study/attribute-designs.js";
import { conjointOf } from "../../support/estimate-studies.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup, trusting, trustingSetup } from "../datasets.js";
import { toldIn } from "../sentences/told.js";

const close = (value: number) => expect.closeTo(value, 6);
const around = (mean: number) => [mean - 1, mean - 1, mean + 1, mean + 1];

// Every cell has the SD √(4/3). The people's effects against a are 1, 2 and 0.5.
const SD = Math.sqrt(4 / 3);
const PEOPLE = { a: around(2), b: around(3), c: around(4), d: around(2.5) };

async function analysed(people: object, setups: any[]) {
  const data = dataset(await smallStudy(), trusting(people as any), setups);
  const tables = analyse(data, ["effects", "means"]);
  const said = toldIn(resultsOf(data, tables)).find(({ topic }) => topic.includes("each setup"))?.text;
  return { tables, said, lines: tables.find(({ id }) => id === "effects_by_setup")?.rows };
}

const doubling = trustingSetup("doubling", { a: 1, b: 3, c: 5, d: 2 });
const wayward = trustingSetup("wayward", { a: 3, b: 2, c: 5, d: 3 });

test("each setup's line sets its effects against the people's, in their SDs", async () => {
  const { lines, said } = await analysed(PEOPLE, [
    doubling,
    wayward,
    trustingSetup("flat", { a: 3, b: 3, c: 3, d: 3 }),
  ]);
  const ofNothing = close(Math.sqrt((1 + 4 + 0.25) / 3) / SD);

  expect(lines.slice(0, 4)).toMatchObject([
    // Its effects are 2, 4 and 1, so its gaps are the people's effects.
    { model: "doubling", effects: 3, sign_agreement: 1, r: close(1), slope: close(0.5), rms_gap: ofNothing },
    // Its effects x are −1, 2 and 0, and an effect of 0 has no sign. Sxy = 11/6, Sxx = 14/3 and Syy = 7/6.
    {
      ...{ model: "wayward", sign_agreement: close(1 / 3), r: close(11 / 14), slope: close(11 / 28) },
      rms_gap: close(Math.sqrt((4 + 0 + 0.25) / 3) / SD),
    },
    { model: "flat", sign_agreement: 0, r: null, slope: null, rms_gap: ofNothing },
    { kind: "no_effect", effects: 3, sign_agreement: null, r: null, slope: null, rms_gap: ofNothing },
  ]);
  expect(said).toContain("would give an error of 1.15, and only wayward did better.");
});

test("an effect that the people lack is left out, and no other takes its place", async () => {
  const { lines } = await analysed({ ...PEOPLE, b: [] }, [doubling, wayward]);
  expect(lines.slice(0, 3)).toMatchObject([
    { model: "doubling", effects: 2, r: null, rms_gap: close(Math.sqrt((4 + 0.25) / 2) / SD) },
    { model: "wayward", effects: 2, sign_agreement: 0.5, rms_gap: close(Math.sqrt(0.25 / 2) / SD) },
    { kind: "no_effect", effects: 2 },
  ]);
});

test("the yardsticks leave out an effect that no setup has, and a setup that lacks another is not ranked", async () => {
  const { lines, said } = await analysed(PEOPLE, [
    trustingSetup("first", { a: 1, b: 3, d: 2 }),
    trustingSetup("second", { a: 3, b: 2, d: 3 }),
    trustingSetup("partial", { a: 2, b: 3 }),
  ]);
  expect(lines).toMatchObject([
    ...[{ effects: 2 }, { effects: 2 }, { model: "partial", effects: 1, rms_gap: close(0) }],
    { kind: "no_effect", effects: 2, rms_gap: close(Math.sqrt((1 + 0.25) / 2) / SD) },
    { kind: "second_half", effects: 2 },
  ]);
  expect(said).toMatch(/for first to .* for second\. partial lacks some of the effects.* no ranked setup did better/);
});

test("a simulated setup keeps its own line, and stays out of the sentences on real ones", async () => {
  const perfect = trustingSetup("simulated:x", { a: 2, b: 3, c: 4, d: 2.5 }, { origin: "simulated" });
  const [real, mixed] = [
    await analysed(PEOPLE, [doubling, wayward]),
    await analysed(PEOPLE, [doubling, perfect, wayward]),
  ];
  expect(mixed.lines[1]).toMatchObject({ model: "simulated:x", origin: "simulated", rms_gap: close(0) });
  expect(mixed.lines.filter(({ origin }) => origin === "real")).toEqual(real.lines);
  expect(mixed.said).toBe(real.said);
});

test("without two setups to tell apart, or without people, there is no table", async () => {
  expect((await analysed(PEOPLE, [doubling])).lines).toBeUndefined();
  expect((await analysed({}, [doubling, wayward])).lines).toBeUndefined();
});

test("two halves of the people differ by their sampling error", async () => {
  const random = seededRandom("halves");
  const cell = (mean: number) => Array.from({ length: 400 }, () => mean + (random() < 0.5 ? -1 : 1));
  const { lines } = await analysed({ a: cell(2), b: cell(3), c: cell(4), d: cell(2.5) }, [doubling, wayward]);
  const half: any = lines.at(-1);

  expect(half).toMatchObject({ kind: "second_half", effects: 3, sign_agreement: 1 });
  // The gap between two halves' effects sums four means of 200 people, so its SD is √(4/200) = 0.141 of theirs. The
  // root mean square of three such gaps, which share the first condition, is on average 0.9 of that.
  expect(Math.abs(half.rms_gap - 0.9 * 0.141)).toBeLessThan(0.035);
  expect(half.r).toBeGreaterThan(0.97);
  expect(Math.abs(half.slope - 1)).toBeLessThan(0.05);
});

test("a conjoint's setups are set against the people value by value", async () => {
  const study = await smallStudy(conjointOf({ values: [2, 3], profiles: 1, tasks: 6 }));
  const [{ profiles }] = attributeDesigns(study);
  /** Everyone rates all six profiles once, by adding up the effects of their values. */
  const rating = (base: number, [first, ...second]: number[]) => {
    const values = profiles.map((_, task) => [task % 2, task % 3]);
    return {
      answers: Object.fromEntries(
        profiles.map(({ answers }, task) => [
          answers.get("rate").variable,
          base + values[task][0] * first + [0, ...second][values[task][1]],
        ]),
      ),
      draws: new Map(
        profiles.flatMap(({ draws }, task) =>
          values[task].map((value, at) => [draws.get(`a${at}`), `v${value}`] as const),
        ),
      ),
    };
  };
  const [{ id }] = study.conditions;
  const people = [0, 1, 2, 3]
    .map((base) => rating(base, [1, 2, -1]))
    .map(({ answers, draws }) => person(id, answers, { draws }));
  const model = (name: string, effects: number[]) => {
    const { answers, draws } = rating(0, effects);
    const made = setup(name, { [id]: [answers, answers] });
    for (const respondent of made.respondents) respondent.draws = draws;
    return made;
  };
  const tables = analyse(dataset(study, people, [model("tripling", [3, 6, -3]), model("wayward", [-1, 2, 1])]), [
    "amce",
  ]);
  // An effect's SD is that within its two values. Ratings vary by 5/4 between people, and by 1/4 and 14/9 with the
  // attributes. A value of the first is in 12 profiles, and one of the second in 8.
  const [first, second] = [Math.sqrt(((5 / 4 + 14 / 9) * 12) / 11), Math.sqrt(((5 / 4 + 1 / 4) * 8) / 7)];
  const [y, x] = [
    [1 / first, 2 / second, -1 / second],
    [-1 / first, 2 / second, 1 / second],
  ];
  const mean = (of: (place: number) => number) => (of(0) + of(1) + of(2)) / 3;
  const covariance = (a: number[], b: number[]) =>
    mean((at) => a[at] * b[at]) - mean((at) => a[at]) * mean((at) => b[at]);
  const ofNothing = Math.sqrt(mean((at) => y[at] ** 2));

  expect(rows(tables, "amce_by_setup")).toMatchObject([
    {
      model: "tripling",
      effects: 3,
      sign_agreement: 1,
      r: close(1),
      slope: close(1 / 3),
      rms_gap: close(2 * ofNothing),
    },
    {
      ...{ model: "wayward", sign_agreement: close(1 / 3), slope: close(covariance(x, y) / covariance(x, x)) },
      r: close(covariance(x, y) / Math.sqrt(covariance(x, x) * covariance(y, y))),
      rms_gap: close(Math.sqrt(mean((at) => (x[at] - y[at]) ** 2))),
    },
    { kind: "no_effect", rms_gap: close(ofNothing) },
    // People differ only in their base, so any two halves have the same effects.
    { kind: "second_half", effects: 3, sign_agreement: 1, r: close(1), slope: close(1), rms_gap: close(0) },
  ]);
});
