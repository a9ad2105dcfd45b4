import { expect, test } from "vitest";
import { studyFolder } from "../../support/study.js";
import { csvRows } from "../exports.js";
import { csvOf, expectAgreement, exportAfter, options, page, RSCRIPT } from "./support.js";

const pick = { id: "pick", type: "choice", text: "Which?", shuffle: true, options: options("x", "y") };
const pages = [page("one", { id: "before", text: "{name}?" }, pick), page("two", { id: "after", text: "And {name}?" })];

test.skipIf(!RSCRIPT)("R agrees on which answers at temperature 0 are fixed", { timeout: 60_000 }, async () => {
  const people = csvOf(24, (row) => ({
    ...{ id: `p${row}`, condition: "abcd"[row % 4] },
    ...{ before: 1 + (row % 5), pick: "xxy"[row % 3], after: 1 + (row % 3) },
  }));
  const folder = studyFolder({ sections: [{ id: "main", pages }], scores: [] }, { "people.csv": people });
  const run = "run . --asking conversation --temperature 0 --model";
  const out = await exportAfter(folder, [
    "import . people.csv",
    `${run} simulated:small`,
    `${run} simulated:large --repeats 2`,
  ]);
  const errors = (outcome: string, model: string) =>
    csvRows(out, "effects").find((row) => row.outcome === outcome && row.model === `simulated:${model}`).se;
  expect([errors("before", "small"), errors("after", "small"), errors("before", "large")]).toEqual(["0", "", "0"]);
  expect(Number(errors("after", "large"))).toBeGreaterThan(0);
  expectAgreement(out, {});
});
