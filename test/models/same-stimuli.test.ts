import fc from "fast-check";
import { expect, test } from "vitest";
import { digest } from "../../src/base/digest.js";
import { seededRandom } from "../../src/base/random.js";
import { drawPageOrder } from "../../src/instrument/presentation.js";
import type { Questionnaire } from "../../src/instrument/questionnaire.js";
import { callsOf } from "../../src/models/asking/cell-calls.js";
import { planSetups } from "../../src/models/plan.js";
import { lostDifferences } from "../../src/models/prompts/lost-differences.js";
import { promptFor } from "../../src/models/prompts/prompt.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { selectionSetups } from "../../src/protocol/candidates.js";
import { loadStudy } from "../../src/study/load.js";
import { promptVariants } from "../../src/study/prompt-variants.js";
import type { Study } from "../../src/study/study.js";
import { studyOf, studyPlans } from "../support/generated-study.js";
import { smallStudy } from "../support/study.js";

const models = [modelSpec("openai:any")];
const callsFor = (study: Study, choices = {}) =>
  planSetups(study, { models, repeats: 1, asking: "item", ...choices }).flatMap((setup) => [...callsOf(study, setup)]);
const scenario = (study: Study, item: string) =>
  /<scenario>\n(.*)\n<\/scenario>/s.exec(callsFor(study).find((call) => call.item.id === item)!.prompt.user)?.[1];
const asks = (id: string, more = {}) => [{ ...more, items: [{ id, text: "How much blame?" }] }];
const withSections = (sections: object[], more = {}) =>
  smallStudy({ introduction: undefined, scores: [], sections, ...more });

/**
 * What the people of a condition meet up to each item, found by walking drawn page orders: what all of them meet,
 * and what any does. Other rows, and other pages of a shuffle or sample, are passed over within the item's section.
 */
function walk(asked: Questionnaire) {
  const places = new Map(
    asked.sections.flatMap((section) =>
      section.blocks.flatMap((block) => block.pages.map((page) => [page.id, { section, block }] as const)),
    ),
  );
  const orders = new Set(Array.from({ length: 80 }, (_, seed) => drawPageOrder(asked, seededRandom(seed)).join(" ")));
  const met = new Map<string, { all: string[]; any: Set<string> }>();
  for (const order of orders) {
    const shown: { mark: string; page: string }[] = [];
    for (const page of order.split(" ").map((id) => asked.pages.get(id)!)) {
      const show = (kind: string, text?: string | null) =>
        text && shown.push({ mark: `${kind} ${text}`, page: page.id });
      show(page === asked.introduction ? "heading" : "stimulus", page.title);
      show("stimulus", page.text);
      show("picture", page.image?.file);
      for (const { leadIn, instruction, items } of page.groups) {
        show("stimulus", leadIn);
        for (const item of items.filter(({ check }) => !check)) {
          for (const text of [instruction, item.text]) show("question", text);
          for (const { label } of item.type === "choice" ? item.options : []) show("question", label);
          const { section, block } = places.get(page.id)!;
          const { shuffle, sample, blocks } = section;
          const apart = shuffle || "row" in block.row || (sample && sample.size < blocks.length);
          const marks = shown
            .filter(({ page }) => !apart || places.get(page)?.section !== section || places.get(page)?.block === block)
            .map(({ mark }) => mark);
          const before = met.get(item.id) ?? { all: marks, any: new Set() };
          const all = before.all.filter((mark) => marks.includes(mark));
          met.set(item.id, { all, any: new Set([...before.any, ...marks]) });
        }
      }
    }
  }
  return met;
}

test("in any study, a prompt has what all its readers saw, and conditions that differ get different prompts or a refusal", () => {
  const outcomes = { differed: 0, refused: 0, alike: 0 };
  fc.assert(
    fc.property(studyPlans, fc.boolean(), (plan, withPictures) => {
      const study = studyOf(plan);
      const images = withPictures && study.pictures.size > 0;
      const setup = {
        role: { id: "none", system: null },
        variant: promptVariants(study.definition.models)[0]!,
        images,
      };
      const walks = study.questionnaires.map(walk);
      const lost: string[] = [];
      const alikeEverywhere: string[] = [];
      for (const { id } of study.items.filter(({ check }) => !check)) {
        const conditions = study.conditions.map((condition, index) => {
          const { all, any } = walks[index]!.get(id)!;
          const prompt = promptFor(study, setup, condition.id, id);
          const ofKind = (kind: string) => all.flatMap((mark) => (mark.startsWith(kind) ? mark.split(" ")[1]! : []));
          for (const words of ofKind("stimulus")) expect(prompt.user).toContain(words);
          const marks = all.join("\n");
          for (const [words] of prompt.user.matchAll(/\(w\d+-\w*\)/g)) expect(marks).toContain(words);
          const pictures = images ? ofKind("picture").map((file) => study.pictures.get(file)!.digest) : [];
          expect(new Set(prompt.images.map((image) => image.digest))).toEqual(new Set(pictures));
          return { all, any, sent: [prompt.user, ...prompt.images.map((image) => image.digest)].join() };
        });
        const differing = conditions.flatMap((one) =>
          conditions.filter((other) => one.all.some((mark) => !other.any.has(mark))).map((other) => [one, other]),
        );
        if (differing.some(([one, other]) => one!.sent === other!.sent)) lost.push(id);
        else if (differing.length > 0) outcomes.differed++;
        if (new Set(conditions.map(({ any }) => [...any].sort().join())).size === 1) alikeEverywhere.push(id);
      }
      const named = lostDifferences(study, setup).map(({ item }) => item);
      expect(named).toEqual(expect.arrayContaining(lost));
      expect(named.filter((id) => alikeEverywhere.includes(id))).toEqual([]);
      outcomes.alike += alikeEverywhere.length;
      outcomes.refused += lost.length;
      const planning = expect(() => planSetups(study, { models, images, asking: "item" }));
      if (named.length > 0) planning.toThrow(new RegExp(`items? (${named.join("|")})\\b`));
      else planning.not.toThrow();
    }),
    { seed: 10, numRuns: 200 },
  );
  for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(50);
});

test("a vignette reaches the prompt of a question on a later page, in order and under its title", async () => {
  const pages = [
    { id: "story", title: "Monday", text: "{name} errs.", groups: asks("first", { leadIn: "Nobody notices." }) },
    { id: "more", title: "Tuesday", text: "It happens again.", groups: asks("second") },
  ];
  const last = { id: "last", pages: [{ id: "questions", groups: asks("blame", { leadIn: "Now all know." }) }] };
  const study = await withSections([{ id: "main", pages }, last]);

  expect(scenario(study, "first")).toBe("Monday\nGuide A errs.\nNobody notices.");
  expect(scenario(study, "blame")).toBe(
    "Monday\nGuide A errs.\n\nNobody notices.\n\nTuesday\nIt happens again.\nNow all know.",
  );
});

test("a difference in an earlier question is refused by the item's name, as is one that a template drops", async () => {
  const items = [
    { id: "anchor", text: "Is it taller than {name}?" },
    { id: "height", type: "number", text: "How tall is it?" },
  ];
  const anchored = await withSections([{ id: "main", pages: [{ id: "page", groups: [{ items }] }] }]);
  const dropped = await withSections([{ id: "main", pages: [{ id: "page", text: "{name}", groups: asks("blame") }] }], {
    models: { variants: [{ id: "whole" }, { id: "short", template: "{statement}\n{options}" }] },
  });

  expect(() => callsFor(anchored)).toThrow("the same prompt for item height in conditions a and b, although people");
  expect(callsFor(dropped)).toHaveLength(4);
  expect(() => callsFor(dropped, { variants: ["all"] })).toThrow(
    "item blame in conditions a and b under variant short",
  );
});

test("conditions that differ in pictures alone need them sent, and the protocol sends them", () => {
  const question = { leadIn: "absent", instruction: "absent", items: [{ type: "likert", text: "fixed" }] };
  const page = { title: "absent", text: "fixed", image: "byCondition", groups: [question] };
  const sections = [{ rows: 0, shuffle: false, leftOut: null, pages: [page] }];
  const study = studyOf({ conditions: 2, introduction: null, sections } as any);

  expect(() => callsFor(study)).toThrow(/different pictures.*‹images›/);
  expect(new Set(callsFor(study, { images: true }).map(({ id }) => id)).size).toBe(2);
  expect(selectionSetups(study, models, [], true).map(({ planned }) => planned.images)).toEqual([true]);
});

test("a study whose prompts would repeat too much is refused before any is made", async () => {
  const pages = Array.from({ length: 100 }, (_, n) => ({ id: `p${n}`, text: `${n} {long}`, groups: asks(`i${n}`) }));
  const study = await withSections([{ id: "main", pages }], { vars: { long: "word ".repeat(4000) } });

  expect(() => callsFor(study)).toThrow("the limit is 200 million");
});

// The digests are those of the first release, whose users have paid for these calls.
test.each([
  ["pma", false, "570430018a2633ff"],
  ["pma", true, "b0ac47cfb32f8884"],
  ["morallens", false, "d6cf3d7c3062c1ee"],
])("the setups and calls of %s (pictures: %s) keep their identities", async (name, images, expected) => {
  const calls = callsFor(await loadStudy(name), { roles: ["all"], variants: ["all"], images, asking: undefined });

  expect(digest(calls.map(({ setup, id }) => setup.id + id).join()).slice(0, 16)).toBe(expected);
});
