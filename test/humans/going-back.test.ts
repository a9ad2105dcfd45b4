import fc from "fast-check";
import { expect, test } from "vitest";
import { pick, seededRandom, shuffled } from "../../src/base/random.js";
import { enrol, startPreview } from "../../src/humans/enrolment.js";
import { filledForm } from "../../src/humans/pages/form.js";
import { goBack } from "../../src/humans/pages/going-back.js";
import { savePage } from "../../src/humans/pages/progress.js";
import { enteredBefore } from "../../src/humans/pages/revisits.js";
import { answersOf, stepOf } from "../../src/humans/pages/step.js";
import { presentationOf } from "../../src/humans/presentation.js";
import { newToken, visitOf } from "../../src/humans/tokens.js";
import { pagesShown } from "../../src/instrument/flow.js";
import { type Item, variablesOf } from "../../src/instrument/item.js";
import { itemsOf, questionnaire } from "../../src/instrument/questionnaire.js";
import { designMethods } from "../../src/report/text/design-methods.js";
import { designBlocks } from "../../src/sharing/plan/design.js";
import { changeParticipant, listAnswers, listSavedPages } from "../../src/store/participants/visits.js";
import { saveStudy } from "../../src/store/studies.js";
import { CHROMIUM, openPage } from "../support/browser.js";
import { branchingPlans, branchingStudyOf } from "../support/generated-study.js";
import { onPostgres, scratchStore } from "../support/store.js";
import { breakWrites, fieldedStudy, PROLIFIC, startSurvey } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

const page = (id: string, items: object[], more = {}) => ({ id, groups: [{ items }], ...more });
const text = (id: string, more = {}) => ({ id, type: "text", text: `${id}?`, maxLength: 50, ...more });
const yesOrNo = (id: string) =>
  text(id, { type: "choice", maxLength: undefined, options: ["no", "yes"].map((id) => ({ id, label: id })) });
const studyOf = (pages: object[], { fielding = {}, ...more }: Record<string, any> = {}) => ({
  ...{ introduction: undefined, conditions: undefined, scores: [], sections: [{ id: "main", pages }], ...more },
  fielding: { back: true, ...fielding },
});
const plain = (...ids: string[]) => ids.map((id) => page(id, [text(id)]));
const TRAVEL = studyOf(
  [
    page("travel", [yesOrNo("drives"), text("town")]),
    page("car", [yesOrNo("owns")], { showIf: { item: "drives", oneOf: ["yes"] } }),
    page("loan", [text("loan")], { showIf: { item: "owns", oneOf: ["yes"] } }),
    page("life", [text("likes", { text: "What do you like in {place}?" }), text("hobby")]),
    page("last", [text("remark", { minLength: 10 })]),
  ],
  { draws: [{ id: "place", answer: "town" }] },
);
const DRIVER = { drives: "yes", town: "Leeds", owns: "yes", loan: "None", likes: "Parks", hobby: "Chess" };

type Survey = Awaited<ReturnType<typeof startSurvey>>;
const stored = async (survey: Survey) =>
  Object.fromEntries((await survey.rows("answers")).map(({ item, value }) => [item, value]));
const tabOf = (person: Visitor) => new Visitor().open(person.url.split("?")[0]);

async function onLastPage(changes = TRAVEL) {
  const survey = await startSurvey(changes);
  const person = await survey.join();
  while (person.pageId !== "last") await person.answer(DRIVER);
  return { survey, person };
}

test("going back loses nothing, and a change drops only the answers that no longer apply", async () => {
  const { survey, person } = await onLastPage();
  await person.back({ remark: "Half" });
  while (person.backAction) await person.back();
  expect([person.pageId, person.filledIn]).toEqual(["travel", { drives: "yes", town: "Leeds" }]);
  expect(await stored(survey)).toEqual(DRIVER);
  expect(person.text).not.toContain("cannot be changed");

  await person.post({ drives: "no", town: "York" });
  expect([person.pageId, person.filledIn]).toEqual(["life", { hobby: "Chess" }]);
  expect(await stored(survey)).toEqual({ drives: "no", town: "York", hobby: "Chess" });
  await person.post({ likes: "Walls", hobby: "Go" });
  expect([person.filledIn, person.text]).toEqual([{ remark: "Half" }, expect.stringContaining("cannot be changed")]);

  const { backAction } = person;
  await person.post({ remark: "Half a thought" });
  for (const action of [backAction, `${person.url}?back`])
    expect((await person.post({}, action)).heading).toBe("You have finished");
  expect(person.backAction).toBeUndefined();
  expect(await stored(survey)).toEqual({
    drives: "no",
    town: "York",
    likes: "Walls",
    hobby: "Go",
    remark: "Half a thought",
  });
  expect((await survey.rows("saved_pages")).map(({ page }) => page).sort()).toEqual([
    "_demographics",
    "last",
    "life",
    "travel",
  ]);
  expect(await survey.rows("participants")).toMatchObject([{ revisits: null }]);
  expect(await survey.rows("finishers")).toMatchObject([{ total: 1 }]);
});

test("a double click goes back once, and another tab cannot answer a page that was left or reworded", async () => {
  const { survey, person } = await onLastPage();
  const [second, onLast] = [await tabOf(person), await tabOf(person)];
  await Promise.all([person.back(), second.back()]);
  expect([person.pageId, second.pageId]).toEqual(["life", "life"]);
  await onLast.post({ remark: "From a stale tab" });
  expect([onLast.status, onLast.filledIn]).toEqual([422, { likes: "Parks", hobby: "Chess" }]);

  while (person.backAction) await person.back();
  const onTravel = await tabOf(person);
  await person.post({ drives: "no", town: "York" });
  expect((await onTravel.post({ drives: "yes", town: "Hull" })).text).toContain(
    "The answers that you sent then were kept",
  );
  await second.post({ likes: "Parks", hobby: "Chess" });
  expect([second.status, second.filledIn]).toEqual([422, { hobby: "Chess" }]);
  expect(await stored(survey)).toEqual({ drives: "no", town: "York", hobby: "Chess" });

  await Promise.all([person, second].map((tab) => tab.post({ likes: "Walls", hobby: "Go" })));
  expect([person.status, second.status, survey.logged]).toEqual([303, 303, []]);
});

test("nobody goes back to the demographics, to or from a timed page, or after being screened out", async () => {
  const out = page("out", [yesOrNo("robot")], { screenOutIf: { item: "robot", oneOf: ["yes"] } });
  const survey = await startSurvey(
    studyOf([...plain("one"), page("flash", [text("seen")], { maxSeconds: 5 }), out, ...plain("end")]),
  );
  const person = await survey.join();
  for (const id of ["one", "flash", "out"]) {
    expect([person.backAction, (await person.post({}, `${person.action}&back`)).pageId]).toEqual([undefined, id]);
    expect(person.text.includes("cannot be changed")).toBe(id !== "out");
    await person.answer();
  }
  await (await person.back()).answer({ robot: "yes" });
  expect((await person.post({}, `${person.url}?back`)).heading).toBe("This study is not for you");

  const preview = await new Visitor().open(`${survey.link}/p/${await startPreview(survey.store, survey.study, "all")}`);
  await preview.finish();
  const labels: string[] = [];
  while (preview.backAction) {
    labels.push(preview.document.querySelector("[formaction], .back").textContent.trim());
    await preview.back();
  }
  expect(labels).toEqual(["Back (preview only)", "Back", ...Array(3).fill("Back (preview only)")]);
  expect((await preview.post(preview.filledIn)).filledIn).toEqual({ one: "30" });
});

test("a page's times add up, so passing it again needs no second wait and raises no flag", async () => {
  const disclosure = "You may stop at any time.";
  const quality = { fastPages: { underSeconds: 5 }, focusLoss: { disclosure, maxTimes: 9 } };
  const survey = await startSurvey(
    studyOf([page("read", [text("gist")], { minSeconds: 20 }), ...plain("last")], { fielding: { quality } }),
  );
  const person = await survey.join();
  const after = (seconds: number) => survey.clock.advance({ seconds });
  after(20);
  await person.post({ gist: "A toll", _focus_losses: 2 });
  after(7);
  await person.back();
  expect([person.attribute("[name=_focus_losses]", "value"), person.attribute(".wait", "class")]).toEqual([
    "2",
    undefined,
  ]);
  after(1);
  await person.answer();
  after(2);
  await person.answer();
  const seconds = Object.fromEntries((await survey.rows("saved_pages")).map((row) => [row.page, row.seconds]));
  expect(seconds).toMatchObject({ read: 20 + 1, last: 7 + 2 });
  expect(await survey.participants()).toMatchObject([{ status: "complete", flags: [] }]);
});

test("a panel ID alone shows no earlier answer, behind or ahead, and withdrawing erases what was not sent", async () => {
  const survey = await startSurvey(studyOf(plain("one", "two", "three", "last"), { fielding: { panels: [PROLIFIC] } }));
  const id = "?PROLIFIC_PID=5f8a9b0c1d2e3f4a5b6c7d8e";
  const owner = await survey.join(id);
  for (const name of ["one", "two", "three"]) await owner.post({ [name]: "zanzibar" });
  await (await owner.back({ last: "zanzibar" })).back();

  const stranger = await (await survey.arrive(id)).post();
  expect([stranger.backAction, (await stranger.post({}, `${stranger.action}&back`)).pageId]).toEqual([
    undefined,
    "two",
  ]);
  for (const name of ["two", "three"]) {
    expect(stranger.html).not.toContain("zanzibar");
    await stranger.post({ [name]: "mine" });
  }
  expect([stranger.pageId, stranger.filledIn]).toEqual(["last", {}]);
  while (stranger.backAction) await stranger.back();
  expect(stranger.filledIn).toEqual({ two: "mine" });

  expect((await owner.open()).filledIn).toEqual({ two: "zanzibar" });
  await owner.withdraw();
  expect(JSON.stringify([await survey.rows("participants"), await survey.rows("answers")])).not.toContain("zanzibar");
});

test.skipIf(onPostgres)("a change that cannot be saved drops nothing", async () => {
  const { survey, person } = await onLastPage();
  while (person.backAction) await person.back();
  await breakWrites(survey.store);
  await person.post({ drives: "no", town: "York" });
  expect([person.status, person.filledIn, await stored(survey)]).toEqual([503, { drives: "no", town: "York" }, DRIVER]);
});

test("the methods and the plan say that people can go back, if they can", async () => {
  const told = async (changes: object) => {
    const study = await fieldedStudy(changes);
    return [designMethods(study), designBlocks(study)].map(
      (part) => /People \w+ go back[^.]*/.exec(JSON.stringify(part))?.[0],
    );
  };
  const what = "go back to earlier pages of the questionnaire and change their answers";
  expect(await told(TRAVEL)).toEqual([`People could ${what}`, `People can ${what}`]);
  expect(await told({})).toEqual([undefined, undefined]);
});

test.skipIf(!CHROMIUM)(
  "Enter goes on, Back keeps what was typed, and the browser's own button changes nothing",
  { tags: ["slow"] },
  async () => {
    const survey = await startSurvey(studyOf(plain("one", "two", "last")));
    const tab = await openPage();
    await tab.goto((await (await survey.join()).post({ one: "First" })).url);
    const loaded = (action: Promise<unknown>) => Promise.all([tab.waitForEvent("load"), action]);
    await tab.fill("[name=two]", "Second");
    await loaded(tab.click("[formaction]"));
    await tab.fill("[name=one]", "Changed");
    await loaded(tab.press("[name=one]", "Enter"));
    await tab.goBack();
    expect(await tab.inputValue("[name=two]")).toBe("Second");
    await loaded(tab.press("[name=two]", "Enter"));
    expect(await stored(survey)).toEqual({ one: "Changed", two: "Second" });
  },
);

function anyAnswer(item: Item, random: () => number) {
  const ids = variablesOf(item).map(({ id }) => id);
  const values = shuffled(
    item.type === "choice" ? ["a", "b", "c"] : item.type === "text" ? ["yes", "no"] : [1, 2, 3],
    random,
  );
  if (item.type === "multiple") return { [pick(ids, random)]: "1" };
  return Object.fromEntries(ids.map((id, index) => [id, values[index]!]));
}

for (const [numRuns, tags] of [
  [12, []],
  [300, ["slow"]],
] as const)
  test(
    `in ${numRuns} studies, a walk with backs and changes stores what a straight one does`,
    { tags },
    async () => {
      const store = await scratchStore();
      const met = { backs: 0, drops: 0, refills: 0 };
      const property = fc.asyncProperty(branchingPlans, fc.nat(), async (plan, seed) => {
        const study = branchingStudyOf(plan);
        study.definition.fielding.back = true;
        const random = seededRandom(String(seed));
        const survey = { store, study, random, now: () => new Date() };
        await store.write((db) => saveStudy(db, study));
        const join = async () => {
          const token = newToken();
          await enrol(survey, { token });
          const visit = async () => (await visitOf(store.reader, token))!;
          await savePage(
            survey,
            await visit(),
            { page: "_demographics" },
            new URLSearchParams({ age: String(1 + (seed % 2)) }),
          );
          return visit;
        };
        const [wanderer, straight] = [await join(), await join()];
        const [{ condition, page_order, presentation, next_page }, { number }] = [await wanderer(), await straight()];
        await store.write((db) => changeParticipant(db, number, { condition, page_order, presentation, next_page }));

        const sent = new Map<string, URLSearchParams>();
        /** By page: its words when it was last on the screen, and what its form then held. */
        const seen = new Map<string, { words: string; form: string }>();
        let [backsLeft, goingBack, count] = [10, 0, 0];
        for (;;) {
          const visit = await wanderer();
          const answers = await answersOf(store.reader, questionnaire(study, condition!), visit);
          const asked = [...pagesShown(study, presentationOf(study, visit)!, answers)]
            .flatMap(itemsOf)
            .map(({ id }) => id);
          const items = (await listAnswers(store.reader, visit.number)).map(({ item }) => item);
          expect(asked).toEqual(expect.arrayContaining(items));
          if (items.length < count) met.drops++;
          count = items.length;
          const step = await stepOf(store.reader, study, visit);
          if (!step) break;

          const { page } = step;
          const form = enteredBefore(visit, page) ?? new URLSearchParams();
          const given = () =>
            [...form]
              .filter(([, value]) => value !== "0")
              .sort()
              .join();
          if (seen.get(page.id)?.words === JSON.stringify(page)) {
            expect(given()).toBe(seen.get(page.id)!.form);
            met.refills++;
          }
          for (const item of itemsOf(page)) {
            const fields = variablesOf(item).map(({ id }) => id);
            if (fields.some((id) => form.has(id)) && random() < 0.5) continue;
            for (const id of fields) form.delete(id);
            const answer = anyAnswer(item, random);
            for (const [id, value] of filledForm([{ item, answer, explanation: null }], "en")) form.set(id, value);
          }
          seen.set(page.id, { words: JSON.stringify(page), form: given() });
          if (goingBack === 0 && step.position > 3 && random() < 0.6) goingBack = pick([1, 2, 4], random);
          if (goingBack > 0 && backsLeft-- > 0) {
            await goBack(survey, visit, { page: page.id }, form);
            goingBack--;
            met.backs++;
            continue;
          }
          expect(await savePage(survey, visit, { page: page.id }, form)).toEqual({ outcome: "saved" });
          sent.set(page.id, form);
        }

        for (let visit = await straight(); visit.next_page !== null; visit = await straight())
          expect(await savePage(survey, visit, { page: visit.next_page }, sent.get(visit.next_page)!)).toEqual({
            outcome: "saved",
          });
        const recordOf = async ({ number, status, revisits }: Awaited<ReturnType<typeof wanderer>>) => ({
          ...{ status, revisits, pages: (await listSavedPages(store.reader, number)).map(({ page }) => page) },
          answers: new Map((await listAnswers(store.reader, number)).map(({ item, value }) => [item, value])),
        });
        expect(await recordOf(await wanderer())).toEqual(await recordOf(await straight()));
      });
      await fc.assert(property, { seed: 7, numRuns });
      expect(Math.min(...Object.values(met))).toBeGreaterThan(0);
    },
    240_000,
  );
