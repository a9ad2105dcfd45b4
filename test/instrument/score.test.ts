import { expect, test } from "vitest";
import { fill } from "../../src/instrument/resolving/template.js";
import { scoreOf } from "../../src/instrument/score.js";
import { allowedValue } from "../../src/instrument/variable.js";
import { smallStudy } from "../support/study.js";

const answers = (given: Record<string, number>) => new Map(Object.entries(given));

test("a score is the mean of its items after reversing", async () => {
  const { scores } = await smallStudy();
  expect(scoreOf(scores[0], answers({ trust_1: 5, trust_2: 2, trust_3: 1 }))).toBe((5 + (6 - 2) + 1) / 3);
});

test("a score is missing below its declared share of answers", async () => {
  const [score] = (await smallStudy()).scores;
  const twoOfThree = answers({ trust_1: 5, trust_3: 2 });
  expect(scoreOf(score, twoOfThree)).toBeNull();
  expect(scoreOf({ ...score, minAnswered: 0.6 }, twoOfThree)).toBe(3.5);
});

test("a value off the scale is refused, never rounded or clamped", async () => {
  const [item] = (await smallStudy()).variables;
  expect(["1", "5", "3.0"].map((given) => allowedValue(item, given))).toEqual([1, 5, 3]);
  for (const given of ["0", "6", "2.5", "", " ", "0x2", "1e0", "two"]) expect(allowedValue(item, given)).toBeNull();
});

test("text put into a template is not read as a template", () => {
  expect(fill('{a} {{a}} {"rating": 1}', () => "{b} $&")).toBe('{b} $& {a} {"rating": 1}');
});
