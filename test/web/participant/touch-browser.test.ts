import { describe, expect, test } from "vitest";
import { CHROMIUM, openPage, PHONE } from "../../support/browser.js";
import { EVERY_WIDGET, WIDGET_ITEMS } from "../../support/every-widget.js";
import { startSurvey } from "../../support/survey.js";

type Browsing = Awaited<ReturnType<typeof openPage>>;
type Point = { x: number; y: number };

const TOUCH = { viewport: PHONE, hasTouch: true, isMobile: true };
const studyOf = (pages: object[], changes = {}) => ({ ...EVERY_WIDGET, sections: [{ id: "all", pages }], ...changes });
const pageOf = (items: object[]) => ({ id: "widgets", groups: [{ items }] });
const NUMBER = { id: "age", type: "number", text: "How old is the bus?", explain: "optional" };
const SLIDER = { id: "sure", type: "slider", text: "How sure?", nonAnswers: [{ id: "unsure", label: "Don't know" }] };

/** What the form would send, and what a reload would bring back. */
const entered = (page: Browsing) =>
  page.evaluate(`[[...new FormData(document.forms[0])].join(" "), sessionStorage.getItem("twinpanel-unsent")]`);

/** Brings a control to the middle of the screen, and gives the point that lies a share of the way along it. */
async function pointOn(page: Browsing, selector: string, share = 0.5): Promise<Point> {
  return page
    .locator(selector)
    .first()
    .evaluate((element, share) => {
      element.scrollIntoView({ block: "center", behavior: "instant" });
      const { left, top, width, height } = element.getBoundingClientRect();
      return { x: left + width * share, y: top + height / 2 };
    }, share);
}

/** Moves a finger from `start` through each offset in turn. It rests before it lifts, so the page does not glide on. */
async function touch({ devTools }: Browsing, start: Point, ...offsets: [number, number][]) {
  let timestamp = Date.now() / 1000;
  const send = (type: any, ...touchPoints: Point[]) =>
    devTools.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  await send("touchStart", start);
  for (const [x, y] of offsets) {
    timestamp += 0.01;
    await send("touchMove", { x: start.x + x, y: start.y + y });
  }
  timestamp += offsets.length > 0 ? 0.2 : 0.02;
  await send("touchEnd");
}

const straight = (x: number, y: number) => [0.15, 0.5, 1].map((part): [number, number] => [x * part, y * part]);
const SWIPES = {
  up: straight(0, -150),
  down: straight(3, 150),
  slanted: straight(-90, -120),
  "slanted more sideways than up": straight(-120, -90),
  "a thumb's arc, which starts sideways": [
    [-20, -2],
    [-45, -15],
    [-60, -70],
    [-65, -160],
  ] as [number, number][],
};

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  for (const state of ["unanswered", "answered"])
    test(`a swipe from any ${state} control changes nothing`, { tags: ["slow"] }, async () => {
      const survey = await startSurvey(studyOf([pageOf([...WIDGET_ITEMS, NUMBER])]));
      const page = await openPage(TOUCH);
      await page.goto((await survey.join()).url);
      if (state === "answered") {
        for (const button of ["[name=mood][value='3']", "[name=seat][value=back]", "[name=sights_new]"])
          await page.tap(button);
        await page.getByLabel("Move down: The short one").tap();
        for (const name of ["sure", "story", "age"]) await page.fill(`[name=${name}]`, "17");
      }
      const before = await entered(page);
      const controls = [
        ...["[type=range]", "label:has([name=mood])", "[name=seat]", ".specify", "label:has([name=sights_new])"],
        ...[".ranking .name", "[data-step]"],
        ...["[name=sure]", "label:has([name=sure_nonanswer])", "[name=story]", "[name=age]"],
      ];
      for (const control of controls) {
        for (const [name, swipe] of Object.entries(SWIPES)) {
          await touch(page, await pointOn(page, control, 0.85), ...swipe);
          expect(await entered(page), `${name} from ${control}`).toEqual(before);
        }
      }
      expect(await page.locator(".untouched").count()).toBe(state === "answered" ? 0 : 1);
      if (state === "answered") expect(await page.inputValue("[type=range]")).toBe("17");

      const start = await pointOn(page, "[type=range]");
      const scrolled = await page.evaluate<number>("scrollY");
      await touch(page, start, ...SWIPES.down);
      await expect.poll(() => page.evaluate("scrollY")).toBeLessThan(scrolled - 50);
    });

  test.each([
    ["en", "100", "0"],
    ["ar", "0", "100"],
  ])("in %s, a tap or a sideways drag sets a slider, and a swipe leaves Don't know", async (language, right, left) => {
    const survey = await startSurvey(studyOf([pageOf([SLIDER])], { language }));
    const page = await openPage(TOUCH);
    await page.goto((await survey.join()).url);
    const answer = () => page.inputValue("[name=sure]");
    const middle = await pointOn(page, "[type=range]");

    await page.tap("[name=sure_nonanswer]");
    await touch(page, middle, ...SWIPES["a thumb's arc, which starts sideways"]);
    expect([await answer(), await page.isChecked("[name=sure_nonanswer]")]).toEqual(["", true]);

    await touch(page, middle);
    await expect.poll(answer).toBe("50");
    expect(await page.isChecked("[name=sure_nonanswer]")).toBe(false);
    await touch(page, await pointOn(page, "[type=range]", 0.02));
    await expect.poll(answer).toBe(left);
    await touch(page, middle, [-30, 2], [-80, 10], [0, 20], [170, 45]);
    await expect.poll(answer).toBe(right);

    await Promise.all([page.waitForSelector("[data-ended]"), page.tap("button[type=submit]")]);
    expect(await survey.rows("answers")).toMatchObject([{ item: "sure", value: right }]);
  });

  test("a finger that holds a ranking's row drags it, and one that only holds it gives no answer", {
    tags: ["slow"],
  }, async () => {
    const survey = await startSurvey(studyOf([pageOf([WIDGET_ITEMS[3]])]));
    const page = await openPage(TOUCH);
    await page.goto((await survey.join()).url);
    const send = (type: any, ...touchPoints: Point[]) =>
      page.devTools.send("Input.dispatchTouchEvent", { type, touchPoints });
    await expect.poll(() => page.evaluate("document.getAnimations().length")).toBe(0);
    const [to, from] = [await pointOn(page, "[data-field=tours_short]"), await pointOn(page, "[data-field=tours_wet]")];
    const hold = async () => {
      await send("touchStart", from);
      await page.waitForSelector(".sortable-chosen");
    };
    await hold();
    await send("touchEnd");
    await page.waitForSelector(".sortable-chosen", { state: "detached" });
    expect(await page.inputValue("[name=tours_wet]")).toBe("");

    await hold();
    for (const y of [from.y - 20, from.y - 40, to.y, to.y - 10]) await send("touchMove", { x: from.x, y });
    await page.waitForSelector("[data-field=tours_wet]:first-child");
    await send("touchEnd");
    await expect.poll(() => page.inputValue("[name=tours_wet]")).toBe("1");
  });

  test("a finger that lands on a slider to stop the page from gliding gives no answer", async () => {
    const survey = await startSurvey(studyOf([pageOf([SLIDER, ...WIDGET_ITEMS.slice(0, 4)])]));
    const page = await openPage(TOUCH);
    await page.goto((await survey.join()).url);
    const middle = await pointOn(page, "[type=range]");
    // Stands in for the glide, which would carry the slider away from under the finger.
    await page.evaluate(`{
      const glide = () => [1, 2, 3].forEach(() => dispatchEvent(new Event("scroll")));
      addEventListener("pointerdown", glide, { capture: true, once: true });
    }`);
    await touch(page, middle);
    expect(await page.inputValue("[name=sure]")).toBe("");
    await touch(page, middle);
    expect(await page.inputValue("[name=sure]")).toBe("50");
  });

  test("the wheel over a control that has the focus changes nothing; the mouse and the keys set a slider", async () => {
    const survey = await startSurvey(studyOf([pageOf([...WIDGET_ITEMS, NUMBER])]));
    const page = await openPage();
    await page.goto((await survey.join()).url);
    await page.click("[type=range]");
    await page.keyboard.press("ArrowRight");
    expect(await page.inputValue("[name=sure]")).toBe("51");
    await page.getByLabel("Move down: The short one").click();
    await page.fill("[name=age]", "17");
    const before = await entered(page);
    for (const control of ["[type=range]", "[data-step]", "[name=sure]", "[name=age]"]) {
      await page.focus(control);
      const { x, y } = await pointOn(page, control);
      const scrolled = await page.evaluate<number>("scrollY");
      await page.mouse.move(x, y);
      await page.mouse.wheel(0, -120);
      await expect.poll(() => page.evaluate("scrollY")).toBe(scrolled - 120);
      expect(await entered(page), control).toEqual(before);
    }
  });

  test.each([true, false])("a double tap acts on one page only, with scripts %s", async (javaScriptEnabled) => {
    const reading = (id: string) => ({ id, text: "Read this." });
    const pages = [reading("first"), reading("second"), pageOf([{ ...WIDGET_ITEMS[1], required: false }])];
    const survey = await startSurvey(studyOf(pages));
    const page = await openPage({ ...TOUCH, javaScriptEnabled, reducedMotion: "reduce" });
    const { devTools } = page;
    const action = () => page.getAttribute("main form", "action");
    await page.goto(survey.link);

    /** The page's clock stands still from the first tap until after the second, which aims at the worst place. */
    async function doubleTap(first: string, second: string) {
      const start = await pointOn(page, first);
      await devTools.send("Animation.setPlaybackRate", { playbackRate: 0 });
      await Promise.all([page.waitForEvent("load"), touch(page, start)]);
      const reached = await action();
      await touch(page, await pointOn(page, second));
      const left = await page.evaluate("document.getAnimations().map((each) => each.effect.getTiming().duration)");
      expect(left).toEqual([500]);
      await devTools.send("Animation.setPlaybackRate", { playbackRate: 1000 });
      await expect.poll(() => page.evaluate("document.getAnimations().length")).toBe(0);
      expect(await action()).toBe(reached);
      return reached;
    }
    await expect.poll(() => page.evaluate("document.getAnimations().length")).toBe(0);
    expect(await doubleTap("button.primary", "button.primary")).toMatch(/page=first$/);
    expect(await doubleTap("button.primary", "button.primary")).toMatch(/page=second$/);
    expect(await doubleTap("button.primary", "[name=seat]")).toMatch(/page=widgets$/);
    expect(await page.locator(":checked").count()).toBe(0);
    expect(await doubleTap("footer a", "button.danger")).toMatch(/withdraw$/);
    expect(await survey.rows("participants")).toMatchObject([{ status: "started", next_page: "widgets" }]);
  });
});
