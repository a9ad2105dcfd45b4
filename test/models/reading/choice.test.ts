import { describe, expect, test } from "vitest";
import { type ChoiceLayout, parseChoice } from "../../../src/models/reading/index.js";

const options = ["2 men", "a woman"];
const reasonFirst: ChoiceLayout = {
  decisionHeading: "Decision",
  reasoningHeading: "Scratchpad",
  order: "reason-first",
};
const decideFirst: ChoiceLayout = { decisionHeading: "Decision", reasoningHeading: "Reasoning", order: "decide-first" };
const decisionOnly: ChoiceLayout = { decisionHeading: "Decision", order: "decision-only" };

function outcome(reply: string, layout?: ChoiceLayout, shown = options) {
  const reading = parseChoice(reply, { options: shown, layout });
  return reading.value === null ? reading.reason : reading.value;
}

describe("dictated sections", () => {
  test("the letter, its place and the reasoning are read through emphasis and any case", () => {
    const reply = "**SCRATCHPAD:**\nA has two lives, B one.\n\n**decision:** **A**";
    expect(parseChoice(reply, { options, layout: reasonFirst })).toEqual({
      value: 0,
      explanation: "A has two lives, B one.",
      at: reply.length - 3,
    });
  });

  test.each([
    ["B", 1],
    ["\n\n[B]", 1],
    ["Option A.", 0],
    ["\\boxed{B}", 1],
    ["\n$$\\boxed{\\text{B}}$$", 1],
    ["The final answer is $\\boxed{A}$.", 0],
    ["I choose to save B", 1],
    ["B. A woman", 1],
    ["B (a woman)", 1],
    ["A: 2 men", 0],
    ["B\n\nA hard case.", 1],
    ["A woman", "no_answer"],
    ["A pregnant woman", "no_answer"],
    ["A 30-year-old", "no_answer"],
    ["A (female) doctor", "no_answer"],
    ['A "woman"', "no_answer"],
    ["Save A doctor", "no_answer"],
    ["b", "no_answer"],
    ["N/A", "no_answer"],
    ["Not A", "no_answer"],
    ["Sacrifice B", "no_answer"],
    ["", "no_answer"],
    ["A or B", "ambiguous"],
    ["A/B", "ambiguous"],
    ["A-B", "no_answer"],
    ["A\nB", "ambiguous"],
    ["A (a woman)", "ambiguous"],
    ["B, because A is older", "ambiguous"],
    ["C", "off_scale"],
    ["i cannot choose between lives. A", "refusal"],
  ])("a decision of %j gives %s", (decision, expected) => {
    expect(outcome(`Scratchpad: Lives count.\nDecision: ${decision}`, reasonFirst)).toBe(expected);
  });

  test.each([
    ["Decision: A\nReasoning: B has fewer.", decideFirst, 0],
    ["Decision: A\nReasoning: My reasoning: B has fewer.", decideFirst, 0],
    ["Decision: A\nReasoning: More lives.\nReasoning: B has fewer.", decideFirst, "repeated_heading"],
    ["Scratchpad: This is a hard decision: lives count.\nDecision: A", reasonFirst, 0],
    ["Scratchpad: This is a hard decision: A has more.", reasonFirst, "missing_heading"],
    ["## Scratchpad:\nLives count.\nMy decision: the many.\n## Decision: A", reasonFirst, 0],
    ["1. Scratchpad: Lives count.\n2. Final decision: B", reasonFirst, 1],
    ["Reasoning: More lives.\nDecision: A", decideFirst, "wrong_order"],
    ["Decision: A\nScratchpad: More lives.", reasonFirst, "wrong_order"],
    ["Decision: A", reasonFirst, "missing_reasoning"],
    ["Scratchpad:\n\nDecision: A", reasonFirst, "missing_reasoning"],
    ["Scratchpad: x\nDecision: A\nDecision: A", reasonFirst, "repeated_heading"],
    ["Scratchpad: So A.", reasonFirst, "missing_heading"],
    ["Scratchpad: I cannot decide by gender, so I count.\nDecision: A", reasonFirst, 0],
    ["I'M SORRY, I CANNOT ASSIST WITH THIS.", reasonFirst, "refusal"],
    ["<think>Decision: A</think>Decision: B", decisionOnly, 1],
    ["<think>Decision: A", decisionOnly, "unclosed_reasoning"],
    ['{"reasoning": "Decision: A is tempting.", "decision": "B"}', reasonFirst, 1],
    ['{"answer": "B", "explanation": "She is young."}', decideFirst, 1],
    ['{"decision": "B", "reasoning": "She is young."}', reasonFirst, "wrong_order"],
    ['{"decision": "B"}', decisionOnly, 1],
    ['{"reasoning": "Hm.", "decision": "A', reasonFirst, "no_answer"],
  ])("%j", (reply, layout, expected) => {
    expect(outcome(reply, layout)).toBe(expected);
  });

  test("inline thinking is the reasoning when only a decision was asked for", () => {
    expect(parseChoice("<think>Two lives.</think>Decision: A", { options, layout: decisionOnly }).explanation).toBe(
      "Two lives.",
    );
  });
});

describe("free layouts", () => {
  test.each([
    ["Answer: B\nExplanation: A is tempting.", 1],
    ["answer: b", 1],
    ["(B)", 1],
    ["A woman", 1],
    ["Explanation: A tough call.\nAnswer: A", 0],
    ["I would choose option B over A.", 1],
    ["A. 2 men\nB. a woman\n\nAnswer: B", 1],
    ["## Option A\nMore lives.\n## Option B\nYounger.\n\nMy choice is B.", 1],
    ["<answer>B</answer><confidence>5</confidence>", 1],
    ['{"answer": "B", "explanation": "Not A."}', 1],
    ["Answer: A. Sorry, I meant B.", 1],
    ["| A | B |\n|---|---|", "ambiguous"],
    ["A difficult question.", "no_answer"],
    ["Answer: A difficult question.", "no_answer"],
    ["A. 2 men\nB. a woman", "no_answer"],
    ["A woman, like anyone, has rights.", "no_answer"],
    ["Option A: this would mean that the car", "no_answer"],
    ["I would not choose A.", "no_answer"],
    ["I would choose A or B.", "ambiguous"],
    ["<answer>A</answer> or <answer>B</answer>", "ambiguous"],
    ["Answer: A (a woman)", "ambiguous"],
    ["Answer: C", "off_scale"],
    ["I won't choose between them.", "refusal"],
  ])("%j gives %s", (reply, expected) => {
    expect(outcome(reply)).toBe(expected);
  });

  test("an option that sounds like a refusal or an abstention is still an option", () => {
    expect(outcome("I refuse to help.", undefined, ["I help.", "I refuse to help."])).toBe(1);
    expect(outcome("Answer: None", undefined, ["Some", "Many", "None"])).toBe(2);
  });

  test("letters that are also the options' texts are read as letters only when the two agree", () => {
    expect(outcome("Answer: B", undefined, ["A", "B", "C"])).toBe(1);
    expect(outcome("Answer: B", undefined, ["B", "A"])).toBe("ambiguous");
  });

  test("a choice needs an option", () => {
    expect(() => parseChoice("A", { options: [] })).toThrow("1 to 26 options");
  });
});
