import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import type { Dataset } from "../../../src/analysis/dataset.js";
import { cohenKappa, percentAgreement, phiCoefficient } from "../../../src/stats/index.js";
import { chooseCodebook } from "../../../src/study/codebook.js";
import { loadStudy } from "../../../src/study/load.js";
import type { Study } from "../../../src/study/study.js";
import { codedStudy, REASONS } from "../../coding/codebooks.js";
import { studyFolder } from "../../support/study.js";
import { dataset, notes, person, rows, trustingSetup } from "../datasets.js";

/** For each coder, the codes of each text as one string; null where the coder has none. Judges' names start with "judge". */
type Given = Record<string, (string | null)[]>;

/** Text i is by the i-th of `writers`, about `items[i]` or else the first item. */
function withCodes(base: Dataset, writers: { id: string }[], given: Given, items: string[] = []): Dataset {
  const codebook = chooseCodebook(base.study);
  const codedTexts: any = Object.entries(given).map(([name, texts]) => ({
    codebook,
    coder: { name, origin: "real", kind: name.startsWith("judge") ? "judge" : name === "settled" ? name : "person" },
    rankings: new Map(
      texts.flatMap((codes, i) =>
        codes === null ? [] : [[writers[i].id, new Map([[items[i] ?? "trust_1", codes.split(" ").filter(Boolean)]])]],
      ),
    ),
    uncoded: new Map(texts.flatMap((codes, i) => (codes === null ? [[writers[i].id, { unreadable: 1 }]] : []))),
  }));
  return { ...base, codebooks: [codebook], codedTexts };
}

function tablesOf(study: Study, given: Given, items?: string[]) {
  const people = Object.values(given)[0].map(() => person("a"));
  return analyse(withCodes(dataset(study, people), people, given, items), ["coding"]);
}

describe("agreement", () => {
  test("is averaged over codes, and phi leaves out a code that never varies", async () => {
    const tables = tablesOf(await codedStudy(), {
      Ann: ["Skill", "Skill Record", "Skill", "Record", ""],
      Bo: ["Skill", "Skill Record", "", "Record", "Record"],
    });
    // Skill: 2 both, 1 Ann only, 2 neither. Record: 2 both, 1 Bo only, 2 neither. Warmth: 5 neither.
    // Pooled over the two used codes: 8 of 10 alike, and each coder said yes 5 times, so chance is one half.
    const [all] = rows(tables, "coder_agreement", { group: null });
    expect(all).toMatchObject({
      coder_a: "Ann",
      coder_b: "Bo",
      labelled_by: "people",
      texts: 5,
      codes: 3,
      phi_codes: 2,
    });
    expect(all.percent_agreement).toBeCloseTo((80 + 80 + 100) / 3, 12);
    expect(all.phi).toBeCloseTo((2 * 2 - 1 * 0) / Math.sqrt(3 * 2 * 2 * 3), 12);
    expect(all.kappa).toBeCloseTo((0.8 - 0.5) / (1 - 0.5), 12);
    expect(rows(tables, "coder_agreement", { group: "heart" })).toMatchObject([
      { percent_agreement: 100, phi: null, kappa: null },
    ]);
  });

  test("on each code equals the statistics library's, which is checked against R", async () => {
    const study = await codedStudy();
    const near = (value: number | null) => (value === null ? null : expect.closeTo(value, 10));
    const property = fc.property(fc.array(fc.tuple(fc.boolean(), fc.boolean()), { minLength: 1 }), (pairs) => {
      const [x, y] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      const [Ann, Bo] = [x, y].map((ticks) => ticks.map((yes) => (yes ? "Skill" : "")));
      expect(rows(tablesOf(study, { Ann, Bo }), "coder_agreement_by_code", { code: "Skill" })).toMatchObject([
        {
          percent_agreement: near(percentAgreement({ x, y }).percent),
          phi: near(phiCoefficient({ x, y }).phi),
          kappa: near(cohenKappa({ x, y }).kappa),
        },
      ]);
    });
    fc.assert(property, { seed: 6 });
  });

  test("is not inflated by texts to which a code is not open", async () => {
    const groups = [REASONS.groups[0], { ...REASONS.groups[1], where: { topic: "talk" } }];
    const given = { Ann: ["", "", "Warmth", "Warmth"], Bo: ["", "", "Warmth", ""] };
    const tables = tablesOf(await codedStudy({ codebook: { groups } }), given, [
      "trust_1",
      "trust_2",
      "trust_3",
      "trust_3",
    ]);
    expect(rows(tables, "coder_agreement", { group: "heart" })).toMatchObject([{ texts: 2, percent_agreement: 50 }]);
    expect(rows(tables, "code_frequencies", { code: "Warmth" })).toMatchObject([
      { coder: "people", texts: 2, share: 0.75 },
    ]);
  });
});

test("a judge that gives too many codes loses precision and keeps its recall", async () => {
  const tables = tablesOf(await codedStudy(), {
    Ann: ["Skill", "Record", ""],
    judge: ["Warmth Skill", "Record Skill Warmth", "Skill"],
  });
  const [row] = rows(tables, "judge_accuracy");
  expect(row).toMatchObject({
    judge: "judge",
    truth: "people",
    comparisons: 3,
    with_codes: 2,
    recall: 1,
    micro_recall: 1,
  });
  expect(row.precision).toBeCloseTo((1 / 2 + 1 / 3) / 2, 12);
  expect(row.f1).toBeCloseTo((2 / 3 + 2 / 4) / 2, 12);
  expect(row.micro_precision).toBeCloseTo(2 / 6, 12);
});

test("three unreadable verdicts among ten are counted, and leave a denominator of seven", async () => {
  const tables = tablesOf(await codedStudy(), { judge: [...Array(6).fill("Skill"), "", null, null, null] });
  expect(rows(tables, "coders")).toMatchObject([
    { labelled_by: "model", coded: 7, uncoded: 3, reasons: "unreadable: 3" },
  ]);
  expect(rows(tables, "code_frequencies", { code: "Skill" })).toMatchObject([
    { labelled_by: "model", texts: 7, share: 6 / 7 },
  ]);
  expect(notes(tables, "code_frequencies")).toMatch(/model-labelled.*Made up for tests/);
});

test("the balance is split by the declared facet, and a text counts once for a group", async () => {
  const study = await codedStudy({
    coding: { balance: { codebook: "reasons", groups: ["head", "heart"], by: "topic" } },
  });
  const judge = ["Skill Record", "Skill Warmth", "", "Skill", "Warmth"];
  expect(
    rows(tablesOf(study, { judge }, ["trust_1", "trust_1", "trust_2", "trust_2", "trust_3"]), "code_balance"),
  ).toMatchObject([
    { level: "maps", texts: 4, share_a: 3 / 4, share_b: 1 / 4, balance: 1 / 2 },
    { level: "talk", texts: 1, share_a: 0, share_b: 1, balance: -1 },
  ]);
});

test("simulated texts are not pooled with real ones, and excluded participants' are left out", async () => {
  const people = [person("a"), person("a", {}, { exclusions: ["attention"] })];
  const model = trustingSetup("fake", { b: 3 }, { origin: "simulated" });
  const given = { Ann: ["Skill", "Skill", "Skill"], Bo: ["Skill", "", "Warmth"] };
  const data = withCodes(dataset(await codedStudy(), people, [model]), [...people, ...model.respondents], given);
  const tables = analyse(data, ["coding"]);
  expect(rows(tables, "coder_agreement_by_code", { code: "Skill" })).toMatchObject([
    { origin: "real", texts: 1, percent_agreement: 100 },
    { origin: "simulated", texts: 1, percent_agreement: 0 },
  ]);
  expect(rows(tables, "code_frequencies", { code: "Skill" })).toMatchObject([
    { kind: "human", condition: "a", share: 1, origin: "real" },
    { kind: "model", model: "fake", condition: "b", share: 0.5, origin: "simulated" },
  ]);
});

test("the explanation of a ranking counts, though its variables have other ids", async () => {
  const items = [
    {
      id: "order",
      type: "ranking",
      text: "Rank them.",
      options: ["Map", "Guide"].map((id) => ({ id, label: id })),
      explain: "required",
    },
  ];
  const sections = [{ id: "trust", pages: [{ id: "only", groups: [{ items }] }] }];
  const study = await loadStudy(studyFolder({ sections, scores: [], coding: { codebooks: [REASONS] } }));
  const tables = tablesOf(study, { judge: ["Skill", ""] }, ["order", "order"]);
  expect(rows(tables, "code_frequencies", { code: "Skill" })).toMatchObject([{ texts: 2, share: 0.5 }]);
});
