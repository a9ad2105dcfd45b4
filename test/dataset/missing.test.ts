import { expect, test } from "vitest";
import { missingOf, missingOfPerson } from "../../src/dataset/missing.js";
import { defaultPresentation } from "../../src/instrument/presentation.js";
import { choice, options, page, rating, studyOf } from "../instrument/instruments.js";

const ifOwns = { item: "owns", oneOf: ["yes"] };
const PAGES = [
  page("one", [choice("owns", ["yes", "no"], { required: false, nonAnswers: options("unsure") })]),
  page("two", [choice("kind", ["cat", "dog"], { required: false })], { showIf: ifOwns }),
  page("three", [rating("walks")], { showIf: { item: "kind", oneOf: ["dog"] } }),
  page("four", [rating("mood")]),
];
const FINISHED = { finished: true, nextPage: null, pagesKnown: true };
const stoppedAt = (nextPage: string | null) => ({ ...FINISHED, finished: false, nextPage });
const HIDDEN = { kind: "not_shown", walks: "not_shown" };
const UNREACHED = { kind: "not_reached", walks: "not_reached", mood: "not_reached" };

test.each([
  [{ owns: "yes", kind: "dog", walks: 1, mood: 1 }, FINISHED, {}],
  [{ owns: "no", mood: 1 }, FINISHED, HIDDEN],
  [{ mood: 1 }, FINISHED, { owns: "skipped", ...HIDDEN }],
  [{ owns_nonanswer: "unsure", mood: 1 }, FINISHED, { owns: "non_answer", ...HIDDEN }],
  [{ owns: "yes", mood: 1 }, FINISHED, { kind: "skipped", walks: "not_shown" }],
  [{ owns: "yes" }, stoppedAt("two"), UNREACHED],
  [{ owns: "yes" }, stoppedAt(null), UNREACHED],
  [{ owns: "no" }, stoppedAt("four"), { ...HIDDEN, mood: "not_reached" }],
])("a person with %j and %j lacks %j", async (answers, progress, expected) => {
  const study = await studyOf(PAGES);
  const presentation = defaultPresentation(study.questionnaires[0]!);
  const missing = missingOfPerson(study, presentation, new Map(Object.entries(answers)), progress);
  expect(Object.fromEntries(missing ?? [])).toEqual(expected);
});

test("all that hangs on a model's unreadable answer is missing for that reason", async () => {
  const study = await studyOf(PAGES);
  const missing = missingOf(study, {
    presentation: defaultPresentation(study.questionnaires[0]!),
    answers: new Map(),
    unreadable: new Set(["owns"]),
    unanswered: () => "not_reached",
  });
  expect(Object.fromEntries(missing ?? [])).toEqual({
    owns: "unreadable",
    kind: "behind_unreadable",
    walks: "behind_unreadable",
    mood: "not_reached",
  });
});
