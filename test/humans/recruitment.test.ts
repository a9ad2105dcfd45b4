import { expect, test } from "vitest";
import { publishTarget } from "../../src/editor/target.js";
import { fieldingWarnings, placeholdersLeft } from "../../src/humans/readiness.js";
import { recruitmentOf, setRecruitmentState } from "../../src/humans/recruitment.js";
import { fieldedStudy, PROLIFIC, startSurvey, tally } from "../support/survey.js";

test("a full study says so before consent, with an exit, and people under way finish", async () => {
  const survey = await startSurvey({ fielding: { target: 2, panels: [PROLIFIC] } });
  const underWay = [await survey.join("?PROLIFIC_PID=one"), await (await survey.arrive("?PROLIFIC_PID=two")).post()];

  const late = await survey.arrive("?PROLIFIC_PID=three");

  expect([late.heading, late.action]).toEqual(["This study is full", undefined]);
  expect(late.exitUrl).toBe("https://panel.example/complete?cc=full");
  for (const person of underWay) expect((await person.finish()).heading).toBe("You have finished");
});

test("a rush for the last places fills exactly those", async () => {
  const survey = await startSurvey({ fielding: { target: 5 } });
  const crowd = await Promise.all(Array.from({ length: 20 }, () => survey.arrive()));
  await Promise.all(crowd.map((person) => person.post()));
  expect(tally(crowd.map(({ heading }) => heading))).toEqual({ "About you": 5, "This study is full": 15 });
  expect(await survey.participants()).toHaveLength(5);
});

test("a place that lapsed before assignment goes to someone else", async () => {
  const survey = await startSurvey({ fielding: { target: 1 } });
  const idle = await (await survey.arrive()).post();
  survey.clock.advance({ minutes: 31 });
  await (await survey.join()).finish();

  await idle.answer();

  expect(idle.heading).toBe("This study is full");
  expect(await survey.rowOf(idle)).toMatchObject({ status: "full", condition: null });
});

test.each([
  ["paused", "This study is paused"],
  ["closed", "This study has closed"],
] as const)("a %s study takes nobody new, lets people finish, and can reopen", async (state, heading) => {
  const survey = await startSurvey();
  const [underWay, reading] = [await survey.join(), await survey.arrive()];
  await setRecruitmentState(survey.store, "small", state);

  expect((await survey.arrive()).heading).toBe(heading);
  expect((await reading.post()).heading).toBe(heading);
  expect((await underWay.finish()).heading).toBe("You have finished");
  expect(await survey.participants()).toHaveLength(1);

  await setRecruitmentState(survey.store, "small", "open");
  expect((await survey.arrive()).heading).toBe("Before you begin");
});

test("a higher target opens a full study, and leaves a pause in force", async () => {
  const { store, server, join } = await startSurvey({ fielding: { target: 1 } });
  const live = () => server.context.studies.get("small")!;
  const setTarget = (target: number) => publishTarget(server.context, live(), target);
  await (await join()).finish();
  await setTarget(2);
  expect(await recruitmentOf(store.reader, live())).toMatchObject({ recruiting: "open", target: 2, finished: 1 });
  await setTarget(1);
  expect(await recruitmentOf(store.reader, live())).toMatchObject({ recruiting: "full", target: 1 });
  await setRecruitmentState(store, "small", "paused");
  await setTarget(9);
  expect(await recruitmentOf(store.reader, live())).toMatchObject({ recruiting: "paused", target: 9 });
  await expect(setTarget(0.5)).rejects.toThrow("whole number");
});

test("reloading, going back and reopening leave a person screened out", async () => {
  const survey = await startSurvey({ fielding: { panels: [PROLIFIC] } });
  const cookies = new Map();
  const minor = await (await survey.arrive("?PROLIFIC_PID=minor", cookies)).post();
  const demographics = minor.action;
  await minor.answer({ age: 17 });

  const exits = [
    minor.exitUrl,
    (await minor.open()).exitUrl,
    (await minor.post({ age: 30 }, demographics)).exitUrl,
    (await survey.arrive("?PROLIFIC_PID=minor", cookies)).exitUrl,
  ];

  expect(exits).toEqual(Array(4).fill("https://panel.example/complete?cc=screenedOut"));
  expect((await survey.arrive("?PROLIFIC_PID=minor")).action).toBeUndefined();
  expect(await survey.participants()).toMatchObject([{ status: "screened_out", condition: null }]);
  expect((await survey.join("?PROLIFIC_PID=adult", { age: 18 })).condition).not.toBeNull();
});

test("placeholders, missing exits and untranslated text are reported, and citations are not", async () => {
  const study = await fieldedStudy({
    language: "nl",
    consent: "As shown before [3]. Ask [your\nname].",
    interface: { continue: "Verder" },
    fielding: { panels: [{ id: "pool", type: "sona" }] },
  });
  expect(placeholdersLeft(study)).toEqual([{ in: "consent", text: "[your name]" }]);
  const [, exit, english] = fieldingWarnings(study);
  expect(exit).toContain('Panel pool has no exit "complete"');
  expect(english).toMatch(/pageOfAtMost, finish/);
  expect(fieldingWarnings(await fieldedStudy())).toEqual([]);
});

test("a warning names the item that holds a placeholder", async () => {
  const study = await fieldedStudy({
    demographics: [{ id: "age", type: "number", text: "New question" }],
    fielding: { strata: [], eligibility: [] },
  });
  expect(fieldingWarnings(study)).toContain("The text of item age still has a placeholder: New question");
});
