import { expect, test } from "vitest";
import { readNumber } from "../../../src/base/written-number.js";
import { accessibilityViolations, CHROMIUM, openPage } from "../../support/browser.js";
import { BUDGET } from "../../support/checked-items.js";
import { CONJOINT } from "../../support/conjoint-study.js";
import { EVERY_WIDGET } from "../../support/every-widget.js";
import { pseudo, translatedStudy } from "../../support/languages.js";
import { startSurvey } from "../../support/survey.js";

test("the digits of every script that Intl knows are read", () => {
  for (const numberingSystem of Intl.supportedValuesOf("numberingSystem")) {
    const written = (9876543210).toLocaleString("en", { numberingSystem, useGrouping: false });
    // Chinese numerals are letters, not digits.
    if (numberingSystem !== "hanidec")
      expect(readNumber(written), numberingSystem).toMatchObject({ plain: "9876543210" });
  }
  for (const written of ["\u061c-١٢٫٥", "-۱۲،۵"]) expect(readNumber(written)).toMatchObject({ plain: "-12.5" });
});

const rated = (id: string, more = {}) => ({ id, text: "The guide is right.", scale: "agreement", ...more });
const STUDY = {
  ...{ markdown: true, conditions: undefined, introduction: undefined, scores: [], fielding: { back: true } },
  scales: {
    agreement: { labels: ["Never", "Rarely", "Sometimes", "Often", "Always"], max: 5 },
    signed: { min: -3, max: 3, ends: ["Bad", "Good"] },
    ...EVERY_WIDGET.scales,
  },
  sections: [
    {
      id: "main",
      pages: [
        {
          id: "scales",
          groups: [
            { grid: true, items: [rated("row_1"), rated("row_2")] },
            {
              grid: true,
              items: ["pole_1", "pole_2"].map((id) => rated(id, { scale: "signed", ends: ["Cold", "Warm"] })),
            },
            {
              items: [
                rated("alone"),
                rated("signed", { scale: "signed" }),
                { id: "warmth", type: "slider", text: "How warm?", min: -50, max: 50, ends: ["Cold", "Warm"] },
                { id: "price", type: "number", text: "Which price?", min: -10, max: 99 },
                BUDGET,
              ],
            },
          ],
        },
        ...EVERY_WIDGET.sections[0].pages,
      ],
    },
    {
      id: "visas",
      conjoint: {
        ...CONJOINT,
        tasks: 1,
        rating: { ...CONJOINT.rating, scale: "agreement" },
        never: [],
        attributes: CONJOINT.attributes.toSpliced(1, 1),
      },
    },
  ],
};

test.skipIf(!CHROMIUM).for([1200, 375])(
  "in Arabic at %i px, scales rise to the left with their labels, and Arabic digits are stored as numbers",
  { tags: ["slow"] },
  async (width) => {
    const { link, participants } = await startSurvey({}, { study: await translatedStudy(["ar", "el"], STUDY) });
    const page = await openPage({ viewport: { width, height: 800 }, locale: "ar-EG" });
    const check = async (name: string) => {
      expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBe(width);
      expect(await accessibilityViolations(page)).toEqual([]);
    };
    const send = () => Promise.all([page.waitForNavigation(), page.click("main .button.primary")]);
    await page.goto(link);
    await check("choice");
    await send();
    await send();

    const often = `label:has-text("${pseudo("Often", "ar")}")`;
    for (const id of ["row_1", "row_2", "alone"]) await page.click(`${often}:has([name=${id}])`);
    for (const id of ["pole_1", "pole_2", "signed"]) await page.click(`label:has([name=${id}][value="-2"])`);
    const centre = async (selector: string) => {
      const box = await page.locator(selector).first().boundingBox();
      return box.x + box.width / 2;
    };
    const [low, high] = [await centre('[name=signed][value="-3"]'), await centre('[name=signed][value="3"]')];
    expect(low).toBeGreaterThanOrEqual(high);

    const slider = page.locator("input[type=range]");
    const track = await slider.boundingBox();
    await slider.click({ position: { x: 2, y: track.height / 2 } });
    expect(await page.inputValue("[name=warmth]")).toBe("50");
    const end = (label: string) => centre(`.slider-ends .name:text("${pseudo(label, "ar")}")`);
    expect(await end("Warm")).toBeLessThan(await end("Cold"));
    expect(await page.textContent("#hint-warmth")).toContain("\u200e-50");
    await page.fill("[name=warmth]", "-٢٥");
    expect(await slider.inputValue()).toBe("-25");
    await page.fill("[name=price]", "-٢٫٥");
    const boxes = await page.locator(".amounts input").all();
    for (const [index, amount] of ["١٬٠٠٠", "۳۰۰", "200"].entries()) await boxes[index].fill(amount);
    expect(await page.textContent(".sum strong")).toBe("1500");
    await check("scales");
    await send();
    expect(Object.fromEntries((await participants())[0].answers)).toMatchObject({
      ...{ row_1: 4, row_2: 4, alone: 4, pole_1: -2, signed: -2, warmth: -25, price: -2.5 },
      ...{ budget_rent: 1000, budget_food: 300, budget_fun: 200 },
    });

    await send();
    await check("widgets");
    for (const field of ["[name=mood]", "[name=seat]", "[name=sights_old]"]) await page.click(`label:has(${field})`);
    await page.click(".ranking .keep");
    await page.fill("[name=sure]", "٧٠");
    await page.fill("[name=story]", "كان يومًا طويلًا جدًا");
    await send();
    await page.waitForSelector(".profiles");
    await check("conjoint");
  },
);
