import { expect, test } from "vitest";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { EVERY_WIDGET, WIDGET_ANSWERS, WIDGET_FORM, WIDGET_ITEMS } from "../../support/every-widget.js";
import { startSurvey } from "../../support/survey.js";

async function storedAnswers(survey: Awaited<ReturnType<typeof startSurvey>>) {
  const [participant] = await survey.participants();
  return Object.fromEntries(participant!.answers);
}

test("every widget's answer is stored by variable, and sending it twice changes nothing", async () => {
  const survey = await startSurvey(EVERY_WIDGET);
  const person = await survey.join();
  const { action } = person;
  const points = [...person.document.querySelectorAll("[name=mood]")].map((input) => input.getAttribute("value"));
  expect(points).toEqual(["7", "6", "5", "4", "3", "2", "1", "_unsure"]);

  await person.post(WIDGET_FORM);
  expect(await storedAnswers(survey)).toEqual(WIDGET_ANSWERS);
  expect((await person.post(WIDGET_FORM, action)).text).not.toContain("already sent");
  expect((await person.post({ ...WIDGET_FORM, sights_old: 1 }, action)).text).toContain("already sent");
});

test("a set of fields that makes no answer is refused with the reason, and shown again as it was", async () => {
  const survey = await startSurvey(EVERY_WIDGET);
  const person = await survey.join();
  const refusals: [Record<string, string>, string][] = [
    [{ sights_none: "1" }, "“None” cannot be combined"],
    [{ sights_old: "1", sights_other: "1" }, "no more than 2"],
    [{ seat: "front" }, "You typed something beside “Another”"],
    [{ tours_wet: "2" }, "each place from 1 to 3 once"],
    [{ tours_wet: "" }, "each place from 1 to 3 once"],
    [{ tours_short: "", tours_long: "", tours_wet: "" }, "Order the tours. Please answer"],
    [{ sure: "" }, "How sure are you? Please answer"],
    [{ sure: "101" }, "100 or less"],
    [{ sure_nonanswer: "unsure" }, "You chose “Don't know” and also typed an answer"],
    [{ tours_nonanswer: "unsure" }, "“Don't know” cannot be combined"],
    [{ story: "Short." }, "at least 10 characters"],
  ];
  for (const [changes, reason] of refusals) {
    await person.post({ ...WIDGET_FORM, ...changes });
    expect(person.document.querySelector(".problems").textContent).toContain(reason);
    expect(person.document.querySelector(person.attribute(".problems a", "href"))).not.toBeNull();
  }
  expect(person.filledIn).toEqual({ ...WIDGET_FORM, story: "Short." });
  expect(await survey.rows("answers")).toEqual([]);
});

test("the demographics take every widget, and can screen on one", async () => {
  const demographics = WIDGET_ITEMS.map((item) => ({ ...item }));
  const sections = [{ id: "one", pages: [{ id: "only", groups: [{ items: [{ id: "fine", text: "Fine?" }] }] }] }];
  const fielding = { strata: [], eligibility: [{ item: "sights", oneOf: ["new"] }] };
  const survey = await startSurvey({ ...EVERY_WIDGET, demographics, sections, fielding });
  const answer = async (fields: object) => (await (await survey.arrive()).post()).post({ ...WIDGET_FORM, ...fields });

  expect((await answer({})).pageId).toBe("only");
  expect((await answer({ sights_new: "", sights_old: 1 })).heading).toBe("This study is not for you");
  expect(JSON.parse((await survey.rows("participants"))[0].demographics)).toEqual(WIDGET_ANSWERS);
});

test("Markdown gives stress, lists and tables, but no HTML and no link of its own, and only where it is on", async () => {
  const person = await (await startSurvey(EVERY_WIDGET)).arrive();
  expect(person.html).toContain("<strong>stop</strong>");
  expect(person.html).toContain("<li>&lt;b&gt;Or&lt;/b&gt; [not](<a");
  expect(person.attribute("li a", "href")).toBe("mailto:ask@example.org");
  await person.post();
  const texts = (selector: string) => [...person.document.querySelectorAll(selector)].map((at) => at.textContent);
  expect(texts("main strong")).toEqual(["new", "today", "seat"]);
  expect(texts(".stimulus ol li, .prompt td.right, main em")).toEqual([
    "tour",
    "the bus",
    "the guide",
    "None",
    "5",
    "9",
  ]);
  expect(texts("title")[0]).toMatch(/^A tour · /);

  const plain = await (await startSurvey({ ...EVERY_WIDGET, markdown: false })).join();
  expect(plain.text).toContain("Which **seat**?");
});

test.skipIf(!CHROMIUM).each([
  ["a phone without JavaScript", { viewport: PHONE, javaScriptEnabled: false }],
  ["a desktop", { viewport: DESKTOP }],
])("every widget can be answered by keyboard on %s", async (_, options) => {
  const survey = await startSurvey(EVERY_WIDGET);
  const page = await openPage(options);
  await page.goto((await survey.join()).url);
  const scripted = !("javaScriptEnabled" in options);
  const keys = [
    ...["Tab", "ArrowUp"],
    ...["Tab", "ArrowDown", "ArrowDown", "Tab", ..."The roof"],
    ...["Tab", "Tab", "Space", "Tab", "Tab", "Tab"],
    // With a script, the third tour's first arrow takes it to the top, from where five more arrows follow.
    ...(scripted
      ? [...Array(5).fill("Tab"), "Enter", "ArrowUp", ...Array(6).fill("Tab")]
      : ["Tab", "2", "Tab", "3", "Tab", "1", "Tab"]),
    ...["Tab", "Tab", ...(scripted ? ["PageUp", "PageUp", "Tab"] : "70"), "Tab"],
    ...["Tab", ..."It was a long day.", "Tab"],
  ];
  for (const key of keys) await page.keyboard.press(key);
  await Promise.all([page.waitForSelector("[data-ended]"), page.keyboard.press("Enter")]);
  expect(await storedAnswers(survey)).toEqual(WIDGET_ANSWERS);
});

test.skipIf(!CHROMIUM)("the widgets are accessible at both widths, and untouched ones are no answer", async () => {
  const survey = await startSurvey(EVERY_WIDGET);
  const page = await openPage();
  await page.goto((await survey.join()).url);
  const inspect = async () => {
    for (const viewport of [PHONE, DESKTOP]) {
      await page.setViewportSize(viewport);
      expect(await accessibilityViolations(page)).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width);
    }
  };
  await inspect();
  await page.click("button[type=submit]");
  await page.waitForSelector(".problems", { state: "visible" });
  expect(await page.locator(".problem").allTextContents()).toEqual(Array(6).fill("Please answer this question."));
  await inspect();

  await page.click("[type=range]");
  expect(await page.inputValue("[name=sure]")).toBe("50");
  await page.check("[name=sure_nonanswer]");
  expect(await page.inputValue("[name=sure]")).toBe("");
  await page.check("[name=sights_none]");
  await page.fill("[name=sights_other_text]", "The zoo");
  await page.getByLabel("Move up: The wet one").click();
  await page.reload();
  expect(await page.evaluate("[...new FormData(document.forms[0])].filter(([, value]) => value).join(' ')")).toBe(
    "sights_other,1 sights_other_text,The zoo tours_short,1 tours_long,3 tours_wet,2 sure_nonanswer,unsure",
  );
  expect((await page.locator(".ranking li").allInnerTexts()).join()).toMatch(/^1\s+The short one,2\s+The wet one,3/);
});
