import { describe, expect, test } from "vitest";
import { accessibilityViolations, CHROMIUM, openPage } from "../../support/browser.js";
import { CONJOINT, conjointStudy } from "../../support/conjoint-study.js";
import { startSurvey } from "../../support/survey.js";

const NARROW = { width: 320, height: 640 };
const MARKUP = "<b>Bold</b> | *starred*";
const attributes = [
  ...CONJOINT.attributes,
  { id: "reason", label: "Reason for the application", values: ["Familienzusammenführungsantrag", MARKUP] },
];

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  test.each([2, 3])(
    "%i profiles are a table that fits a narrow phone, and are answered without scripts",
    async (count) => {
      const profiles = ["Applicant A", "Applicant B", "Applicant C"].slice(0, count);
      const survey = await startSurvey({}, { study: await conjointStudy({ profiles, attributes }) });
      const { url } = await survey.join();
      const checked = await openPage({ viewport: NARROW });
      await checked.goto(url);
      expect(await accessibilityViolations(checked)).toEqual([]);
      expect(await checked.evaluate("document.documentElement.scrollWidth")).toBe(320);

      const page = await openPage({ viewport: NARROW, javaScriptEnabled: false });
      await page.goto(url);
      const seen: string[][] = [];
      for (let task = 1; task <= 3; task++) {
        expect(await page.getByRole("columnheader").allInnerTexts()).toEqual(profiles);
        const row = page.getByRole("row", { name: /^Reason/ }).getByRole("cell");
        seen.push(await row.allInnerTexts());
        // Each value stands under its profile's name, and all are equally wide.
        const boxes = async (cells) =>
          Promise.all((await cells.all()).map(async (cell) => Math.round((await cell.boundingBox()).x)));
        expect(await boxes(row)).toEqual(await boxes(page.getByRole("columnheader")));
        await page.getByLabel("Applicant B", { exact: true }).check();
        for (let profile = 1; profile <= count; profile++)
          await page.check(`[name=rate_${task}_${profile}][value='4']`);
        await page.click("button.primary");
      }
      const [{ status, answers, draws }] = await survey.participants();
      expect([status, answers.get("pick_3"), answers.size]).toEqual(["complete", "2", 3 + 3 * count]);
      expect(seen).toEqual(
        seen.map((row, task) => row.map((_, profile) => draws.get(`reason_${task + 1}_${profile + 1}`))),
      );
      expect(seen.flat()).toContain(MARKUP);
    },
  );
});
