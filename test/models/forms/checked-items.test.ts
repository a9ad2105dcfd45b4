import { expect, test } from "vitest";
import { holds } from "../../../src/instrument/rule.js";
import { itemWording } from "../../../src/models/forms/prompt-wording.js";
import { page, rating, studyOf } from "../../instrument/instruments.js";
import { CHECKED_ITEMS } from "../../support/checked-items.js";
import { answerIn, usual } from "./forms.js";

const studied = () =>
  studyOf([page("all", CHECKED_ITEMS), page("more", [rating("more", { showIf: { item: "news", answered: true } })])]);
const itemNamed = async (id: string) => (await studied()).items.find((item) => item.id === id)!;
const spent = (budget_rent: number, budget_food: number, budget_fun: number) => ({
  budget_rent,
  budget_food,
  budget_fun,
});

test("replies are read as given: amounts are never rescaled, and an answer that fails validIf is kept", async () => {
  const { items } = await studied();
  for (const [id, reply, expected] of [
    ["budget", "Answer: A = 900; B = 400; C = 200\nExplanation: A is dear, at 60%.", spent(900, 400, 200)],
    ["budget", "Answer: A = $1,000, B = $499.90, C = 0.10 $", spent(1000, 499.9, 0.1)],
    ["budget", "**Answer:**\n- Fun: 100 dollars\n- Rent: 1400 dollars\n\nTotal: 1500", spent(1400, 0, 100)],
    ["budget", '{"answer": {"A": 500, "B": 500, "C": 500}, "explanation": "Even."}', spent(500, 500, 500)],
    ["budget", "Answer: A = 60%; B = 30%; C = 10%", null],
    ["budget", "Answer: A = 900; B = 400; C = 199", null],
    ["budget", "Answer: A = 1600; B = -100; C = 0", null],
    ["budget", "Answer: A = 1500; B = -100", null],
    ["budget", "Answer: A = 1000-1200; B = 500", null],
    ["budget", "Answer: A = 750; A = 750", null],
    ["budget", "Answer: 500, 500, 500", null],
    ["hours", "Answer: A = 8 hours and B = 16 hours", { hours_work: 8, hours_rest: 16 }],
    ["hours", "Answer: A = 8.5; B = 15.5", null],
    ["read", "A. I have read this", { read_yes: "1" }],
    ["news", "Answer: A", { news_yes: "1" }],
    ["news", "Answer: B", { news_yes: "0" }],
    ["ready", "Answer: A", { ready: "yes" }],
    ["zip", "Answer: SW1A 1AA", { zip: "SW1A 1AA" }],
  ] as const) {
    const answer = answerIn(items.find((item) => item.id === id)!, reply);
    expect.soft(typeof answer === "string" ? null : answer, reply).toEqual(expected);
  }
});

test("reversed options get their own amounts", async () => {
  expect(answerIn(await itemNamed("budget"), "Answer: A = 1; B = 2; C = 1497", { scale: "reversed" })).toEqual(
    spent(1497, 2, 1),
  );
});

test("prompts state the total, the labels' values, the start and the way to leave a box", async () => {
  const worded = async (id: string) => itemWording(await itemNamed(id), usual, "lines");
  expect((await worded("budget")).layout).toContain("adding up to exactly 1500 $, as A = …; B = …; C = …");
  expect((await worded("warmth")).options).toBe(
    "0 = Cold\n50 = Mild\n75 = Warm\n100 = Hot\nThe slider's handle starts at 50.",
  );
  expect((await worded("news")).options).toBe("A. Tell me more\nB. Leave this box empty");
  expect((await worded("read")).options).toBe("A. I have read this");
});

test("a box that a model leaves is not answered, as for a person who leaves it", async () => {
  const { showIf } = await itemNamed("more");
  const shown = (value: string) => holds(showIf, { draws: new Map(), answers: new Map([["news_yes", value]]) });
  expect([shown("1"), shown("0")]).toEqual([true, false]);
});
