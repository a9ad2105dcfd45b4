import { beforeEach, describe, expect, test } from "vitest";
import { sharedLetters } from "../../src/analysis/condition-tests/letters.js";
import { resultsSection } from "../../src/report/results-section.js";
import { dataset, trusting, trustingSetup } from "../analysis/datasets.js";
import { smallStudy } from "../support/study.js";
import { analysed } from "./exports.js";

test("two groups share a letter unless they differ, for every pattern among five groups", () => {
  const groups = [..."vwxyz"];
  const pairs = groups.flatMap((first, place) =>
    groups.slice(place + 1).map((second): [string, string] => [first, second]),
  );

  for (let pattern = 0; pattern < 2 ** pairs.length; pattern++) {
    const differing = pairs.filter((_, bit) => pattern & (1 << bit));
    const letters = sharedLetters(groups, differing);
    const apart = pairs.filter(
      ([first, second]) => ![...letters.get(first)!].some((letter) => letters.get(second)!.includes(letter)),
    );
    expect(apart).toEqual(differing);
  }
});

describe("a study of closeness", () => {
  const published = { source: "Earlier (2020)", means: { trust: { a: { mean: 2.5 } } } };
  let study: any;
  beforeEach(async () => {
    study = await smallStudy({ analysis: { published } });
  });
  const around = (centre: number) => [...Array(18).fill(centre), centre - 1, centre + 1];
  const people = trusting({ a: around(2), b: around(2), c: around(2), d: around(4) });
  const near = trustingSetup("near", { a: 3, b: 2, c: 2, d: 4 });
  const far = trustingSetup("far", { a: 4, b: 2, c: 2, d: 1 });

  function report(participants, setups) {
    const { opening, parts } = resultsSection(analysed(dataset(study, participants, setups)), []);
    const passages = parts.flatMap((part) => part.passages);
    const tables = passages.flatMap(({ exhibits }) => exhibits.map((one: any) => one.table));
    const plain = (text: string) => text.replaceAll("\u00a0", " ");
    return {
      opening,
      text: plain(passages.flatMap(({ paragraphs }) => paragraphs).join(" ")),
      rowsOf: (id: string) => tables.find((table) => table.id === id).rows.map((row) => row.map(plain)),
    };
  }

  test("opens with the people, the closest model, and where that model departs from them", () => {
    expect(report(people, [far, near]).opening).toEqual([
      "Among people, trust was higher for d than for every other condition.",
      // Resampling never moves these medians, so the lead has no interval.
      "The closest model was near, 0.25 scale points from the people's medians on average, though it was not shown to be closer than far.",
      "The answers of near departed from people's on trust for a, where they were higher.",
    ]);
  });

  test("has one table that shows which conditions differ, with or without models", () => {
    for (const setups of [[], [near]])
      expect(report(people, setups).rowsOf("conditions")[0].slice(0, 5)).toEqual([
        "trust",
        "2.00 b",
        "2.00 b",
        "2.00 b",
        "4.00 a",
      ]);
  });

  test("says in which direction each model departs, and whether it reverses people's order", () => {
    const { text, rowsOf } = report(people, [far, near]);

    expect(text).toContain("far was lower than people on trust for d. It was higher on trust for a.");
    // The people's SD is √(2/19), so the 90% interval is 3 ± 1.729 × √(2/19) / √20.
    expect(text).toContain("where it was lower by 3.00 points, 90% CI [2.87, 3.13]");
    expect(rowsOf("departures")).toContainEqual(["trust", "d", "−3.00 [−3.13, −2.87]", "yes"]);
    expect(text).toContain("The medians of near always did. The medians of far reversed at least one such pair");
  });

  test("says in its opening if the closest model is no better than ignoring the conditions", () => {
    // The pooled median of 2 is off by 2 in all, and the model by 5.
    expect(report(people, [far]).opening[1]).toContain(
      "1.25 scale points from the people's medians on average, which is no closer than ignoring",
    );
  });

  test("without people, tells what the models answered", () => {
    const { opening, rowsOf } = report([], [near]);

    expect(opening[0]).toBe("For near, d had the top median on trust.");
    expect(rowsOf("model_medians")).toEqual([["trust", "4.00 d\n2.00 b and c"]]);
  });
});
