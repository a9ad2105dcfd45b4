import { expect, test } from "vitest";
import { SMALL_STUDY } from "../support/study.js";
import { Editing } from "./editing.js";

const options = (...labels) => labels.map((label) => ({ id: label.toLowerCase(), label }));
const demographics = [
  { id: "gender", type: "choice", text: "Gender", options: options("Woman", "Man") },
  { id: "country", type: "choice", text: "Country", options: options("Chile", "Peru") },
  { id: "age", type: "number", text: "Age", integer: true },
];
const start = (changes = {}) => new Editing({ ...SMALL_STUDY, demographics, ...changes }).go("population");
const addRange = (editing, about, ...values) =>
  editing.press(
    `Add range ${about}`,
    Object.fromEntries(["From", "To", "Percent"].map((label, at) => [`${label} of a new range ${about}`, values[at]])),
  );
const BY_COUNTRY = {
  source: "Made up",
  by: "country",
  groups: {
    chile: { share: 40, margins: { gender: { woman: 51, man: 49 } } },
    peru: { share: 60, margins: { gender: { woman: 50, man: 50 } } },
  },
};

test("a population is given by the words of questions and options, and by the ends of ranges", async () => {
  const editing = start().set("The study stands for a population", true).set("Source of the percentages", "Made up");
  editing
    .set("Add percentages for a question", "Gender")
    .set(/^Woman/, "51 %")
    .set(/^Man/, "49");
  editing.set("Add percentages for a question", "Age");
  addRange(editing, "for “Age”", 18, 39, 45);
  addRange(editing, "for “Age”", 41, "", 55);
  expect(await editing.errors()).toEqual([expect.stringContaining("leaves a gap")]);
  expect(() => addRange(editing, "for “Age”", 18, 39, 1)).toThrow("already");
  expect(() => addRange(editing, "for “Age”", "young", "", 1)).toThrow("needs a number");
  editing.set("From of range 2 for “Age”", 40).set(/^Largest weight/, 5);

  expect(editing.study.population).toEqual({
    source: "Made up",
    margins: { gender: { woman: 51, man: 49 }, age: { "18-39": 45, "40+": 55 } },
    maxWeight: 5,
  });
  expect(await editing.errors()).toEqual([]);
});

test("another group is offered the same ranges, but not their percentages", () => {
  const editing = start({ population: BY_COUNTRY }).set("Add percentages for a question in Chile", "Age");
  addRange(editing, "for “Age” in Chile", 18, "", 100).set("Add percentages for a question in Peru", "Age");
  expect(editing.study.population.groups.peru.margins.age).toEqual({ "18+": "" });
});

test("the population follows new names, and says what it loses", async () => {
  const editing = start({ population: BY_COUNTRY });
  editing.go("country").send({ changed: [["demographics.1.id", "land"]] });
  editing.go("gender").send({ changed: [["demographics.0.id", "sex"]] });
  editing.send({ changed: [[editing.widgets().find(({ value }) => value === "Woman").name, "Female"]] });
  editing.go("land").send({ changed: [[editing.widgets().find(({ value }) => value === "Peru").name, "Bolivia"]] });
  expect(editing.study.population).toEqual({
    source: "Made up",
    by: "land",
    groups: {
      chile: { share: 40, margins: { sex: { female: 51, man: 49 } } },
      bolivia: { share: 60, margins: { sex: { female: 50, man: 50 } } },
    },
  });
  expect(await editing.errors()).toEqual([]);

  editing.go("demographics").send({ button: "demographics.0|delete" });
  expect(editing.losses.join()).toMatch(/Population.*loses “sex”/);
  expect(editing.study.population.groups.chile).toEqual({ share: 40, margins: {} });
});

test("groups can be languages, and one goes with its language", () => {
  const editing = start({ languages: ["en", "es", "ar"], population: BY_COUNTRY });
  editing.set("The percentages are", "For each language");
  expect(editing.losses).toEqual([expect.stringContaining("are deleted")]);
  editing.go("languages").press("Remove Arabic");
  expect(editing.study.population.groups).toEqual({ en: { margins: {} }, es: { margins: {} } });
});
