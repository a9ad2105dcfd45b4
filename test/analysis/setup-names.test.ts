import { expect, test } from "vitest";
import { setupNamer, usualSettings } from "../../src/analysis/prose/setup-names.js";

const plain = { role: "none", variant: "baseline", temperature: 0, images: false, asking: "item" };
const names = (setups) => setups.map(setupNamer(setups)).map((name) => name.replaceAll("\u00a0", " "));

test("a way of asking is named once, also where the model's stored name holds it", () => {
  expect(
    names([
      { ...plain, model: "a" },
      { ...plain, model: "a (by conversation)", sameModelAs: "a", asking: "conversation" },
    ]),
  ).toEqual(["a", "a in a conversation"]);
});

test("labels are enough while each model has one setup", () => {
  expect(
    names([
      { ...plain, model: "a" },
      { ...plain, model: "b", temperature: 1 },
    ]),
  ).toEqual(["a", "b"]);
});

test("the final comparison's settings go unsaid, however rare, and every other setting is said", () => {
  const setups = [
    ...["a", "b", "c"].map((model) => ({ ...plain, model })),
    { ...plain, model: "a", temperature: 0.3, finalist: true },
    { ...plain, model: "a", temperature: 0.3, finalist: true, images: true },
  ];

  expect(names(setups)).toEqual([
    "a at temperature 0",
    "b at temperature 0",
    "c at temperature 0",
    "a",
    "a with pictures",
  ]);
  expect(usualSettings(setups)).toEqual(["without pictures", "at temperature\u00a00.3"]);
});
