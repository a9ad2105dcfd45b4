import { expect, test } from "vitest";
import { page } from "../../instrument/instruments.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { BUDGET, CHECKED_ITEMS, onlyPages, READ, WARMTH, ZIP } from "../../support/checked-items.js";
import { startSurvey } from "../../support/survey.js";

const FORM = { budget_rent: "1,000.10", budget_food: "499.9", read_yes: "1", ready: "yes", warmth: "50", zip: "01234" };
const stored = async (survey) => Object.fromEntries((await survey.participants())[0].answers);

test("a wrong sum, an empty box and a failed validIf are refused with the reason, and then the page is stored", async () => {
  const survey = await startSurvey(onlyPages(page("all", CHECKED_ITEMS)));
  const person = await survey.join();
  for (const [changes, reason] of [
    [{ budget_fun: "0.5" }, "add up to 1500.5. Please make them add up to 1500."],
    [{ budget_rent: "", budget_food: "" }, "Divide the money. Please answer"],
    [{ budget_rent: "1500", budget_food: "5", budget_fun: "-5" }, "0 or more"],
    [{ hours_work: "11.5", hours_rest: "12.5" }, "whole number"],
    [{ read_yes: "" }, "Please confirm. Please answer"],
    [{ zip: "012345" }, "Five digits, please."],
  ] as const) {
    await person.post({ ...FORM, ...changes });
    expect(person.document.querySelector(".problems").textContent).toContain(reason);
    expect(person.document.querySelector(person.attribute(".problems a", "href"))).not.toBeNull();
  }
  expect(person.filledIn.budget_rent).toBe("1,000.10");
  await person.post(FORM);
  expect(await stored(survey)).toEqual({
    ...{
      budget_rent: 1000.1,
      budget_food: 499.9,
      budget_fun: 0,
      read_yes: "1",
      ready: "yes",
      warmth: 50,
      zip: "01234",
    },
  });
});

test("validIf may test one amount, has a message of its own, and lets a non-answer pass", async () => {
  const budget = { ...BUDGET, validIf: { item: "budget_rent", min: 500 }, nonAnswers: [{ id: "dk", label: "Unsure" }] };
  const person = await (await startSurvey(onlyPages(page("one", [budget])))).join();
  expect((await person.post({ budget_fun: 1500 })).text).toContain("This answer is not accepted here");
  expect((await person.post({ budget_nonanswer: "dk" })).status).toBe(303);
});

test("a timed page is taken incomplete only once its time is up, and reloading wins no time", async () => {
  const survey = await startSurvey(onlyPages(page("timed", [READ, BUDGET, WARMTH, ZIP], { maxSeconds: 30 })));
  const person = await survey.join();
  const { action } = person;
  expect(person.document.querySelector("noscript").textContent).toContain("You have 30 seconds");
  const partial = { read_yes: 1, budget_rent: 7, zip: "12" };
  survey.clock.advance({ seconds: 29 });
  expect((await person.post(partial)).status).toBe(422);
  expect(Number((await person.open()).attribute("[data-seconds-allowed]", "data-seconds-allowed"))).toBeLessThan(5);
  survey.clock.advance({ seconds: 1 });
  expect((await person.post(partial)).heading).toBe("You have finished");
  expect(await stored(survey)).toEqual({ read_yes: "1" });
  expect((await person.post(partial, action)).text).not.toContain("already sent");
});

test.skipIf(!CHROMIUM)("a timed page says so, and moves on by itself with what was answered", async () => {
  const survey = await startSurvey(onlyPages(page("timed", [READ, ZIP], { maxSeconds: 60 })));
  const person = await survey.join();
  const tab = await openPage();
  await tab.clock.install({ time: 0 });
  await tab.clock.pauseAt(60_000);
  await tab.goto(person.url);
  expect(await tab.getByText("moves on by itself after 60 seconds").isVisible()).toBe(true);
  await tab.check("[name=read_yes]");
  expect(await tab.getByRole("status").textContent()).toBe("");
  await tab.clock.fastForward(50_000);
  expect(await tab.getByRole("timer").innerText()).toBe("Time left 0:10");
  await tab.clock.runFor(1000);
  expect(await tab.getByRole("timer").innerText()).toBe("Time left 0:09");
  expect(await tab.getByRole("status").textContent()).toBe("10 seconds left.");
  survey.clock.advance({ seconds: 60 });
  await tab.clock.fastForward(9000);
  await tab.getByText("You have finished").waitFor();
  expect(await stored(survey)).toEqual({ read_yes: "1" });
});

test.skipIf(!CHROMIUM)("a page with a least time counts down what is left of it, and then says so", async () => {
  const survey = await startSurvey(onlyPages(page("slow", [READ], { minSeconds: 100 })));
  const person = await survey.join();
  expect(person.text).toContain("You can go on after 100 seconds");
  survey.clock.advance({ seconds: 30 });
  const tab = await openPage();
  await tab.clock.install({ time: 0 });
  await tab.clock.pauseAt(60_000);
  await tab.goto(person.url);
  expect(await tab.getByRole("timer").innerText()).toBe("Time to wait 1:10");
  await tab.check("[name=read_yes]");
  await tab.press("button[type=submit]", "Enter");
  survey.clock.advance({ seconds: 70 });
  await tab.clock.fastForward(70_000);
  expect(await tab.getByRole("status").textContent()).toBe("You can go on now.");
  await Promise.all([tab.waitForSelector("[data-ended]"), tab.click("button[type=submit]")]);
});

test.skipIf(!CHROMIUM)("the sum runs along, a starting point is no answer, and eleven labels fit a phone", async () => {
  const labels =
    "Impossible Improbable Unlikely Doubtful Uncertain Even Possible Likely Probable Expected Certain".split(" ");
  const chance = { id: "chance", type: "slider", text: "How likely?", labels };
  const person = await (
    await startSurvey(onlyPages(page("all", [...CHECKED_ITEMS, chance], { maxSeconds: 600 })))
  ).join();
  const tab = await openPage({ viewport: PHONE });
  await tab.goto(person.url);
  await tab.fill("[name=budget_rent]", "1,000.1");
  await tab.fill("[name=budget_fun]", "0.2");
  expect(await tab.locator(".sum").first().innerText()).toBe("Total 1000.3 / 1500 $");

  const handle = tab.locator("input[type=range]").first();
  await tab.fill("[name=warmth]", "90");
  await tab.fill("[name=warmth]", "");
  expect([await handle.inputValue(), await tab.inputValue("[name=warmth]")]).toEqual(["50", ""]);
  await handle.click();
  expect(await tab.inputValue("[name=warmth]")).toBe("50");

  expect(await tab.locator(".slider-key").last().innerText()).toMatch(
    /0\s+Impossible\s+10\s+Improbable.*100\s+Certain/s,
  );
  for (const viewport of [PHONE, DESKTOP]) {
    await tab.setViewportSize(viewport);
    expect(await tab.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(viewport.width);
  }
  expect(await accessibilityViolations(tab)).toEqual([]);
});
