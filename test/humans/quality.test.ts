import { expect, test } from "vitest";
import { overrideExclusion } from "../../src/humans/quality.js";
import { startSurvey } from "../support/survey.js";

const CHECKED = {
  scales: {
    five: { max: 5, labels: ["1", "2", "3", "4", "5"] },
    four: { max: 4, labels: ["Never", "Once", "Often", "Daily"] },
  },
  scores: [],
  sections: [
    {
      id: "all",
      pages: [
        {
          id: "only",
          groups: [
            {
              items: [
                { id: "one", text: "One", scale: "five" },
                { id: "swim", text: "I swim to Mars.", scale: "four", check: { kind: "attention", pass: [1, 2] } },
                { id: "two", text: "Two", scale: "five" },
                { id: "three", text: "Three", scale: "five" },
                {
                  id: "who",
                  type: "choice",
                  text: "Who was the guide?",
                  options: [..."abcd"].map((id) => ({ id, label: id })),
                  check: { kind: "manipulation", pass: ["{condition}"] },
                },
              ],
            },
          ],
        },
      ],
    },
  ],
};

async function outcomes(quality: object, ...answers: object[]) {
  const survey = await startSurvey({ ...CHECKED, fielding: { quality } });
  for (const fields of answers) {
    const person = await survey.join();
    await person.finish({ who: person.condition!, ...fields });
  }
  return (await survey.participants()).map(({ flags, exclusions, answers }) => [flags, exclusions, answers.size]);
}

test("a failed check flags, and excludes only under a declared rule; the answers stay", async () => {
  expect(await outcomes({}, { swim: 2 }, { swim: 3 })).toEqual([
    [[], [], 5],
    [["attention"], [], 5],
  ]);
  expect(await outcomes({ attention: {} }, { swim: 3 })).toEqual([[["attention"], ["attention"], 5]]);
  expect(await outcomes({ attention: { exclude: false } }, { swim: 3 })).toEqual([[["attention"], [], 5]]);
  expect(await outcomes({ attention: { maxFailed: 1 } }, { swim: 3 })).toEqual([[[], [], 5]]);
});

test("a manipulation check passes with the answer of the person's own condition", async () => {
  const survey = await startSurvey(CHECKED);
  await Promise.all((await survey.enrol(4)).map((person) => person.finish({ who: "c" })));
  const flags = Object.fromEntries((await survey.participants()).map(({ condition, flags }) => [condition, flags]));
  expect(flags).toEqual({ a: ["manipulation"], b: ["manipulation"], c: [], d: ["manipulation"] });
});

test("a check in the middle does not break a straight line", async () => {
  const rule = { straightLining: { maxRun: 2 } };
  expect(await outcomes(rule, { one: 4, two: 4, three: 4 }, { one: 4, two: 4, three: 5 })).toEqual([
    [["straight_lining"], ["straight_lining"], 5],
    [[], [], 5],
  ]);
});

test("page times are stored, and the time rules read them", async () => {
  const quality = { speeding: { minSeconds: 30 }, fastPages: { underSeconds: 5, maxPages: 1 } };
  const survey = await startSurvey({ fielding: { quality } });
  for (const times of [
    [4, 5, 21],
    [4, 4.5, 40],
    [9, 10, 10],
  ]) {
    const person = await survey.join();
    for (const seconds of times) {
      survey.clock.advance({ seconds });
      await person.answer();
    }
  }
  expect((await survey.rows("saved_pages")).slice(4, 8).map(({ seconds }) => seconds)).toEqual([0, 4, 4.5, 40]);
  expect((await survey.participants()).map(({ seconds, flags }) => [seconds, flags])).toEqual([
    [30, []],
    [48.5, ["fast_pages"]],
    [29, ["speeding"]],
  ]);
});

test("focus loss is neither counted nor stored unless the study declares it", async () => {
  const survey = await startSurvey();
  const person = await survey.join();
  expect(person.html).not.toContain("focus-loss.js");
  await person.post({ _focus_losses: 3 });
  expect((await survey.rows("saved_pages")).map(({ focus_losses }) => focus_losses)).toEqual([null, null]);
});

test("declared focus losses add up over the pages", async () => {
  const disclosure = "We count how often you leave this window.";
  const survey = await startSurvey({
    consent: disclosure,
    fielding: { quality: { focusLoss: { disclosure, maxTimes: 3 } } },
  });
  for (const losses of [1, 2, ""]) {
    const person = await survey.join();
    while (person.action) await person.post({ ...person.answers(), _focus_losses: losses });
  }
  expect((await survey.participants()).map(({ flags }) => flags)).toEqual([[], ["focus_loss"], []]);
});

test("the researcher overrides the rules with a reason, and can take that back", async () => {
  const survey = await startSurvey({ fielding: { quality: { speeding: { minSeconds: 60 } } } });
  const { id } = await (await survey.join()).finish();
  const decide = async (verdict: any, reason: string) => {
    await overrideExclusion(survey.store, { study: "small", id, verdict, reason });
    return (await survey.participants())[0];
  };

  expect(await decide("include", "Reads fast")).toMatchObject({
    flags: ["speeding"],
    exclusions: [],
    override: { verdict: "include", reason: "Reads fast" },
  });
  expect(await decide("exclude", "Took part twice")).toMatchObject({ exclusions: ["researcher"] });
  expect(await decide("rules", "My mistake")).toMatchObject({ exclusions: ["speeding"] });
  await expect(decide("include", " ")).rejects.toThrow("needs a reason");
  expect(await survey.rows("overrides")).toHaveLength(3);
});
