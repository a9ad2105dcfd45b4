import { expect, test } from "vitest";
import { exported } from "../../qualtrics/export-file.js";
import { startImporting } from "./importing.js";

const FAIR = { type: "choice", id: "fair", text: "Fair?", options: ["yes", "no"].map((id) => ({ id, label: id })) };
const PETS = { ...FAIR, type: "multiple", id: "pets", options: ["cat", "dog"].map((id) => ({ id, label: id })) };

/** A study with the conditions a, b and c, whose map is written by hand. */
async function mapped(map: object, page: object = {}) {
  const importing = await startImporting({
    demographics: [],
    factors: [{ id: "arm", levels: ["a", "b", "c"].map((id) => ({ id, label: id })) }],
    conditions: undefined,
    sections: [{ id: "main", pages: [{ id: "only", groups: [{ items: [FAIR, PETS] }], ...page }] }],
    scores: undefined,
    introduction: undefined,
  });
  const options = { map: { importIds: true, columns: { fair: "QID1" }, ...map } };
  return {
    ...importing,
    add: (file: string) => importing.add(file, options),
    refusal: (file: string, dryRun = false) => importing.refusal(file, { ...options, dryRun }),
    conditions: async () => (await importing.people()).map(({ condition }) => condition),
  };
}
const IN_A = { condition: { always: "a" } };

test("an item is read from whichever of its columns is filled, each with its own codes", async () => {
  const { add, refusal, people } = await mapped({
    ...IN_A,
    columns: { fair: ["QID1", "QID2", "QID9"], pets_cat: ["QID3_1", "QID4_2"], pets_dog: ["QID3_2", "QID4_1"] },
    codes: { fair: { 1: "yes", 2: "no" }, "fair in QID2": { 1: "no", 2: "yes" } },
  });
  const columns = ["QID1", "QID2", "QID3/1", "QID3/2", "QID4/1", "QID4/2"];
  const reason = await refusal(exported(columns, ["1", "1", "", "", "", ""], ["", "", "1", "", "1", ""]));
  expect(reason).toContain('row 4: columns "Q (1)" and "Q (2)" give different answers to fair');
  expect(reason).toMatch(/row 5: .* different answers to pets/);
  await add(exported(columns, ["1", "", "1", "", "", ""], ["", "1", "0", "0", "1", "0"], ["1", "2", "1", "", "", "1"]));
  expect((await people()).map(({ answers }) => answers)).toEqual([
    { fair: "yes", pets_cat: "1", pets_dog: "0" },
    { fair: "no", pets_cat: "0", pets_dog: "1" },
    { fair: "yes", pets_cat: "1", pets_dog: "0" },
  ]);
});

test("an option that only one copy of a question has is read with that copy", async () => {
  const { add, refusal, people } = await mapped({
    ...IN_A,
    columns: { pets_cat: ["QID3_1", "QID4_1"], pets_dog: ["QID4_2"] },
  });
  const file = (...row: string[]) => exported(["QID3/1", "QID4/1", "QID4/2"], row);
  expect(await refusal(file("1", "", "1"))).toContain("different answers to pets");
  await add(file("", "1", "1"));
  expect((await people())[0]?.answers).toEqual({ pets_cat: "1", pets_dog: "1" });
});

const ARMS = { arm: { a: ["QID5", "QID6"], b: ["QID6", "QID7"], c: ["QID7", "QID99"] } };

test.each([
  ["no entry", undefined],
  ["an empty list", { arm: [] }],
  ["a column that the file lacks", { arm: { column: "group", blank: "c" } }],
])("the columns of an arm tell its level where levels has %s", async (_, levels) => {
  const { add, conditions } = await mapped({ levels, arms: ARMS });
  const rows = [
    ["-99", "", ""],
    ["", "1", "1"],
    ["", "1", ""],
    ["1", "", "1"],
  ].map((cells) => ["yes", ...cells]);
  const { notes } = await add(exported(["QID1", "QID5", "QID6", "QID7"], ...rows));
  expect(await conditions()).toEqual(["a", "b"]);
  expect(notes).toContain("Nothing tells the condition of 2 rows (6, 7), and none is guessed.");
});

test("a level's column has a level for other values and for none, and goes before the arms", async () => {
  const levels = { arm: { column: "group", codes: { "Tom & Jo": "a" }, otherwise: "b", blank: "c" } };
  const { add, conditions } = await mapped({ levels, arms: ARMS });
  const rows = ["Tom & Jo", "<b>Tom</b> &amp; Jo", "a", ""].map((group) => ["yes", group, group === "a" ? "1" : ""]);
  const { notes } = await add(exported(["QID1", "group", "QID5"], ...rows));
  expect(await conditions()).toEqual(["a", "a", "b", "c"]);
  expect(notes.join()).toContain("Signs of different levels, of which the map's first was followed, in 1 row");
});

test("an open question about a column stops the import only if the people differ there", async () => {
  const undecided = [{ ask: "Is this consent?", column: "QID2" }, { ask: "Should the screen-out stay?" }];
  const { add, refusal, people } = await mapped({ ...IN_A, undecided, consent: { QID2: [1] } });
  const file = (other: string, answer = "yes") => exported(["QID1", "QID2"], ["yes", "1"], [answer, other]);
  for (const reason of [await refusal(file("2", "")), await refusal(file(""), true)]) {
    expect(reason).toContain("- Is this consent?");
    expect(reason).not.toContain("screen-out");
  }
  expect(await people()).toEqual([]);
  expect(await add(file("1"))).toMatchObject({ added: 2 });
});

test("an open question without a column stops the import only if the study screens someone out", async () => {
  const map = { ...IN_A, undecided: [{ ask: "Should the screen-out stay?" }] };
  const { add, refusal } = await mapped(map, { screenOutIf: { item: "fair", oneOf: ["no"] } });
  const file = (flag: string) => exported(["QID1", "Q_TerminateFlag"], ["yes", ""], ["no", flag]);
  expect(await refusal(file(""))).toContain("- Should the screen-out stay?");
  expect(await add(file("Screened"))).toMatchObject({ added: 1, setAside: { screened: 1 } });
});
