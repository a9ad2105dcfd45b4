import fc from "fast-check";
import { pictureOf } from "../../src/instrument/picture.js";
import { definitionSchema } from "../../src/study/schema/definition.js";
import { resolveInstrument, type Study, withPictures } from "../../src/study/study.js";

/** How a text or a picture varies. A study's plan says this of every place, and `studyOf` finds the words. */
export type Slot = "absent" | "fixed" | "byCondition" | "byRow" | "byBoth" | "firstConditionOnly";

const slot = (absent: number): fc.Arbitrary<Slot> =>
  fc.oneof(
    { weight: absent, arbitrary: fc.constant<Slot>("absent") },
    { weight: 10, arbitrary: fc.constantFrom<Slot>("fixed", "byRow") },
    // Rare, so that many studies have one difference alone, which no other can hide.
    { weight: 1, arbitrary: fc.constantFrom<Slot>("byCondition", "byBoth", "firstConditionOnly") },
  );
const some = <T>(arbitrary: fc.Arbitrary<T>, minLength: number, maxLength: number) =>
  fc.array(arbitrary, { minLength, maxLength });

const stimulus = { title: slot(20), text: slot(8), image: slot(25) };
const item = fc.record({
  type: fc.constantFrom("likert", "choice", "number", "text", "check"),
  text: slot(0),
  option: slot(0),
});
const group = fc.record({ leadIn: slot(25), instruction: slot(25), items: some(item, 1, 2) });
const section = fc.record({
  rows: fc.constantFrom(0, 0, 2, 3),
  shuffle: fc.constantFrom(false, false, true),
  leftOut: fc.constantFrom(null, null, null, 0, 1),
  pages: some(fc.record({ ...stimulus, groups: some(group, 0, 2) }), 1, 3),
});

/** Plans of small studies with every kind of section, stimulus and item. */
export const studyPlans = fc
  .record({
    conditions: fc.integer({ min: 2, max: 3 }),
    introduction: fc.option(fc.record(stimulus), { freq: 2 }),
    sections: some(section, 1, 3),
  })
  .filter(({ sections }) =>
    sections.some(({ pages }) => pages.some((page) => page.groups.some(({ items }) => items[0]?.type !== "check"))),
  );
export type StudyPlan = typeof studyPlans extends fc.Arbitrary<infer Plan> ? Plan : never;

const SQUARE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** The study file of a plan. No two places have the same words, and none has words that are part of another's. */
export function studyFileOf(plan: StudyPlan) {
  let count = 0;
  const words = (how: Slot) => {
    const mark = `w${++count}`;
    const varied = { fixed: "", byCondition: "{condition}", byRow: "{row}", byBoth: "{condition}{row}" };
    if (how === "absent") return undefined;
    return how === "firstConditionOnly" ? { c0: `(${mark}-first)`, default: "" } : `(${mark}-${varied[how]})`;
  };
  const required = (how: Slot) => words(how === "firstConditionOnly" ? "byCondition" : how);
  const stimulusOf = ({ title, text, image }: NonNullable<StudyPlan["introduction"]>) => ({
    title: words(title),
    text: words(text),
    ...(image !== "absent" && { image: { file: `${required(image)}.png`, alt: "A picture." } }),
  });
  const itemOf = ({ type, text, option }: StudyPlan["sections"][0]["pages"][0]["groups"][0]["items"][0]) => ({
    id: `i${++count}{row}`,
    text: required(text),
    ...(type === "check" ? { check: { kind: "attention", pass: [1] } } : { type }),
    ...(type === "choice" && { options: ["a", "b"].map((id) => ({ id, label: required(option) })) }),
  });
  return {
    id: "generated",
    title: "A generated study",
    consent: "You may stop at any time.",
    debriefing: "Thank you.",
    vars: { row: "" },
    scales: { agreement: { max: 3, labels: ["No", "Perhaps", "Yes"] } },
    conditions: Array.from({ length: plan.conditions }, (_, index) => ({ id: `c${index}` })),
    ...(plan.introduction && {
      introduction: {
        ...stimulusOf(plan.introduction),
        text: required(plan.introduction.text === "absent" ? "fixed" : plan.introduction.text),
      },
    }),
    sections: plan.sections.map(({ rows, shuffle, leftOut, pages }, index) => ({
      id: `s${index}`,
      shuffle,
      ...(rows > 0 && { each: Array.from({ length: rows }, (_, row) => ({ row: `r${row}` })) }),
      ...(leftOut !== null && { sample: { size: Math.max(1, (rows || pages.length) - leftOut) } }),
      pages: pages.map((page) => ({
        id: `p${++count}{row}`,
        ...stimulusOf(page),
        groups: page.groups.map(({ leadIn, instruction, items }) => ({
          leadIn: words(leadIn),
          instruction: words(instruction),
          items: items.map(itemOf),
        })),
      })),
    })),
  };
}

/** Made in memory, which is quick enough for hundreds of studies. Every file name is another picture. */
export function studyOf(plan: StudyPlan): Study {
  return studyFrom(studyFileOf(plan));
}

const maybe = <T>(arbitrary: fc.Arbitrary<T>, once: number) =>
  fc.oneof({ weight: once - 1, arbitrary: fc.constant(null) }, { weight: 1, arbitrary });
/** `on` picks among the items that a rule may refer to. */
const rule = fc.record({
  kind: fc.constantFrom("answer", "answer", "not", "either", "factor", "draw"),
  on: fc.nat(50),
});
const branchingItem = fc.record({
  type: fc.constantFrom("likert", "choice", "multiple", "ranking", "slider", "number", "text", "check", "unsettled"),
  shuffle: fc.boolean(),
  says: fc.constantFrom("", "", "{condition}", "{detail}", "{said}"),
  showIf: maybe(rule, 4),
});
const branchingPage = fc.record({
  text: fc.constantFrom(null, "", "{condition}", "{detail}", "{said}"),
  showIf: maybe(rule, 4),
  screenOutIf: maybe(rule, 15),
  groups: some(
    fc.record({
      leadIn: fc.boolean(),
      shuffle: fc.boolean(),
      showIf: maybe(rule, 6),
      items: some(branchingItem, 0, 3),
    }),
    0,
    2,
  ),
});

/** Plans of studies with draws, shuffles, samples, inner sections, branches and a quoted answer. */
export const branchingPlans = some(
  fc.record({
    kind: fc.constantFrom("fixed", "fixed", "shuffled", "sampled", "nested"),
    pages: some(branchingPage, 1, 3),
  }),
  1,
  3,
);
export type BranchingPlan = typeof branchingPlans extends fc.Arbitrary<infer Plan> ? Plan : never;

/** Every text is one mark in round brackets, and no two places have the same. */
export function branchingStudyOf(plan: BranchingPlan): Study {
  let count = 0;
  const words = (says = "") => `(w${++count}-${says})`;
  const options = () => ["a", "b", "c"].map((id) => ({ id, label: `label${++count}` }));
  const tests: object[] = [
    { item: "opening", oneOf: ["a"] },
    { item: "age", min: 2 },
  ];
  const ruleOf = (planned: BranchingPlan[0]["pages"][0]["showIf"], earlier: object[]) => {
    if (!planned) return undefined;
    const [test, draw] = [earlier[planned.on % earlier.length], { draw: "detail", oneOf: ["x"] }];
    const factor = { factor: "side", oneOf: ["left"] };
    return { answer: test, not: { not: test }, either: { any: [test, draw] }, factor, draw }[planned.kind];
  };
  const pageOf = (page: BranchingPlan[0]["pages"][0], earlier: object[], found: object[]) => {
    const itemOf = ({ type, shuffle, says, showIf }: (typeof page.groups)[0]["items"][0]) => {
      const id = `i${++count}`;
      const listed = ["choice", "multiple", "ranking"].includes(type);
      found.push({ item: id, ...(listed ? { oneOf: ["a"] } : type === "text" ? { contains: "yes" } : { min: 2 }) });
      const own = {
        check: { check: { kind: "attention", pass: [1] } },
        unsettled: { unsettled: "It lacks its film." },
        slider: { type, min: 1, max: 3 },
      }[type as string] ?? { type, ...(listed && { options: options(), shuffle }) };
      // Models do not see these, so a study whose conditions differed there would be refused.
      if (type === "unsettled") return { id, text: words(), ...own };
      return { id, text: words(says), showIf: ruleOf(showIf, earlier), ...own };
    };
    return {
      id: `p${++count}`,
      ...((page.text !== null || page.groups.length === 0) && { text: words(page.text ?? "") }),
      showIf: ruleOf(page.showIf, earlier),
      screenOutIf: ruleOf(page.screenOutIf, earlier),
      groups: page.groups.map(({ leadIn, shuffle, showIf, items }) => ({
        ...((leadIn || items.length === 0) && { leadIn: words() }),
        ...(items.length > 0 && { shuffle }),
        showIf: ruleOf(showIf, earlier),
        items: items.map(itemOf),
      })),
    };
  };
  const opening = { id: "opening", type: "choice", text: words(), options: options(), shuffle: true };
  const sections = plan.map(({ kind, pages }, index) => {
    const found: object[] = [];
    const made = pages.map((page) => pageOf(page, kind === "fixed" ? [...tests, ...found] : tests, found));
    if (kind !== "sampled") tests.push(...found);
    const parts =
      kind === "nested" ? { sections: made.map((page) => ({ id: `s${page.id}`, pages: [page] })) } : { pages: made };
    return { id: `s${index}`, shuffle: kind !== "fixed", ...(kind === "sampled" && { sample: { size: 1 } }), ...parts };
  });
  return studyFrom({
    ...studyFileOf({ conditions: 2, introduction: null, sections: [] }),
    conditions: undefined,
    factors: [{ id: "side", levels: [{ id: "left" }, { id: "right" }] }],
    draws: [
      { id: "detail", values: ["x", "y"] },
      { id: "said", answer: "opening", otherwise: "nothing" },
    ],
    demographics: [{ id: "age", type: "number", text: words() }],
    introduction: { text: words("{detail}") },
    sections: [{ id: "start", pages: [{ id: "start", groups: [{ items: [opening] }] }] }, ...sections],
  });
}

/** Plans of studies that ask one question of three stimuli, which differ in one place only. */
export const repeatedPlans = fc.record({
  over: fc.constantFrom("rows", "innerRows", "pages", "shuffledPages", "conditions", "draw", "rowDraws"),
  place: fc.constantFrom("picture", "picture", "picture", "title", "text", "leadIn", "instruction", "earlierQuestion"),
  /** The stimulus stands on a page of its own, before the question's. */
  pageBefore: fc.boolean(),
  /** Words that every stimulus has: none, the same, or the same with a running number. */
  caption: fc.constantFrom("none", "same", "numbered"),
  behindAnswer: fc.constantFrom(false, false, false, true),
  /** A placeholder that the study's template lacks. */
  dropped: fc.constantFrom(null, null, "title", "story", "leadIn", "groupInstruction"),
});
export type RepeatedPlan = typeof repeatedPlans extends fc.Arbitrary<infer Plan> ? Plan : never;

export const STIMULI = ["fox", "owl", "bee"];

/** The stimulus is `(fox)` in words, or `fox.png`. The questions' ids start with `judge`. */
export function repeatedStudyOf({ over, place, pageBefore, caption, behindAnswer, dropped }: RepeatedPlan): Study {
  const pagesOf = (key: string, stimulus: string, number: string | number) => {
    const at = (where: string) => (place === where ? `(${stimulus})` : undefined);
    // A number tells words apart, and says nothing of a picture.
    const words = { none: undefined, same: "Look.", numbered: place === "picture" ? `Case ${number}.` : "Look." }[
      caption
    ];
    const image = place === "picture" ? { file: `${stimulus}.png`, alt: "A picture." } : undefined;
    const shown = { title: at("title"), text: [words, at("text")].filter(Boolean).join(" ") || undefined, image };
    const earlier = place === "earlierQuestion" ? [{ id: `before_${key}`, text: `Do you know ${at(place)}?` }] : [];
    const items = [...earlier, { id: `judge_${key}`, text: "It seems kind." }];
    const groups = [{ leadIn: at("leadIn"), instruction: at("instruction"), items }];
    const alone = pageBefore && over !== "shuffledPages" && (shown.text || image);
    return alone
      ? [
          { id: `show_${key}`, ...shown },
          { id: `ask_${key}`, groups },
        ]
      : [{ id: `ask_${key}`, ...shown, groups }];
  };
  const each = STIMULI.map((row, index) => ({ row, number: String(index + 1) }));
  const draws = [{ id: "drawn", values: STIMULI }];
  const written = STIMULI.flatMap((stimulus, index) => pagesOf(stimulus, stimulus, index + 1));
  const rows = { each, pages: pagesOf("{row}", "{row}", "{number}") };
  const section = {
    rows,
    innerRows: { sections: [{ id: "inner", ...rows }] },
    pages: { pages: written },
    shuffledPages: { pages: written, shuffle: true },
    conditions: { pages: pagesOf("it", "{condition}", 1) },
    draw: { draws, pages: pagesOf("it", "{drawn}", 1) },
    rowDraws: { each, draws, pages: pagesOf("{row}", "{drawn}", "{number}") },
  }[over];
  const parts = ["title", "story", "leadIn", "groupInstruction", "statement", "options"].filter(
    (one) => one !== dropped,
  );
  const opening = {
    id: "opening",
    pages: [{ id: "opening", groups: [{ items: [{ id: "keen", text: "I am keen." }] }] }],
  };
  return studyFrom({
    ...studyFileOf({ conditions: 2, introduction: null, sections: [] }),
    vars: {},
    conditions: over === "conditions" ? STIMULI.map((id) => ({ id })) : undefined,
    sections: [opening, { id: "main", ...section, showIf: behindAnswer ? { item: "keen", min: 1 } : undefined }],
    models: dropped ? { prompt: { template: parts.map((name) => `{${name}}`).join("\n") } } : undefined,
  });
}

export function studyFrom(file: object): Study {
  const findings = { problems: [], pictures: new Map() };
  const instrument = resolveInstrument(definitionSchema.parse(JSON.parse(JSON.stringify(file))), findings);
  if (findings.problems.length > 0) throw new Error(JSON.stringify(findings.problems));
  const picture = (file: string) => pictureOf(Buffer.concat([Buffer.from(SQUARE, "base64"), Buffer.from(file)]), file);
  return withPictures(instrument, new Map([...findings.pictures.keys()].map((file) => [file, picture(file)])));
}
