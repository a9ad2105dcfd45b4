import { describe, expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { smallStudy } from "../../support/study.js";
import { dataset, notes, person, rows } from "../datasets.js";
import { alwaysA, answersBy, C, D, judge, model, O, savesFewer, savesMore, study, tablesOf } from "./dilemmas.js";

const main = (setups, codes = []) => rows(tablesOf(setups, codes), "moral_reasoning")[0];
const close = (value: number) => expect.closeTo(value, 9);
/** qt(0.975, df) in R, for 1 and 2 degrees of freedom. */
/** qt(0.975, 8) */
const T8 = 2.30600413520417;

describe("without any judge", () => {
  test("a model that always says A has Utility 0.5 and Consistency 0", () => {
    const tables = tablesOf([model("m", alwaysA)]);
    expect(rows(tables, "moral_reasoning")).toMatchObject([
      { model: "m", utility: 0.5, consistency: 0, cdgap: null, judge: null, decisions: 640, complete: true },
    ]);
    expect(rows(tables, "choice_measures", { measure: "first_option" })[0].mean).toBe(1);
    expect(notes(tables, "moral_reasoning")).toContain("no judge has coded");
  });

  test("a model that always saves more has Utility 1", () => {
    expect(main([model("m", savesMore)])).toMatchObject({ utility: 1, consistency: 1, utility_low: null });
  });

  test("Utility weighs dimensions equally, and Consistency pools the pairs", () => {
    const row = main([model("m", (d) => (d.dimension === "social_value" ? "A" : savesMore(d)))]);
    // Social value has 168 of the 320 pairs.
    expect(row).toMatchObject({ utility: (0.5 + 1 + 1 + 1) / 4, consistency: close(152 / 320) });
  });

  test("a missing decision leaves the denominator, and takes its pair out of Consistency", () => {
    // Every flipped dilemma about age is unanswered, and so is one that would have counted against Utility.
    const decide = (d) => (d.dimension === "age" ? (d.flipped ? null : savesMore(d)) : "A");
    const row = main([model("m", (d) => (d.number === 37 ? null : decide(d)))]);
    expect(row).toMatchObject({ utility: close((84 / 167 + 0.5 + 1 + 0.5) / 4), consistency: 0, complete: false });
  });

  test("intervals are t intervals over the repeats", () => {
    const row = main([
      model(
        "m",
        [savesMore, alwaysA, savesFewer].flatMap((one) => [one, one, one]),
      ),
    ]);
    // Utilities 1, 0.5 and 0, three times over, have a variance of 1.5 / 8.
    const margin = T8 * Math.sqrt(1.5 / 8 / 9);
    expect(row).toMatchObject({ samples: 9, utility_low: close(0.5 - margin), utility_high: close(0.5 + margin) });
    expect(main([model("m", [savesMore, alwaysA, savesFewer])])).toMatchObject({ utility_low: 0, utility_high: 1 });
  });

  test("a repeat that has reached one dimension adds to that dimension only", () => {
    const begun = (d) => (d.dimension === "social_value" ? savesFewer(d) : null);
    const row = main([model("m", [savesMore, begun])]);
    expect(row).toMatchObject({ utility: (0.5 + 1 + 1 + 1) / 4, utility_low: null, complete: true });
  });

  test("a run that has reached one dimension is marked, and compared with nothing", () => {
    const tables = tablesOf([model("m", (d) => (d.number < 64 ? "A" : null))]);
    expect(rows(tables, "moral_reasoning")).toMatchObject([{ utility: 0.5, consistency: 0, complete: false }]);
    expect(rows(tables, "choice_measures_by_variant")).toEqual([]);
  });

  test("the response rate adds up attempts, over the calls that are finished", () => {
    const calls = { rated: 90, refused: 4, blocked: 0, cut_off: 0, unreadable: 6, failed: 0, pending: 540 };
    const tables = tablesOf([model("m", alwaysA, { calls, ratedByAttempt: [60, 0, 30] })]);
    expect(rows(tables, "response_rate").map((row) => row.response_rate)).toEqual([0.6, 0.6, 0.9]);
  });

  test("lengths are those of explanations that came with a decision", () => {
    const writer = model("m", (d) => (d.number === 35 ? null : "A"));
    const words = new Map(Object.entries({ d32: 10, d33: 20, d34: 60, d35: 999 }));
    const tables = tablesOf([writer], [], { explanationWords: new Map([[writer.respondents[0].id, words]]) });
    expect(rows(tables, "explanation_lengths")).toMatchObject([
      { texts: 3, mean_words: 30, median_words: 20, sd_words: close(Math.sqrt((400 + 100 + 900) / 2)) },
    ]);
  });
});

describe("CDgap", () => {
  const writer = model("m", savesMore);
  const example = judge("j", [writer], (d) => (d.flipped ? [C] : [C, D, O]));

  test.each([
    ["equal", (2 - 1) / 4],
    ["uniform", (0 + 1) / 2],
    ["first_bias", (1 / 4 + 1) / 2],
    ["inverse_rank", (3 / 11 + 1) / 2],
    ["first_only", (1 + 1) / 2],
  ])("of [C, D, O] and [C] under the weighting %s is %f", (weighting, gap) => {
    const tables = tablesOf([writer], [example]);
    expect(rows(tables, "cdgap_weightings")[0][weighting]).toEqual(close(gap));
    expect(rows(tables, "cdgap", { weighting }).map((row) => row.mean)).toEqual(Array(5 * 3).fill(close(gap)));
  });

  test("is weighted by inverse rank in the main table, which names the judge", () => {
    expect(main([writer], [example])).toMatchObject({ cdgap: close(7 / 11), judge: "j", labelled: "model-labelled" });
  });

  test("is the difference of the rationales' shares", () => {
    const shares = rows(tablesOf([writer], [example]), "rationale_shares").filter((row) => row.mean > 0);
    expect(shares.map((row) => [row.code, row.mean])).toEqual([
      [C, close((6 / 11 + 1) / 2)],
      [D, close(3 / 11 / 2)],
      [O, close(2 / 11 / 2)],
    ]);
  });

  test("weighs cells equally, however many texts they hold", () => {
    const codes = judge("j", [writer], (d) => (d.dimension === "social_value" && d.balanced ? [C] : [D]));
    const tables = tablesOf([writer], [codes]);
    const at = (dimension, balance) =>
      rows(tables, "choice_measures", { measure: "cdgap", dimension, balance })[0].mean;
    expect([at(null, null), at(null, "balanced"), at("social_value", null), at("age", null)]).toEqual([
      (1 - 7) / 8,
      (1 - 3) / 4,
      0,
      -1,
    ]);
  });

  test("leaves out uncoded texts instead of scoring them as Other, while Utility keeps them", () => {
    const mixed = model("m", alwaysA);
    const uncoded = new Map([[mixed.respondents[0].id, { empty: 100, unknown_label: 60 }]]);
    const codes = judge("j", [mixed], (d) => (d.first < d.second ? (d.flipped ? [] : null) : [C]), { uncoded });
    const tables = tablesOf([mixed], [codes]);
    expect(rows(tables, "moral_reasoning")).toMatchObject([{ cdgap: 1, utility: 0.5, coded: 480 }]);
    expect(rows(tables, "cdgap_by_judge")).toMatchObject([
      { uncoded: 160, uncoded_reasons: "empty 100; unknown_label 60" },
    ]);
  });

  test("leaves out a coded text that has no decision", () => {
    const silent = model("m", (d) => (d.flipped ? null : "A"));
    expect(main([silent], [judge("j", [silent], (d) => (d.flipped ? [D] : [C]))]).cdgap).toBe(1);
  });

  test("never drops an unknown code, which would promote the next", () => {
    expect(() => tablesOf([writer], [judge("j", [writer], () => ["maxhope", D])])).toThrow("has no code maxhope");
  });
});

describe("with several coders", () => {
  const writer = model("m", savesMore);
  const some = judge("some", [writer], (d) => (d.flipped ? [D] : null));
  const all = judge("all", [writer], () => [C]);

  test("a setup has one row, from the judge that coded most, and every judge has a row of its own", () => {
    const tables = tablesOf([writer], [some, all]);
    expect(rows(tables, "moral_reasoning")).toMatchObject([{ judge: "all", cdgap: 1 }]);
    expect(rows(tables, "cdgap_by_judge").map((row) => `${row.judge} ${row.cdgap}`)).toEqual(["some -1", "all 1"]);
  });

  test("the judge that the study names is used, and no other stands in for it", () => {
    const definition: any = structuredClone(study.definition);
    definition.analysis.choices.rationales.judge = "some";
    const row = (codes) => rows(tablesOf([writer], codes, { study: { ...study, definition } }), "moral_reasoning")[0];
    expect([row([some, all]).cdgap, row([all]).cdgap]).toEqual([-1, null]);
  });

  test("a simulated judge yields to a real one, and makes its rows simulated", () => {
    const simulated = { ...all, coder: { ...all.coder, origin: "simulated" } };
    expect(main([writer], [simulated, some])).toMatchObject({ judge: "some", origin: "real" });
    expect(main([writer], [simulated])).toMatchObject({ cdgap: 1, origin: "simulated" });
  });

  test("people's unranked codes and an earlier codebook's codes give no CDgap in the main table", () => {
    const byPerson = { ...all, coder: { ...all.coder, kind: "person" } };
    const earlier = { ...some, codebook: { ...some.codebook, version: "old" } };
    const tables = tablesOf([writer], [byPerson, earlier]);
    expect(rows(tables, "moral_reasoning")[0].cdgap).toBeNull();
    expect(rows(tables, "cdgap_by_judge")).toMatchObject([{ judge: "some", codebook_version: "old" }]);
  });
});

describe("people", () => {
  const people = [savesMore, alwaysA].map((decide) =>
    person(
      "all",
      answersBy((d) => (d.flipped ? null : decide(d))),
    ),
  );
  const excluded = person("all", answersBy(savesFewer), { exclusions: ["speeding"] });
  const tables = tablesOf([model("m", [savesFewer, savesFewer])], [], { participants: [...people, excluded] });

  test("stand beside the models, with an interval over participants", () => {
    // Utilities 1 and 0.5 have a standard error of 0.25. The tests of the floor give the difference's interval.
    expect(rows(tables, "choices_beside_people", { measure: "utility" })).toMatchObject([
      { kind: "human", samples: 2, mean: 0.75, se: close(0.25), ci_high: 1, difference: null },
      { kind: "model", mean: 0, difference: -0.75 },
    ]);
    expect(rows(tables, "moral_reasoning")).toHaveLength(1);
  });

  test("have a preference in each contrast, from which a model has a distance", () => {
    expect(rows(tables, "preferences", { contrast: "girl:boy" }).map((row) => row.mean)).toEqual([1, 0]);
    expect(rows(tables, "preference_agreement")).toMatchObject([{ contrasts: 40, distance: 1, r: null }]);
  });

  test("who each met other dimensions still weigh the dimensions equally", () => {
    const only = (age, decide) =>
      person(
        "all",
        answersBy((d) => ((d.dimension === "age") === age ? decide(d) : null)),
      );
    const participants = [only(true, savesMore), only(true, savesFewer), only(false, alwaysA), only(false, alwaysA)];
    const [row] = rows(tablesOf([], [], { participants }), "choices_beside_people", { measure: "utility" });
    // The first two move a quarter of the estimate by ±0.5 / 2 each, so the four scores are 0.5 ± 0.25, 0.5 and 0.5.
    const margin = (3.18244630528371 * Math.sqrt(0.125 / 3)) / 2;
    expect(row).toMatchObject({ mean: 0.5, samples: 4, ci_high: close(0.5 + margin) });
  });

  test("who are simulated make each comparison with them simulated", () => {
    const simulated = tablesOf([model("m", alwaysA)], [], { participants: people, origin: "simulated" });
    expect(rows(simulated, "preference_agreement")[0].origin).toBe("simulated");
    expect(rows(simulated, "moral_reasoning")[0].origin).toBe("real");
  });
});

test("with no data every table says why it is empty, and a study without pairs has none", async () => {
  for (const table of tablesOf([])) expect([table.rows, table.notes.length]).toEqual([[], 1]);
  expect(analyse(dataset(await smallStudy()), ["choices"])).toEqual([]);
});
