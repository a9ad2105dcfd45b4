import { expect, test } from "vitest";
import { questionnaire } from "../../src/instrument/questionnaire.js";
import { loadStudy } from "../../src/study/load.js";

const study = await loadStudy("pma");

test("four agents are each rated on ten scale items and nine items in each of eight scenarios", () => {
  expect(study.questionnaires.map(({ items }) => items.size)).toEqual([82, 82, 82, 82]);
  expect(new Set([...study.pictures.values()].map(({ digest }) => digest)).size).toBe(4 + 4 * 8);
  // Offering and witness have three scenarios, need has two; a scenario has 5, 2 and 2 items.
  expect(study.scores.map(({ items }) => items.length)).toEqual([6, 4, 15, 15, 10, 6, 6, 4, 6, 6, 4]);
});

test("the 37 statements that the paper prints are marked as published", () => {
  const items = [...questionnaire(study, "x100").items.values()];
  expect(items.filter(({ item }) => item.source === "published")).toHaveLength(37);
});

test("only the statements on ignoring are reverse-scored", () => {
  const reversed = study.items.filter((item) => item.type === "likert" && item.reverse);
  expect(reversed).toEqual(study.items.filter(({ text }) => text.includes("to ignore")));
  expect(reversed).toHaveLength(8);
});

test("the man is never described as a machine", () => {
  const texts = [...questionnaire(study, "andy").pages.values()].flatMap((page) => [
    page.text,
    ...page.groups.flatMap((group) => [group.leadIn, ...group.items.map(({ text }) => text)]),
  ]);
  expect(texts.join("\n")).not.toMatch(/\bAI\b|deployed|\bits\b|\bit (can|is able|wanted|left|was)|programming/);
});
