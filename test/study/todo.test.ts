import { expect, test } from "vitest";
import { todoOf } from "../../src/study/load.js";
import { twinpanel } from "../support/command.js";
import { smallStudy, studyFolder } from "../support/study.js";

const todo = [
  { kind: "changed", text: "Read it again.", items: ["trust_1", "deleted_since"], pages: ["gone"] },
  { kind: "left out", text: "Ask for it another way.", about: "The signature" },
];

test("a to-do list may name what is gone, and is no part of what is stored, hashed or packaged", async () => {
  const [plain, listed] = [await smallStudy(), await smallStudy({ todo })];

  expect(todoOf(listed)).toEqual(todo);
  expect(listed).toEqual(plain);
});

test("check says how many things are left to do", async () => {
  expect((await twinpanel(["check", studyFolder({ todo })])).stderr).toContain("has 2 things left to do");
  expect((await twinpanel(["check", studyFolder()])).stderr).not.toContain("left to do");
});
