import { expect, test } from "vitest";
import { startPreview } from "../../src/humans/enrolment.js";
import { presentationOf } from "../../src/humans/presentation.js";
import { flagsOf } from "../../src/humans/quality.js";
import { recruitmentOf } from "../../src/humans/recruitment.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { defaultPresentation } from "../../src/instrument/presentation.js";
import { mean } from "../../src/stats/index.js";
import { EVERY_WIDGET } from "../support/every-widget.js";
import { fieldedStudy, PROLIFIC, startSurvey } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

const yesNo = { type: "choice", options: ["yes", "no"].map((id) => ({ id, label: id })) };
const page = (id: string, items: object[], settings = {}) => ({ id, groups: [{ items }], ...settings });
const ifDriver = { showIf: { item: "drives", oneOf: ["yes"] } };

const BRANCHED = {
  introduction: undefined,
  scores: [],
  draws: [
    { id: "price", values: [5, 50] },
    { id: "car", answer: "make", otherwise: "the bus" },
  ],
  sections: [
    {
      id: "main",
      pages: [
        page("screen", [{ id: "local", text: "Do you live here?", ...yesNo }], {
          screenOutIf: { item: "local", oneOf: ["no"] },
        }),
        page("travel", [
          { id: "drives", text: "Do you drive?", ...yesNo },
          { id: "make", type: "text", text: "Which make?", ...ifDriver },
        ]),
        page("senior", [{ id: "pass", text: "I use my pass." }], { showIf: { item: "age", min: 65 } }),
        page("toll", [
          { id: "fair", text: "{price} euros is fair for {car}." },
          { id: "avoid", text: "I would drive round.", ...ifDriver },
        ]),
      ],
    },
  ],
};

const placeOf = (person: Visitor) => person.document.querySelector(".place").textContent;

test("answers choose the pages and their words, and the count of pages never grows", async () => {
  const survey = await startSurvey(BRANCHED);
  const driver = await (await survey.arrive()).post();
  const places = [placeOf(driver)];
  for (const fields of [{}, { local: "yes" }, { drives: "yes" }, { make: "a <i>van</i>" }])
    places.push(placeOf(await driver.answer(fields)));
  expect(places).toEqual([
    "Page 1 of at most 6",
    "Page 2 of at most 5",
    "Page 3 of at most 5",
    "Page 4 of 5",
    "Page 5 of 5",
  ]);
  const price = presentationOf(survey.study, await survey.rowOf(driver))!.draws.get("price");
  expect(driver.text).toContain(`${price} euros is fair for a <i>van</i>.`);
  expect(Object.keys(driver.answers())).toEqual(["fair", "avoid"]);

  const walker = await (await (await survey.join()).answer()).answer({ drives: "no" });
  expect([placeOf(walker), walker.text]).toEqual(["Page 4 of 4", expect.stringContaining("fair for the bus.")]);
  const { action } = walker;
  expect((await walker.post({ fair: 2, avoid: 3 })).status).toBe(422);
  expect((await walker.post({ fair: 2 })).heading).toBe("You have finished");
  expect((await walker.post({ fair: 2 }, action)).text).not.toContain("already sent");

  await walker.withdraw();
  expect((await survey.rowOf(walker)).presentation).toBeNull();
});

test("someone screened out midway gets the exit and the debriefing, frees their place and keeps their answers", async () => {
  const survey = await startSurvey({ ...BRANCHED, fielding: { panels: [PROLIFIC], target: 1 } });
  const person = await survey.join("?PROLIFIC_PID=5f1a2b3c4d5e6f7a8b9c0d1e&STUDY_ID=s&SESSION_ID=t");
  expect(await recruitmentOf(survey.store.reader, survey.study)).toMatchObject({ recruiting: "full" });

  await person.answer({ local: "no" });

  expect(person.exitUrl).toBe(PROLIFIC.exits.screenedOut!.url);
  expect(person.text).toContain("Thank you.");
  expect(await recruitmentOf(survey.store.reader, survey.study)).toMatchObject({ recruiting: "open", finished: 0 });
  expect(await survey.participants()).toMatchObject([{ status: "screened_out", answers: new Map([["local", "no"]]) }]);
});

const TIMED = {
  ...{ introduction: undefined, scores: [] },
  sections: [
    { id: "main", pages: [page("read", [{ id: "gist", type: "text", text: "The gist?" }], { minSeconds: 20 })] },
  ],
};

test("a page sent before its least time is shown again as typed, and the wait does not start anew", async () => {
  const survey = await startSurvey(TIMED);
  const person = await survey.join();
  survey.clock.advance({ seconds: 12 });
  await person.answer({ gist: "A toll" });
  expect([person.text, person.filledIn]).toEqual([expect.stringContaining("in 8 s"), { gist: "A toll" }]);
  expect(await survey.rows("answers")).toEqual([]);

  survey.clock.advance({ seconds: 8 });
  expect((await person.post(person.filledIn)).heading).toBe("You have finished");

  const preview = await new Visitor().open(`${survey.link}/p/${await startPreview(survey.store, survey.study, "a")}`);
  expect((await preview.finish()).heading).toBe("You have finished");
});

test("a preview takes the chosen draw and can go back into another branch, which nobody else can", async () => {
  const survey = await startSurvey(BRANCHED);
  const token = await startPreview(survey.store, survey.study, "b", new Map([["price", "50"]]));
  const preview = await new Visitor().open(`${survey.link}/p/${token}`);
  const back = () => preview.back();
  await preview.finish({ make: "a van" });

  expect((await back()).text).toContain("50 euros is fair for a van.");
  expect((await back()).filledIn).toEqual({ make: "a van" });
  await back();
  expect((await preview.answer({ drives: "no" })).text).toContain("50 euros is fair for the bus.");
  while (preview.backAction) await back();
  expect(await survey.rows("answers")).toEqual([]);
  for (const fields of [{ age: 70 }, {}, { drives: "no" }]) await preview.answer(fields);
  expect(preview.pageId).toBe("senior");
  expect(await survey.rows("finishers")).toMatchObject([{ total: 0 }]);

  const person = await (await survey.join()).answer();
  expect((await person.post({}, `${person.action}&back`)).pageId).toBe("travel");
  await expect(startPreview(survey.store, survey.study, "b", new Map([["price", "6"]]))).rejects.toThrow('"6"');
});

test("items and options are shown in the order that is stored, also after a reload", async () => {
  const ids = [..."abcdefgh"];
  const pick = { id: "pick", type: "choice", text: "?", shuffle: true, options: ids.map((id) => ({ id, label: id })) };
  const groups = [{ shuffle: true, items: ids.map((id) => ({ id, text: id })) }, { items: [pick] }];
  const survey = await startSurvey({ ...TIMED, sections: [{ id: "main", pages: [{ id: "mixed", groups }] }] });
  const orders = new Set();
  for (const person of await survey.enrol(3)) {
    const { items, options } = presentationOf(survey.study, await survey.rowOf(person))!;
    await person.open();
    expect(Object.keys(person.answers())).toEqual(items.get("mixed"));
    const shown = [...person.document.querySelectorAll("[name=pick]")].map((input) => input.getAttribute("value"));
    expect(shown).toEqual(options.get("pick"));
    orders.add(`${items.get("mixed")}${shown}`);
  }
  expect(orders.size).toBe(3);
});

test("straight-lining is counted in the order shown, and a check met with a non-answer is failed", async () => {
  const check = { kind: "attention", pass: ["2"] };
  const nonAnswers = [{ id: "unsure", label: "Don't know" }];
  const items = [...[..."abcd"].map((id) => ({ id, text: id })), { id: "two", text: "Choose 2.", check, nonAnswers }];
  const study = await fieldedStudy({
    ...TIMED,
    sections: [{ id: "main", pages: [page("all", items)] }],
    fielding: { quality: { straightLining: { maxRun: 2 } } },
  });
  const flags = (order: string[], more = {}) =>
    flagsOf(study, {
      ...{ condition: "a", pageOrder: ["all"], demographics: {}, seconds: 60 },
      ...{ fastPages: 0, focusLosses: 0, resumed: false },
      answers: new Map(Object.entries({ a: 4, b: 4, c: 1, d: 4, ...more })),
      presentation: { ...defaultPresentation(study.questionnaires[0]!), items: new Map([["all", [...order, "two"]]]) },
    });
  expect(flags([..."abcd"])).toEqual([]);
  expect(flags([..."dabc"])).toEqual(["straight_lining"]);
  expect(flags([..."abcd"], { two_nonanswer: "unsure" })).toEqual(["attention"]);
});

test("simulated people take every widget and branch, and show the declared effect and no other", async () => {
  const widgets = await startSurvey(EVERY_WIDGET);
  expect(await simulateParticipants(widgets.store, widgets.study, { finishers: 30 })).toMatchObject({ finished: 30 });

  const effects = [{ outcome: "fair", when: { price: 50 }, shift: -1 }];
  const survey = await startSurvey({ ...BRANCHED, simulation: { effects } });
  await simulateParticipants(survey.store, survey.study, { finishers: 400, carelessRate: 0, dropOutRate: 0 });
  const people = await survey.participants("simulated");
  expect(people.every(({ answers }) => answers.has("avoid") === (answers.get("drives") === "yes"))).toBe(true);
  const rows = new Map((await survey.rows("participants")).map((row) => [row.id, presentationOf(survey.study, row)!]));
  const fair = (among: (drawn: ReturnType<typeof defaultPresentation>) => boolean) =>
    mean(people.filter(({ id }) => among(rows.get(id)!)).map(({ answers }) => Number(answers.get("fair"))));
  // One standard deviation is 0.225 of the range of 4 points, or 0.9. Standard errors are near 0.1 and 0.15.
  const byPrice = fair(({ draws }) => draws.get("price") === "5") - fair(({ draws }) => draws.get("price") === "50");
  expect(Math.abs(byPrice - 0.9)).toBeLessThan(0.3);
  expect(
    Math.abs(fair(({ condition }) => condition === "a") - fair(({ condition }) => condition === "b")),
  ).toBeLessThan(0.45);

  const wrong = { effects: [{ outcome: "make", when: { price: 6 }, shift: 1 }] };
  await expect(fieldedStudy({ ...BRANCHED, simulation: wrong })).rejects.toThrow(/make is no score.*price has no "6"/s);
});

test("simulated people get past a page that asks for one word, unless they are careless", async () => {
  const screenOutIf = { not: { item: "word", contains: "lantern" } };
  const pages = [page("gate", [{ id: "word", type: "text", text: "Type lantern." }], { screenOutIf })];
  const { store, study } = await startSurvey({ ...TIMED, sections: [{ id: "main", pages }] });
  const simulate = (carelessRate: number) =>
    simulateParticipants(store, study, { finishers: 20, dropOutRate: 0, carelessRate });
  expect(await simulate(0)).toEqual({ finished: 20, droppedOut: 0, screenedOut: 0 });
  await expect(simulate(1)).rejects.toThrow("almost no simulated participant");
});
