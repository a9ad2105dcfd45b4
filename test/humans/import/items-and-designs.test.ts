import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listedOptions } from "../../../src/humans/import/rows/option-cells.js";
import { startImporting } from "./importing.js";

const options = (labels: Record<string, string>) => Object.entries(labels).map(([id, label]) => ({ id, label }));
const PETS = {
  ...{ id: "pets", type: "multiple", text: "Which pets?", max: 2 },
  options: [...options({ cat: "**Cats**, big or small", dog: "Dogs" }), { id: "other", label: "Other", specify: true }],
};
const ORDER = { id: "order", type: "ranking", text: "Rank these.", options: options({ x: "Pay", y: "Time" }) };
const LEVEL = { id: "level", type: "slider", text: "How much?", step: 5, nonAnswers: options({ dk: "Don't know" }) };

const page = (id: string, items: object[], more = {}) => ({ id, groups: [{ items }], ...more });
const asking = (pages: object[], more = {}) =>
  startImporting({
    ...{ conditions: undefined, introduction: undefined, scores: undefined, demographics: [], markdown: true },
    ...{ sections: [{ id: "main", pages }], ...more },
  });
async function answersTo(item: object, file: string, map?: object) {
  const { add, people } = await asking([page("one", [item])]);
  await add(file, { map });
  return (await people()).map(({ answers }) => answers);
}
const ticks = (cat: string, dog: string, other: string) => ({ pets_cat: cat, pets_dog: dog, pets_other: other });

describe("items with several variables", () => {
  test.each([
    ["a column each", "id,pets_cat,pets_dog,pets_other\np,1,yes,0"],
    ["a column each, of labels", 'id,pets_cat,pets_dog,pets_other\np,"Cats, big or small",Dogs,'],
    ["one column of ids", "id,pets\np,dog|cat"],
    ["one column of labels", 'id,pets\np,"Cats, big or small, Dogs"'],
    ["one column of codes", 'id,pets\np,"4,7"', { codes: { pets: { 4: "cat", 7: "dog", 9: "other" } } }],
  ])("ticks are read from %s", async (_, file, map = undefined) => {
    expect(await answersTo(PETS, file, map)).toEqual([ticks("1", "1", "0")]);
  });

  test("typed words come along, no tick is no answer, and an option without a column stays unknown", async () => {
    expect(await answersTo(PETS, "id,pets,pets_other_text\np,Other,Newts")).toEqual([
      { ...ticks("0", "0", "1"), pets_other_text: "Newts" },
    ]);
    expect(await answersTo(PETS, "id,pets_cat,pets_dog\np,1,\nq,0,0", { columns: {} })).toEqual([
      { pets_cat: "1", pets_dog: "0" },
    ]);
  });

  test("a ranking is read from ranks or a list, and a way out from the main column", async () => {
    for (const file of ["id,order_x,order_y\np,2,1", "id,order\np,Time;Pay"])
      expect(await answersTo(ORDER, file)).toEqual([{ order_x: 2, order_y: 1 }]);
    const wayOut = { level_nonanswer: "dk" };
    expect(await answersTo(LEVEL, "id,level\np,35\nq,Don't know\nr,dk")).toEqual([{ level: 35 }, wayOut, wayOut]);
    expect(await answersTo(LEVEL, "id,level\np,999", { codes: { level: { 999: "dk" } } })).toEqual([wayOut]);
  });

  test.each([
    [PETS, "id,pets\np,cat|dog|other", "no more than 2"],
    [PETS, "id,pets,pets_cat\np,cat,0", "two columns give different values for pets_cat"],
    [PETS, "id,pets\np,cat|newt", "is not an answer to pets"],
    [ORDER, "id,order_x,order_y\np,1,1", "breaks its rule"],
    [LEVEL, "id,level\np,33", "steps of 5"],
    [LEVEL, "id,level,level_nonanswer\np,30,dk", "breaks its rule"],
  ])("an answer that its item would not take is refused (%#)", async (item, file, cause) => {
    expect(await (await asking([page("one", [item])])).refusal(file)).toContain(cause);
  });

  test("a list of labels is cut back into the options that made it, or refused", () => {
    const label = fc.stringMatching(/^[ab](,[ab]){0,2}$/);
    const cases = fc
      .uniqueArray(label, { minLength: 1 })
      .chain((all) => fc.tuple(fc.constant(all), fc.subarray(all, { minLength: 1 })));
    fc.assert(
      fc.property(cases, ([all, chosen]) => {
        const read = listedOptions(chosen.join(","), (name) => all.filter((each) => each === name), 3);
        const isPlain = all.every((each) => !each.includes(","));
        expect(isPlain ? [chosen] : [chosen, "several"]).toContainEqual(read);
      }),
      { seed: 1 },
    );
  });
});

describe("designs", () => {
  const levels = (...ids: string[]) => ids.map((id) => ({ id }));
  const DESIGN = {
    factors: [
      { id: "agent", levels: levels("nurse", "robot") },
      { id: "harm", levels: levels("mild", "severe") },
    ],
    draws: [{ id: "price", values: ["low", "high"] }],
  };
  const rating = (id: string, more = {}) => ({ id, text: `Is it ${id} at a {price} price?`, ...more });
  const PAGES = [
    page("one", [rating("fair")], { screenOutIf: { item: "fair", max: 1 } }),
    page("two", [
      rating("safe", { showIf: { factor: "agent", oneOf: ["robot"] } }),
      rating("kind", { showIf: { item: "fair", min: 4 } }),
    ]),
    page("three", [{ ...ORDER, shuffle: true, required: false }]),
  ];

  test("factors, draws and orders have columns of their own", async () => {
    const { add, refusal, people, presentations } = await asking(PAGES, DESIGN);
    const map = { levels: { harm: { column: "H", codes: { 1: "mild", 2: "severe" } } } };
    const file = (row: string) => `id,agent,H,price,fair,page_order,option_order\n${row}`;
    expect(await refusal(file("p,cook,2,,3,,"), { map })).toContain("is not a level of agent (nurse, robot)");
    expect(await refusal(file("p,nurse,2,,3,one one,"), { map })).toContain("is no order of this study");
    const { notes } = await add(file('p,nurse,2,high,3,one two three,"order:y,x"\nq,robot,1,,2,,'), { map });
    expect((await people()).map(({ condition }) => condition)).toEqual(["nurse_severe", "robot_mild"]);
    expect(await presentations()).toEqual([
      { pages: ["one", "two", "three"], drawn: { price: "high" }, itemOrder: {}, optionOrder: { order: ["y", "x"] } },
      { pages: null, drawn: {}, itemOrder: {}, optionOrder: {} },
    ]);
    expect(notes).toContain("Draws that the file does not tell, left unknown, in 1 row: price 1.");
  });

  test("the flow says who was screened out and what was not asked, and answers against it are kept", async () => {
    const { add, participants } = await asking(PAGES, DESIGN);
    const rows = ["out,nurse,1,,", "on,robot,1,2,", "short,nurse,2,,", "odd,nurse,2,3,4"];
    const file = ["id,agent,fair,safe,kind,harm,price", ...rows.map((row) => `${row},mild,low`)].join("\n");
    const { setAside, notes } = await add(file);
    expect(setAside.screened).toBe(1);
    expect((await participants()).map(({ id, answers }) => `${id} ${answers.size}`)).toEqual([
      "on 2",
      "short 1",
      "odd 3",
    ]);
    expect(notes.filter((note) => !note.startsWith("No column"))).toEqual([
      "Kept though the study's flow would screen them out, since they answered later questions: 1 row.",
      "Answers kept though the study's flow would not have asked for them, in 1 row: safe 1, kind 1.",
    ]);
  });
});
