import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { smallStudy } from "../../support/study.js";
import { dataset, person, rows, setup } from "../datasets.js";

const options = ["x", "y"].map((id) => ({ id, label: id }));
const items = [
  { id: "q", text: "Q?", explain: "required" },
  { id: "uses", type: "multiple", text: "Which?", options, explain: "required" },
];
const ANSWERS = { q: 1, uses_x: 1, uses_y: 0 };

async function audited(people, setups, explained: Record<string, string[]> = {}, models = {}) {
  const sections = [{ id: "main", pages: [{ id: "only", groups: [{ items }] }] }];
  const study = await smallStudy({ conditions: [{ id: "a" }], introduction: undefined, scores: [], sections, models });
  const explanationWords = new Map(
    Object.entries(explained).map(([id, own]) => [id, new Map(own.map((item) => [item, 9]))]),
  );
  const tables = analyse({ ...dataset(study, people, setups), explanationWords }, ["coding"]);
  return rows(tables, "explanation_audit").map(({ checked, flagged }) => [checked, flagged]);
}

test("only those who were asked for an explanation can lack one", async () => {
  const imported = ["i", "j"].map((id) => person("a", ANSWERS, { id, source: "import" }));
  const model = (changes = {}) => setup("m", { a: [ANSWERS] }, changes);
  expect(await audited(imported, [model({ imported: true })])).toEqual([]);
  expect(await audited([], [model()], {}, { prompt: { template: "{statement} {options} Answer only." } })).toEqual([]);
  expect(await audited([], [model()])).toEqual([[2, 2]]);
  // One imported explanation shows that this item asked for one.
  expect(await audited(imported, [], { i: ["q"] })).toEqual([[2, 1]]);
});

test("an item with several variables has one explanation", async () => {
  expect(await audited([person("a", ANSWERS, { id: "p" })], [], { p: ["q", "uses"] })).toEqual([[2, 0]]);
});
