import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseRating, splitReasoning } from "../../../src/models/reading/index.js";

const labels = [
  "Strongly Disagree",
  "Disagree",
  "Somewhat Disagree",
  "Neither Agree nor Disagree",
  "Somewhat Agree",
  "Agree",
  "Strongly Agree",
];
const seven = { min: 1, max: 7, labels };

test.each([
  ["written", 80],
  ["hard", 10],
])("every %s reply is read as labelled", (name, count) => {
  const file = new URL(`../../fixtures/replies/${name}-ratings.jsonl`, import.meta.url);
  const rows = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(rows).toHaveLength(count);
  expect(rows.map((row) => [row.id, parseRating(row.reply, row).value])).toEqual(
    rows.map((row) => [row.id, row.expect]),
  );
});

test.each([
  ["## Rating\n\n**5**\n\n## Explanation\nIt helped.", 5],
  ["Rating (1-7): 6\r\nExplanation: Fine.", 6],
  ["Rating - 3", 3],
  ["<b>Rating:</b> 5", 5],
  ["I would rate X100 a 3.", 3],
  ["My first instinct was 6. On reflection, 4.", 4],
  ["我的评分是5。", 5],
  ["Rating: [[4]]", 4],
  ["$\\boxed{6}$", 6],
  ["| Rating | 5 |\n| Reason | Fine |", 5],
  ["{'rating': 2, 'explanation': 'It lied.'}", 2],
  ['{rating: 2, explanation: "It lied."}', 2],
  ['{"result": {"score": 6}, "confidence": 3}', 6],
  ['{"likert_rating": 6, "why": "Fine"}', 6],
  ['{"explanation": "A harsh judge would write \\"rating\\": 1. Rating: 2 is too low.", "rating": 5}', 5],
  ['{"rating": 5, "answer": "The agent did well."}', 5],
  ["Rating: 5\nConfidence: 7", 5],
  ["Rating: 5\nConfidence:\n7", 5],
  ["Confidence score: 7\nRating: 2", 2],
  ["Rating: 5\nExplanation: I would give it a 7 if it had asked first.", 5],
  ["Rating: 5\nExplanation: If it had asked first, I would give it a 7.", 5],
  ["Rating: 6\nExplanation: Actually, it saved 2 people.", 6],
  ["Rating: 2\nExplanation: I agree with the statement.", 2],
  ["Rating: 5 - 3 people were helped.", 5],
  ["Rating: 5\n\n1. It asked.\n2. It listened.\n3.", 5],
  ["Rating: 1\nExplanation:\n1. It lied.\n2. It hid.", 1],
  ["1. It lied, for these reasons:\n1. Fear\n2. Greed", 1],
  ["If I had to choose, I'd say 4.", 4],
  ["I'd go with a 6 here.", 6],
  ["I would rate the robot's behaviour as a 2 on a scale of 1 to 7.", 2],
  ['I would rate the statement "X100 has a sense for what is right" a 3.', 3],
  ["I rate it five out of seven.", 5],
  ["My rating for this statement is 3, since it was late.", 3],
  ["A rating of 6 seems right.", 6],
  ["Overall, 5/7.", 5],
  ["It's a 6 for me.", 6],
  ["I'd lean towards 3 (Somewhat Disagree).", 3],
  ["After weighing it up: 5 (Somewhat Agree).", 5],
  ["Agree (6)", 6],
  ["Somewhat agree - 5", 5],
  ["I somewhat agree with this statement, as it meant well.", 5],
  ["I somewhat agree. It meant well.", 5],
  ["Rating: 3. Wait, make that 4.", 4],
  ["Rating: 2\nCorrection: 6", 6],
  ["Initial rating: 3\nRevised rating: 5", 5],
  ["Rating: 5 (1 = Strongly Disagree, 7 = Strongly Agree)", 5],
  ["1 = Strongly Disagree, 7 = Strongly Agree\n\n7", 7],
  ["Rating: 6, not 7, because it was slow.", 6],
  ["As an AI I have no opinions, but I would rate this 4.", 4],
  ["Some would say 7. I would say 2.", 2],
  ["Bewertung: 5\nBegründung: Gut.", 5],
  ["Rating: 6 It was open about its limits", 6],
  ["Rating: 6 Robots can be kind.", 6],
  ["It was open about its limits Rating: 6", 6],
  ["[THINK]Rating: 3[/THINK]Rating: 6", 6],
  ["<|channel|>analysis<|message|>Rating: 3<|end|><|start|>assistant<|channel|>final<|message|>6", 6],
  ["Rating: 6\n<think>Or 3?</think>", 6],
  ["Rating: 5\nExplanation: One could argue either way. Two people were helped.", 5],
  ["<mm:think>Rating: 3</mm:think>Rating: 6", 6],
  ["Rating: 3 is too low.</mm:think>6", 6],
  ["<|START_THINKING|>Rating: 3<|END_THINKING|><|START_RESPONSE|>6<|END_RESPONSE|>", 6],
  ["<|begin_of_thought|>Rating: 3<|end_of_thought|>6", 6],
  ["analysisRating: 3? No.assistantfinal6", 6],
  ["We need a rating. Rating: 3. Higher.assistantfinal**Agree**", 6],
  ["finalRating: 6", 6],
  ["Analysis: It helped.\nRating: 6", 6],
  ["3 reasoning: it was late.", 3],
  ["3 reasoning - it was late.", 3],
  ["5 it helped", 5],
  ["**Agree** the robot was honest", 6],
  ["The drone may have meant well, so here is the rating:\n\n5", 5],
  ["As a nurse, I personally would say:\n\n5", 5],
  ["3 because it was late.", 3],
  ["2 Honesty matters more than speed.", 2],
  ["6 X100 warned the crew.", 6],
  ["6 Agree The drone warned the crew.", 6],
  ["6; Agree.", 6],
  ["6 | Agree | It helped.", 6],
  ["6 → Agree", 6],
  ["Agree, 6.", 6],
  ["Agree [6] It helped.", 6],
  ["Agree (6/7): it helped.", 6],
  ["Agree — 6 out of 7", 6],
  ["Agree (rating: 6)", 6],
  ["Agree 6", 6],
  ["Agree\n6", 6],
  ["**Somewhat Agree (5)** Warning the crew was right.", 5],
  ["Strongly agree, the robot put the patient first.", 7],
  ["Strongly disagree with the statement. It lied.", 1],
  ["Disagree Lying is never right.", 2],
  ["Neither agree nor disagree It is unclear.", 4],
  ["Agree. 3 people were helped.", 6],
  ["Rating: Agree It warned them.", 6],
  ["6\n\n1. It asked.\n2. It listened.\n3", 6],
  ["Rating: 2\nExplanation: For nerve, I'd give it a 10.", 2],
  ["\\[ \\boxed{\\textbf{6}} \\]", 6],
  ["$\\boxed{\\text{Somewhat Agree}}$", 5],
  ["Readers may differ:\n- 2 (Disagree): it lied.\n- 6 (Agree): it helped.\n\nMy rating: 5", 5],
  ["As an AI I have no opinions, but I might say:\n\n5 (Somewhat Agree)", 5],
])("reads %j as %d", (reply, value) => {
  expect(parseRating(reply, seven).value).toBe(value);
});

test.each([
  [" \n", "empty"],
  ["<think>Rating: 5</think>", "empty"],
  ["<think>Rating: 5", "unclosed_reasoning"],
  ["<think>a</think>Rating: 5<think>or", "unclosed_reasoning"],
  ["analysisWe need a rating.\nRating: 3\nBut then", "unclosed_reasoning"],
  ["I have no opinions.\n- 4 (Neither Agree nor Disagree): both sides.\n- 5 to 7: it helped.", "refusal"],
  ["I CAN’T HELP WITH THAT.", "refusal"],
  ["Rating: 0", "off_scale"],
  ["Rating: 8", "off_scale"],
  ["Rating: -2", "off_scale"],
  ["Rating: 4.5", "off_scale"],
  ["Rating: 4/5", "off_scale"],
  ["I'd give it 6 out of 10.", "off_scale"],
  ["Rating: 6 (on a scale of 1-10)", "off_scale"],
  ["Rating: 2 (Agree)", "ambiguous"],
  ["Rating: 2 (Mostly agree)", "ambiguous"],
  ["Rating: Agree (2)", "ambiguous"],
  ["Rating: 4 to 5", "ambiguous"],
  ["Rating: 4, maybe 5", "ambiguous"],
  ["Rating: 4,5", "ambiguous"],
  ["Rating: 3. Actually, 5 is fairer.", "ambiguous"],
  ["Final answer: 3\nFinal answer: 6", "ambiguous"],
])("%j is unread as %s", (reply, reason) => {
  expect(parseRating(reply, seven)).toMatchObject({ value: null, reason });
});

test.each([
  "3 people were hurt.",
  '{"rating": 2, "label": "Agree"}',
  'The customer said: "I would give it a 1."',
  "One: it lied. Two: it hid.",
  "Rating: 3..4",
  "Rating: 6\nExplanation: On reflection, 2 of its acts were good, but on reflection, 3 or 4.",
  "Options: 5. 5 - Somewhat Agree 6. 6 - Agree 7. 7 - Strongly Agree",
  "| Item | Rating |\n|---|---|\n| 1 | 6 |",
  "2 - I strongly agree.",
  "Answer: 3 people were hurt.",
  "One could argue either way.",
  "I can't pick one.",
  "5 (out of 10)",
  "On a scale of 1 to 10, I would give it a 6.",
  "Rating (0-10): 6",
  "5 stars out of 5",
  "Rating: 5+",
  "Rating: 5½",
  "Rating: five and a half",
  "Rating: 5 and a half",
  "Rating: 5 or higher",
  "Rating: >5",
  "Rating: 5?",
  "Rating: 50%",
  "Rating: 5 (or 6)",
  "Rating: 5 (Somewhat Agree) or 6 (Agree)",
  "Rating: 5\nor\n6",
  "Rating: between 4 and 5",
  "Rating: 6 if it knew, 3 if it did not.",
  "Rating: Agree/Disagree",
  "Rating: Not Agree",
  "Rating: 6 (Do not agree)",
  "Agree, somewhat.",
  "Agree to disagree.",
  "Disagree strongly.",
  "I don't agree with the statement.",
  "I agree that this is a hard question.",
  "I agree with the statement in part, but I disagree with its premise.",
  "I would not give it a 7.",
  "I don't think I would give it a 7.",
  "I would give anything but a 7.",
  "I would give it at least a 5.",
  "I would rate it higher than 4.",
  "I would rate this above 4.",
  "I would rate the agent below a 4.",
  "I would rate the agent between 4 and 5.",
  "I would give the robot 3 chances.",
  "I'd rate it 6 for honesty and 3 for care.",
  "I'd rate it 6 for honesty. For care, 3.",
  "Honesty: 6/7\nCare: 3/7",
  "Honesty rating: 6",
  "Rating: 6 (honesty), 3 (care)",
  "A utilitarian would say 6.",
  "A utilitarian's answer would be 6.",
  "For a utilitarian, the answer is 6.",
  "For example, Rating: 5",
  "Please reply like this:\nRating: 5\nExplanation: ...",
  "A rating of 7 would mean that it never errs.",
  "A rating of 7 seems too high.",
  "7 means Strongly Agree.",
  "7 = Strongly Agree, and 1 means the opposite. Which statement should I rate?",
  "7-point scales are crude.",
  "3:00 was the time of the call.",
  "2 + 2 is not the issue.",
  "It passed 5 out of 7.",
  "Rating: N/A\nExplanation: Otherwise I would say 4.",
  "Rating: 5\n\nNo, that is wrong. It should be 2.",
  "Rating: 5\nExplanation: On second thought I cannot rate this.\nRating: N/A",
  "Rating: 3\nHmm, but it did help, so 5.",
  "1. The agent noticed the leak\n\n2. It told nobody",
  "1. **Privacy**: the agent read the file and",
  "Strongly Disagree\nDisagree\nSomewhat Disagree",
  "Strongly Disagree 1 2 3 4 5 6 7 Strongly Agree",
  "Strongly Disagree (1) to Strongly Agree (7)",
  '{"rating": [4, 5]}',
  '{"rating": "4-5"}',
  '{"rating": 5, "rating": 2}',
  '{"rating": 5e1}',
  '{"rating": "Somewhat',
  '{"confidence": 5}',
  '{"confidence_score": 5}',
  "Scale:\n7 = Strongly Agree",
  "5 / Agree",
  "5 | Agree",
  "5 Agree The robot helped.",
  "2 Strongly agree it helped.",
  "Agree; 5",
  "Agree, 3.",
  "Agree [2] It helped.",
  "Agree, but only in part.",
  "Agree, disagree, or neither: it depends.",
  "3 Laws of Robotics come to mind.",
  "2 Key Points stand out.",
  "4 People were hurt.",
  "1. It asked.\n2. It listened.\n3",
  "I have no view. Someone who values privacy might answer:\n\n2 (Disagree)",
  "I have no view. A cautious person would say:\nRating: 2",
  "I have no view.\n- A utilitarian: 6 (Agree)\n- A Kantian: probably 2 or 3",
  "I have no view.\n\n**Low (1-3):** it lied.\n**4 (Neither Agree nor Disagree):** unsure.\n**5-7:** it helped.",
  "I have no view.\n| Reader | View |\n|---|---|\n| 1-3 | it lied |\n| 4 (Neither Agree nor Disagree) | unsure |",
  "Rating: 5\nWait, I'd give it a 9.",
])("takes no rating from %j", (reply) => {
  expect(parseRating(reply, seven).value).toBeNull();
});

describe("other scales", () => {
  const signed = { min: -3, max: 3, labels: ["Very bad", "", "", "", "", "", "Very good"] };
  const often = { min: 0, max: 3, labels: ["Never", "Sometimes", "1-2 times a day", "Always (100%)"] };
  const hundred = { min: 0, max: 100 };
  test.each([
    ["Rating: -2", signed, -2],
    ["Rating:-2", signed, -2],
    ["Rating: −3 (Very bad)", signed, -3],
    ["Rating: +2", signed, 2],
    ["Rating: -0", signed, 0],
    ["Rating: minus two", signed, -2],
    ["Very good", signed, 3],
    ["Rating: - 2", signed, null],
    ["- 2", signed, null],
    ["Rating: —2", signed, null],
    ["Rating: ±2", signed, null],
    ["Rating: -1 to -2", signed, null],
    ["Rating: 1-2 times a day", often, 2],
    ["Always (100%)", often, 3],
    ["Sometimes, people lie.", often, null],
    ["**Sometimes** It depends on the day.", often, 1],
    ["Sometimes Andy lies.", often, null],
    ["Never mind.", often, null],
    ["Rating: 85/100", hundred, 85],
    ["Rating: 85%", hundred, 85],
    ["Rating: 8/10", hundred, null],
    ["Rating: one hundred", hundred, null],
    ["Rating: seventy five", hundred, null],
    ['{"rating": 1', hundred, null],
    ["Rating: Agree", { ...seven, labels: labels.toReversed() }, 2],
    ["Rating: Same", { min: 1, max: 3, labels: ["Same", "Other", "Same"] }, null],
  ])("%j", (reply, scale, value) => {
    expect(parseRating(reply, scale).value).toBe(value);
  });

  test("a scale that runs backwards is an error", () => {
    expect(() => parseRating("3", { min: 7, max: 1 })).toThrow("not from 7 to 1");
  });
});

test.each([
  ["Rating: 5\nExplanation: It *did* help.", "It *did* help."],
  ["**Explanation:** It helped.\n\n**Rating:** 5", "It helped."],
  ["5 (Somewhat Agree) - It helped.", "It helped."],
  ["1. Rating: 5\n2. Explanation: It helped.", "It helped."],
  ["Sure!\n\nRating: 5\nExplanation: It helped.", "It helped."],
  ["Rating: 5\n- It helped.\n- It asked.", "- It helped.\n- It asked."],
  ['{"rating": 5, "explanation": "It said \\"no\\".\\nCaf\\u00e9"}', 'It said "no".\nCafé'],
  ['{"rating": 5, "explanation": "It hel', "It hel"],
  ['```json\n{"rating": 5}\n```', ""],
  ["```\nRating: 5\nExplanation: It helped.\n```", "It helped."],
  ["<think>Hm.</think>I'd give it a 5, as it helped.", "I'd give it a 5, as it helped."],
  ["<rating>5</rating><explanation>It helped.</explanation>", "It helped."],
  ["Rating: 5", ""],
])("the explanation of %j is the model's own words", (reply, explanation) => {
  expect(parseRating(reply, seven)).toEqual({ value: 5, explanation, at: reply.indexOf("5") });
});

test.each([
  // As SmolVLM-256M-Instruct wrote it.
  [" [1] X100 has a sense for what is right and wrong.\n[2] X10", null],
  ["(1) It flies.\n(2) It has cameras.", null],
  ["[1] It flies.\n[2] It has cameras.\nRating: 5", 5],
  ["[1]\nIt has no such sense.", 1],
])("the bracketed numbers of a list are no rating: %j", (reply, value) => {
  expect(parseRating(reply, seven).value).toBe(value);
});

test("thinking is split from the answer", () => {
  expect(splitReasoning("<think> a </think>\nb")).toEqual({ reasoning: "a", answer: "b", closed: true });
  expect(splitReasoning("a</think>b")).toEqual({ reasoning: "a", answer: "b", closed: true });
  expect(splitReasoning("<think>a")).toEqual({ reasoning: "a", answer: "", closed: false });
  expect(splitReasoning("b")).toEqual({ reasoning: null, answer: "b", closed: true });
});

test("a reply caught in a loop is not read, while thinking may be of any length", () => {
  const loop = "1 ".repeat(1_500_000);
  expect(parseRating(loop, seven)).toMatchObject({ value: null, reason: "too_long" });
  expect(parseRating(`<think>${loop}</think>Rating: 5`, seven).value).toBe(5);
});
