import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { consistencyRate } from "../../src/analysis/consistency/tables.js";
import { smallStudy } from "../support/study.js";
import { dataset, notes, rows, setup, trusting, trustingSetup } from "./datasets.js";

const near = (value: number) => expect.closeTo(value, 9);

test("consistency counts only the units that were readable in every repeat", async () => {
  const study = await smallStudy();
  const repeated = setup("repeated", {
    a: [
      { trust_1: 1, trust_2: 2, trust_3: 5 },
      { trust_1: 1, trust_2: 2 },
      { trust_1: 1, trust_2: 5, trust_3: 1 },
    ],
    b: [{ trust_1: 5 }, { trust_1: 5 }, { trust_1: 5 }],
    c: [{ trust_1: 3 }, { trust_1: 3 }],
  });
  const once = trustingSetup("once", { a: 3 });

  const tables = analyse(dataset(study, [], [repeated, once]));

  // The units are 1 1 1, 2 2 5 and 5 5 5. Of their pairs 7/9 agree, and by chance (3² + 2² + 4²) / 9² would.
  // Their sums of squares are 0, 6 and 0, and that of all nine values is 111 - 27² / 9 = 30.
  expect(rows(tables, "consistency")).toMatchObject([
    {
      model: "repeated",
      repeats: 3,
      units: 3,
      consistency_rate: near(2 / 3),
      mean_sd: near(Math.sqrt(6 / 2) / 3),
      fleiss_kappa: near((7 / 9 - 29 / 81) / (1 - 29 / 81)),
      krippendorff_alpha: near(1 - 6 / 2 / 3 / (30 / 8)),
    },
  ]);
  expect(consistencyRate(study, repeated)).toBeCloseTo(2 / 3);
  expect(consistencyRate(study, once)).toBeNull();
});

test("semantic consistency counts the units below the threshold", async () => {
  const model = trustingSetup("m", { a: [3, 3] });
  const units = [0.95, 0.85, 0.6].map((similarity, index) => ({
    setup: model.id,
    condition: "a",
    item: `trust_${index + 1}`,
    explanations: 2,
    similarity,
  }));

  const tables = analyse({ ...dataset(await smallStudy(), [], [model]), similarities: { embedder: "tiny", units } });

  expect(rows(tables, "semantic_consistency")).toMatchObject([
    { units: 3, mean_similarity: near(0.8), min_similarity: 0.6, below_threshold: 1 },
  ]);
  expect(notes(tables, "semantic_consistency")).toContain("embedded by tiny");
});

test("every planned call is accounted for, and a setup's faults stand beside its statistics", async () => {
  const calls = { rated: 6, refused: 1, blocked: 1, cut_off: 1, unreadable: 2, failed: 1, pending: 12 };
  const changes = {
    calls,
    ratedByAttempt: [4, 2],
    hosts: ["north", "south"],
    caveats: ["The temperature is ignored."],
  };

  const tables = analyse(
    dataset(await smallStudy(), trusting({ a: [1, 2] }), [trustingSetup("m", { a: [3, 3] }, changes)]),
  );

  expect(rows(tables, "calls")).toMatchObject([{ ...calls, planned: 24, rated_first_attempt: 4, usd: null }]);
  expect(rows(tables, "setups")).toMatchObject([
    { hosts: "north; south", mixed_hosts: true, caveats: changes.caveats[0] },
  ]);
  for (const id of ["sae", "consistency", "equivalence"])
    expect(rows(tables, id)).toMatchObject([{ readable_share: 6 / 12, caveat: true }]);
});
