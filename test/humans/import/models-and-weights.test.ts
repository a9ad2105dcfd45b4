import { describe, expect, test } from "vitest";
import { describeStoredImport, undoImport } from "../../../src/humans/import/undo.js";
import { eraseParticipant } from "../../../src/humans/withdrawal.js";
import { listImports } from "../../../src/store/participants/import-history.js";
import { HEADINGS, startImporting } from "./importing.js";

const table = (...rows: string[]) => [HEADINGS, ...rows].join("\n");
const PEOPLE = table("p1,a,1,5,3", "p2,b,2,4,4");
const SAGE = { model: "sage" };

describe("a model's answers", () => {
  test("are one sample, with twins where ids and conditions agree, and are no people", async () => {
    const { add, people, modelRows, store, study } = await startImporting();
    await add(PEOPLE);
    const file = table("p1,a,2,2,2", "p2,b,3,3,", "m3,b,1,1,1");
    expect(await add(file, SAGE)).toMatchObject({ model: "sage", added: 3 });
    expect(await add(file, SAGE)).toMatchObject({ added: 0, alreadyStored: 3 });
    expect(await add(file, { model: "other", twins: false })).toMatchObject({ added: 3 });

    const rows = await modelRows();
    expect(rows.map(({ model, twinOf }) => `${model} ${twinOf}`).join()).toBe(
      "sage p1,sage p2,sage null,other null,other null,other null",
    );
    expect(rows[1]?.answers.map(({ item, value }) => `${item}=${value}`)).toEqual(["trust_1=3", "trust_2=3"]);
    expect(await people()).toHaveLength(2);
    expect((await listImports(store.reader, study.id)).map(describeStoredImport)[1]).toMatch(
      /3 respondents of the model sage, p1 to m3/,
    );
    expect(await undoImport(store, study.id, 2)).toMatchObject({ removed: 0, modelRows: 3 });
    expect(await modelRows()).toHaveLength(3);
  });

  test("are no twins where ids meet by chance, unless the researcher says so", async () => {
    const { add, modelRows, refusal } = await startImporting();
    expect(await refusal(PEOPLE, { ...SAGE, twins: true })).toContain("Import the people first");
    await add(PEOPLE);
    const file = table("p1,a,2,2,2", "p2,a,3,3,3");
    expect((await add(file, SAGE)).notes.join()).toContain("another condition, so no twins: 1 row (3)");
    await add(file, { model: "other", twins: true });
    expect((await modelRows()).map(({ twinOf }) => twinOf)).toEqual([null, null, "p1", null]);
  });

  test("wait for the researcher's word where ids are row numbers", async () => {
    const { add, modelRows, refusal } = await startImporting();
    const file = table("1,a,2,2,2", "2,b,3,3,3");
    await add(file);
    expect(await refusal(file, SAGE)).toContain("may only be row numbers");
    await add(file, { ...SAGE, twins: true });
    expect((await modelRows()).map(({ twinOf }) => twinOf)).toEqual(["1", "2"]);
  });

  test("go with their person, and no import brings them back", async () => {
    const { add, store, study } = await startImporting();
    const stored = () => (store.reader as any).selectFrom("model_rows").select("id").execute();
    await add(PEOPLE);
    await add(PEOPLE, SAGE);
    await eraseParticipant(store, study.id, "p1");
    expect(await stored()).toEqual([{ id: "p2" }]);
    expect(await add(PEOPLE, SAGE)).toMatchObject({ added: 0, setAside: { withdrawn: 1 } });
    expect(await undoImport(store, study.id, 1)).toMatchObject({ removed: 1, modelRows: 1 });
    expect(await stored()).toEqual([]);
  });

  test("that came before their people are pointed out", async () => {
    const { add } = await startImporting();
    await add(PEOPLE, SAGE);
    expect((await add(PEOPLE)).notes.join()).toContain("A model imported earlier has 2 rows with these people's ids");
  });
});

test("weights come from a column, for everyone who is analysed or for nobody", async () => {
  const { add, refusal, participants } = await startImporting();
  const weighted = (name: string, ...rows: string[]) => [`${HEADINGS},${name}`, ...rows].join("\n");
  for (const weight of ["", "-1", "heavy"])
    expect(await refusal(weighted("weight", "p1,a,1,1,1,2", `p2,b,1,1,1,${weight}`))).toMatch(/row 3.*is no weight/);
  await add(weighted("weight", "p1,a,1,1,1,0.5"));
  await add(weighted("w", "p2,a,1,1,1,1.25e1"), { map: { weight: "w" } });
  await add(weighted("weight", "p3,a,1,1,1,80"), { map: { weight: null } });
  expect(await refusal(weighted("weight", "p3,a,1,1,1,2"))).toContain('weight is "1" there and "2" here');
  expect((await participants()).map(({ weight }) => weight)).toEqual([0.5, 12.5, undefined]);
});

test("weights that are all 0, overall or in a condition, are refused by their column", async () => {
  const { add, refusal } = await startImporting();
  const file = (...weights: number[]) =>
    [`${HEADINGS},w`, ...weights.map((weight, row) => `p${row},${"ab"[row % 2]},1,1,1,${weight}`)].join("\n");
  const map = { weight: "w" };
  expect(await refusal(file(0, 0, 0), { map })).toContain('column "w" is 0 in every row, so');
  expect(await refusal(file(0, 1, 0), { map, model: "m" })).toContain("is 0 in every row of the condition a,");
  expect(await add(file(0, 1, 2), { map })).toMatchObject({ added: 3 });
});
