import fc from "fast-check";
import { expect, test } from "vitest";
import { decisiveItems, nextPage } from "../../../src/instrument/flow.js";
import { itemsOf } from "../../../src/instrument/questionnaire.js";
import { type CellCall, callsOf } from "../../../src/models/asking/cell-calls.js";
import { withScreenersPassed } from "../../../src/models/asking/screeners.js";
import { answerOf } from "../../../src/models/forms/answer-form.js";
import { answerReader } from "../../../src/models/forms/answer-reader.js";
import { partReadings } from "../../../src/models/forms/questionnaire-reader.js";
import { planSetups } from "../../../src/models/plan.js";
import { askingProblem } from "../../../src/models/prompts/lost-differences.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { simulatedRespondent } from "../../../src/models/simulation/respondent.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { promptVariants } from "../../../src/study/prompt-variants.js";
import { ENGLISH_PROMPT } from "../../../src/study/prompt-words.js";
import { branchingPlans, branchingStudyOf } from "../../support/generated-study.js";
import { inLanguages, numberedTexts } from "../../support/languages.js";

const MARK = /\(w\d+-[^)]*\)/g;
const textsIn = (text: string) => ({
  marks: text.match(MARK) ?? [],
  labels: text.replace(MARK, "").match(/label\d+/g) ?? [],
});

/** A study is refused where all that differs is an item that models do not get. */
function plannedUnlessRefused(study, choices) {
  const [variant] = promptVariants(study.definition.models);
  const problem = askingProblem(study, { variant, asking: choices.asking });
  if (problem) expect(problem.sentence).toContain("unsettled");
  fc.pre(!problem);
  return planSetups(study, choices);
}

/** Goes through a conversation with the simulated model. One reply in seven is unreadable. */
function asModel(study, first: CellCall) {
  const simulate = simulatedRespondent(study, "a");
  const went = { text: "", answers: new Map(), unreadable: new Set<string>(), calls: 0 };
  for (let call = first; call; ) {
    const seed = Number.parseInt(call.id.slice(0, 7), 16);
    const text = seed % 7 === 0 ? "Who can say?" : simulate(call, seed).text;
    const { value } = answerReader.read(call.prompt.form, {
      text,
      reasoning: null,
      finish: "finished",
      logprobs: null,
    });
    const many = value !== null && call.prompt.form.type === "questionnaire";
    const readings = many ? partReadings(value).map((part) => part.value) : [value];
    for (const [index, item] of call.items.entries()) {
      const answer = readings[index] ? answerOf(item, "numbered", readings[index]) : null;
      if (!answer) went.unreadable.add(item.id);
      for (const [id, given] of Object.entries(answer ?? {})) went.answers.set(id, given);
    }
    went.text += call.prompt.user;
    went.calls++;
    call = call.turn.next({ value, text }) as CellCall;
  }
  return went;
}

/** What a person with these answers reads up to their last question, without the items that are only for people. */
function asPerson(study, presentation, { answers, unreadable }: ReturnType<typeof asModel>): string {
  const asked = study.questionnaires.find(({ condition }) => condition === presentation.condition);
  const decisive = decisiveItems(asked);
  const unsettled = [...asked.items.values()].flatMap(({ item }) => (item.unsettled ? item.id : []));
  const unknown = new Set([...unreadable, ...unsettled]);
  let [read, upToLastItem] = [decisive.has("age") ? study.demographics[0].text : "", ""];
  for (let after = null; ; ) {
    const { page } = nextPage(study, presentation, answers, after, unknown);
    if (!page) return upToLastItem;
    after = page.id;
    read += page.text ?? "";
    for (const { leadIn, items } of page.groups) {
      read += leadIn ?? "";
      for (const item of items.filter(({ id, check, unsettled }) => !unsettled && (!check || decisive.has(id)))) {
        read += `${item.text} ${"options" in item ? item.options.map(({ label }) => label).join(" ") : ""} `;
        upToLastItem = read;
      }
    }
  }
}

test.each(["conversation", "questionnaire"] as const)(
  "by %s, a model is shown what a person with its presentation and answers is shown, in the same order",
  (asking) => {
    const lengths = new Set<number>();
    const property = fc.property(branchingPlans, (plan) => {
      const study = branchingStudyOf(plan);
      const [setup] = plannedUnlessRefused(study, {
        models: [modelSpec("simulated:a")],
        asking,
        temperatures: [1],
        repeats: 2,
      });
      for (const first of callsOf(study, setup)) {
        const went = asModel(study, first);
        expect(textsIn(went.text)).toEqual(textsIn(asPerson(study, first.respondent.presentation, went)));
        const { fewest, most } = first.turn.ahead();
        expect(went.calls).toBeLessThanOrEqual(1 + first.unasked);
        expect(went.calls).toBeGreaterThanOrEqual(1 + fewest);
        expect(went.calls).toBeLessThanOrEqual(1 + most.length);
        lengths.add(went.calls);
      }
    });
    fc.assert(property, { seed: 12, endOnFailure: true, numRuns: 60 });
    expect(lengths.size).toBeGreaterThanOrEqual(3);
  },
);

const SCRIPTS = { en: /label|\(w/, ar: /\p{Script=Arabic}/u, el: /\p{Script=Greek}/u };
/** The phrases of an English prompt. A single word might also be an id. */
const PHRASES = Object.values(ENGLISH_PROMPT).flatMap((text) => text.match(/(?<!\{)\b[A-Za-z]+ [a-z]+/g) ?? []);

test.each(["conversation", "questionnaire", "item"] as const)(
  "by %s, a model is shown a person's texts in every language, and no word of another",
  { tags: ["slow"], timeout: 300_000 },
  (asking) => {
    let texts = 0;
    const property = fc.property(branchingPlans, (plan) => {
      const study = inLanguages(branchingStudyOf(plan), ["ar", "el"]);
      const setups = plannedUnlessRefused(study, {
        models: [modelSpec("simulated:a")],
        languages: ["all"],
        asking: asking === "item" ? "conversation" : asking,
        temperatures: [1],
        repeats: 2,
      });
      expect(setups.map(({ language }) => language)).toEqual(Object.keys(SCRIPTS));
      for (const setup of setups) {
        const edition = editionIn(study, setup.language);
        const numbers = (text: string) => numberedTexts(text, setup.language);
        for (const first of callsOf(edition, { ...setup, asking })) {
          const went = asking === "item" ? null : asModel(edition, first);
          const text = `${first.prompt.system ?? ""} ${went?.text ?? first.prompt.user}`;
          for (const [language, script] of Object.entries(SCRIPTS))
            expect(script.test(text), `${language} in ${text}`).toBe(language === setup.language);
          if (edition !== study) expect(PHRASES.filter((phrase) => text.includes(phrase))).toEqual([]);
          // A model passes the screeners that are about the person, whatever it replies.
          const read = went && asPerson(withScreenersPassed(edition), first.respondent.presentation, went);
          if (went) expect(numbers(went.text)).toEqual(numbers(read));
          else expect(numbers(text)).toEqual(expect.arrayContaining(numbers(JSON.stringify(first.item))));
          texts += numbers(text).length;
        }
      }
    });
    fc.assert(property, { seed: 12, endOnFailure: true, numRuns: 25 });
    expect(texts).toBeGreaterThan(1000);
  },
);

test("by item, a model gets only items and texts that a person with its draws gets whatever they answer", () => {
  let calls = 0;
  const property = fc.property(branchingPlans, (plan) => {
    const study = branchingStudyOf(plan);
    const [usual] = plannedUnlessRefused(study, {
      asking: "conversation",
      models: [modelSpec("simulated:a")],
      repeats: 2,
    });
    const unknown = new Set(["age", ...study.items.map(({ id }) => id)]);
    for (const { prompt, item, respondent } of callsOf(study, { ...usual, asking: "item" })) {
      const { condition, pages } = respondent.presentation;
      const asked = study.questionnaires.find((each) => each.condition === condition);
      const withoutExits = new Map([...asked.pages].map(([id, page]) => [id, { ...page, screenOutIf: undefined }]));
      const open = { ...study, questionnaires: [{ ...asked, pages: withoutExits }] };
      const certain = [];
      for (let after = null; after !== undefined; after = certain.at(-1)?.id)
        certain.push(nextPage(open, respondent.presentation, new Map(), after, unknown).page);
      const shown = certain.filter(Boolean);
      expect(pages).toEqual([...asked.pages.keys()]);
      expect(shown.flatMap(itemsOf)).toContainEqual(item);
      expect(item.unsettled ?? item.check).toBeNull();
      expect(textsIn(JSON.stringify(shown)).marks).toEqual(expect.arrayContaining(textsIn(prompt.user).marks));
      expect(textsIn(prompt.user).labels).toEqual("options" in item ? item.options.map(({ label }) => label) : []);
      calls++;
    }
  });
  fc.assert(property, { seed: 12, endOnFailure: true, numRuns: 60 });
  expect(calls).toBeGreaterThan(300);
});
