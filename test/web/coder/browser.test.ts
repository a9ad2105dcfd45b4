import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { PASSWORD, startCoding, textIn, verdictOn } from "../../coding/explained.js";
import { startMock } from "../../models/providers/mock-servers.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";

/** Each text with the keys that Ann and Bo press, and the judge's codes. 1 is Skill, 2 Record, 3 Warmth and 0 none. */
const PLAN: Record<string, { Ann: string; Bo: string; judge: string[] }> = {
  "First text.": { Ann: "1", Bo: "1", judge: ["Skill", "Warmth"] },
  "Second text.": { Ann: "12", Bo: "12", judge: ["Record"] },
  "Third text.": { Ann: "1", Bo: "0", judge: ["Skill"] },
  "Fourth text.": { Ann: "3", Bo: "23", judge: ["Warmth"] },
  "Fifth text.": { Ann: "2", Bo: "2", judge: ["Record", "Skill", "Warmth"] },
  "Sixth text.": { Ann: "0", Bo: "0", judge: [] },
};

const shownText = (page: Page) => page.locator("blockquote").innerText();
const ticked = (page: Page) =>
  page.locator("input[data-key]:checked").evaluateAll((boxes: any) => boxes.map(({ value }: any) => value));

async function leaveBy(page: Page, key: string) {
  await Promise.all([page.waitForEvent("load"), page.keyboard.press(key)]);
}

async function click(page: Page, name: string) {
  await Promise.all([page.waitForEvent("load"), page.locator("main").getByText(name, { exact: true }).click()]);
}

async function expectAccessible(page: Page) {
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(viewport.width);
    expect(await accessibilityViolations(page)).toEqual([]);
  }
}

async function withSixTexts() {
  const coding = await startCoding();
  await coding.write(Object.keys(PLAN).slice(0, 3));
  await coding.write(Object.keys(PLAN).slice(3));
  return coding;
}

describe.skipIf(!CHROMIUM)("in a browser", { timeout: 180_000 }, () => {
  test("two coders code by keyboard, and the researcher sees their agreement and settles the rest", {
    tags: "slow",
  }, async () => {
    const coding = await withSixTexts();
    const researcher = await openPage();
    await researcher.goto(`${coding.server.url}/admin/coding/${coding.study.id}`);
    await researcher.getByLabel("Password").fill(PASSWORD);
    await leaveBy(researcher, "Enter");
    await expectAccessible(researcher);
    await click(researcher, "Draw the subsample");

    for (const name of ["Ann", "Bo"] as const) {
      await researcher.getByLabel("A new coder’s name").fill(name);
      await click(researcher, "Make a link");
      const page = await researcher.context().browser()!.newPage();
      await page.goto(await researcher.locator(".coding-link").innerText());
      await click(page, "Start");
      for (const _ of Object.keys(PLAN)) {
        await page.keyboard.type(PLAN[await shownText(page)][name]);
        await leaveBy(page, "Enter");
      }
      expect(await page.locator("main").innerText()).toContain("6 of 6 coded");
    }

    // Counts of (both, Ann only, Bo only, neither): Skill 2, 1, 0, 3. Record 2, 0, 1, 3. Warmth 1, 0, 0, 5.
    const percent = (100 * (5 + 5 + 6)) / 18;
    const phi = ((2 * (2 * 3)) / Math.sqrt(3 * 3 * 2 * 4) + 1) / 3;
    const chance = (6 / 18) ** 2 + (12 / 18) ** 2;
    const kappa = (16 / 18 - chance) / (1 - chance);
    await click(researcher, "All codebooks");
    await click(researcher, "Open the 6 texts");
    const shown = await researcher.getByRole("row", { name: "All codes" }).locator(".number").allInnerTexts();
    expect(shown.map(Number)).toEqual([
      6,
      Number(percent.toFixed(1)),
      Number(phi.toFixed(2)),
      Number(kappa.toFixed(2)),
    ]);
    await expectAccessible(researcher);

    const mock = await startMock("compatible", (request) => verdictOn(request, ...PLAN[textIn(request)].judge));
    await coding.judge([mock.spec()]);
    expect(await coding.table("judge_accuracy")).toMatchObject([{ truth: "people", comparisons: 12 }]);

    await click(researcher, "Settle the next one");
    await expectAccessible(researcher);
    for (let left = 2; left > 0; left--) {
      // What both gave is ticked already. Ann's codes are chosen both times.
      const third = (await shownText(researcher)) === "Third text.";
      expect(await ticked(researcher)).toEqual(third ? [] : ["Warmth"]);
      if (third) await researcher.keyboard.press("1");
      await leaveBy(researcher, "Enter");
    }
    expect(await researcher.locator("main").innerText()).toContain("Agreed: 4. To settle: 0. Settled: 2.");

    const near = (value: number) => expect.closeTo(value, 12);
    expect(await coding.table("coder_agreement", { coder_b: "Bo", group: null })).toMatchObject([
      { percent_agreement: near(percent), phi: near(phi), kappa: near(kappa) },
    ]);
    // The judge gave 8 codes and people settled on 6, of which it found 5.
    expect(await coding.table("judge_accuracy", { truth: "settled" })).toMatchObject([
      {
        precision: near((1 / 2 + 1 + 1 + 1 + 1 / 3) / 5),
        recall: near((1 + 1 / 2 + 1 + 1 + 1) / 5),
        micro_precision: near(5 / 8),
        micro_recall: near(5 / 6),
      },
    ]);
  });

  test("a coder's pages are accessible, keep their work, and take keys only where they are meant", async () => {
    const coding = await withSixTexts();
    await coding.draw();
    const page = await openPage();
    const link = await coding.linkFor("Ann");
    await page.goto(link);
    await click(page, "Start");
    const first = await shownText(page);
    await leaveBy(page, "Enter");
    expect(await page.getByRole("alert").innerText()).toContain("Not saved");
    await page.keyboard.type("?");
    expect(await page.getByText("Exclude: Luck.").isVisible()).toBe(true);
    await expectAccessible(page);

    await page.keyboard.type("120");
    expect(await ticked(page)).toEqual(["yes"]);
    await page.keyboard.type("3");
    await page.getByLabel("Note").pressSequentially("1 or 2?");
    await leaveBy(page, "Control+Enter");
    await leaveBy(page, "ArrowLeft");
    expect([await shownText(page), await ticked(page)]).toEqual([first, ["Warmth"]]);
    expect(await page.getByLabel("Note").inputValue()).toBe("1 or 2?");

    await page.getByLabel("Keyboard shortcuts").uncheck();
    await page.keyboard.type("1");
    expect(await ticked(page)).toEqual(["Warmth"]);

    await page.goto(link);
    await expectAccessible(page);
    await click(page, "Continue");
    expect(await page.locator("h1").innerText()).toBe("Text 2 of 6");
    await page.goto(`${link}x`);
    await expectAccessible(page);
  });
});
