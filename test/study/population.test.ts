import { expect, test } from "vitest";
import { categoryOf, groupOf, populationOf } from "../../src/study/population.js";
import { smallStudy } from "../support/study.js";
import { DEMOGRAPHICS } from "../support/survey.js";

const demographics = [
  ...DEMOGRAPHICS,
  { id: "years", type: "number", text: "How many years?" },
  { id: "job", type: "text", text: "Your job?" },
];
const studyWith = (population: object, changes = {}) =>
  smallStudy({ demographics, population: { source: "Made up", ...population }, ...changes });
const gender = { female: 51, male: 49 };

test("percentages, proportions and counts become shares, and a range lasts until the next begins", async () => {
  const margins = { years: { "35-64": 0.5, "18-34": 0.3, "65-80": 0.2 }, gender: { male: 1000, female: 3000 } };
  const [byGender, byYears] = populationOf(await studyWith({ margins }))!.groups[0].margins;
  expect(byGender.categories.map(({ id, share }) => `${id} ${share}`)).toEqual(["female 0.75", "male 0.25"]);
  const placed = [17, 18, 34.5, 35, 80, 81].map((years) => categoryOf(byYears, { years })?.id);
  expect(placed).toEqual([undefined, "18-34", "18-34", "35-64", "65-80", undefined]);
  expect([categoryOf(byYears, {}), categoryOf(byGender, { gender: "nonbinary" })]).toEqual([undefined, undefined]);
});

test("groups without shares count equally", async () => {
  const groups = { female: { margins: { age: { "18+": 100 } } }, male: { margins: {} } };
  const population = populationOf(await studyWith({ by: "gender", groups }))!;
  expect(groupOf(population, { demographics: { gender: "male" } })).toMatchObject({ id: "male", share: 0.5 });
  expect(groupOf(population, { demographics: {} })).toBeUndefined();
});

test.each<[object, string, object?]>([
  [{}, "needs margins"],
  [{ margins: { sex: gender } }, "there is no demographic item sex"],
  [{ margins: { job: { cook: 100 } } }, "job is free text"],
  [{ margins: { gender: { woman: 51, male: 49 } } }, "woman is not among the options of gender"],
  [{ margins: { gender: { female: 51, male: 39 } } }, "adds up to 90, not 100"],
  [{ margins: { gender: { female: 0.51, male: 0.59 } } }, "adds up to 1.1, not 1"],
  [{ margins: { gender: { female: 0 } } }, "a share above 0"],
  [{ margins: { age: { young: 100 } } }, "young is not a range"],
  [{ margins: { age: { "34-18": 100 } } }, "from the lower number to the higher"],
  [{ margins: { age: { "18-35": 50, "35+": 50 } } }, "overlaps 18-35"],
  [{ margins: { age: { "18-34": 50, "40+": 50 } } }, "leaves a gap after 18-34"],
  [
    { margins: { age: { "16-17": 5, "18+": 95 } } },
    "nobody who takes part",
    { eligibility: [{ item: "age", min: 18 }] },
  ],
  [{ margins: { gender }, quotas: true }, "needs fielding.target"],
  [{ by: "gender", margins: { gender } }, "needs groups"],
  [{ groups: { male: { margins: {} } } }, "needs by"],
  [{ by: "language", groups: { en: { margins: { gender } } } }, "the study has only one"],
  [{ by: "age", groups: { 18: { margins: { gender } } } }, "must be a choice"],
  [{ by: "gender", groups: { man: { margins: {} } } }, "man is not among the options"],
  [{ by: "gender", groups: { male: { margins: { gender } } } }, "gender forms the groups"],
  [{ by: "gender", groups: { male: { share: 1, margins: {} }, female: { margins: {} } } }, "needs a share"],
])("%j is refused", async (population, message, fielding = {}) => {
  await expect(studyWith(population, { fielding })).rejects.toThrow(message);
});
