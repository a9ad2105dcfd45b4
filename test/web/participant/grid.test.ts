import { expect, test } from "vitest";
import { promptFor } from "../../../src/models/prompts/prompt.js";
import { differenceBetween } from "../../../src/study/differences.js";
import { promptRoles, promptVariants } from "../../../src/study/prompt-variants.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { smallStudy } from "../../support/study.js";
import { startSurvey } from "../../support/survey.js";

const AGREEMENT = ["Strongly disagree", "Disagree", "Somewhat disagree", "Neither", "Somewhat agree", "Agree", "Fully"];
const scales = {
  seven: { max: 7, labels: AGREEMENT },
  eleven: { min: 0, max: 10, ends: ["Not at all likely", "Extremely likely"], descending: true },
  hundred: { min: 0, max: 100, ends: ["Cold", "Warm"] },
};
const options = ["bus", "train"].map((id) => ({ id, label: `By ${id}` }));
const nonAnswers = [{ id: "dk", label: "Don't know" }];
const rated = (id: string, more = {}) => ({ id, text: `Statement ${id}`, scale: "seven", ...more });
const picked = (id: string, more = {}) => ({ id, text: `Trip ${id}`, type: "choice", options, ...more });
const pair = (make: typeof rated, id: string, more = {}) => [make(`${id}1`, more), make(`${id}2`, more)];
const studyOf = (items: object[], group: object = { grid: true }, changes = {}) => ({
  ...{ scales, scores: [], introduction: undefined, conditions: undefined, ...changes },
  sections: [{ id: "main", pages: [{ id: "matrix", groups: [{ ...group, items }] }] }],
});

test("each run of items with the same answers is a grid, and the others stay questions, in their order", async () => {
  const items = [
    ...[rated("a1"), rated("a2", { required: false }), rated("a3", { nonAnswers, reverse: true })],
    ...[rated("b1", { ends: ["Cold", "Warm"] }), rated("b2", { ends: ["Weak", "Strong"] })],
    rated("alone"),
    ...pair(rated, "c", { scale: "eleven" }),
    ...pair(picked, "d"),
    ...pair(picked, "e", { type: "multiple" }),
    ...pair(picked, "shuffled", { shuffle: true }),
    ...pair(picked, "other", { options: [...options, { id: "other", label: "Other", specify: true }] }),
    ...pair(rated, "many", { scale: "hundred" }),
    { id: "why", type: "text", text: "Why?" },
  ];
  const { document } = await (await startSurvey(studyOf(items))).join();
  const idsIn = (part) => [...part.querySelectorAll(".prompt")].map(({ id }) => id.replace("text-", "")).join(" ");
  expect([...document.querySelectorAll(".grid")].map(idsIn)).toEqual(["a1 a2 a3", "b1 b2", "c1 c2", "d1 d2", "e1 e2"]);
  expect(idsIn(document)).toBe(items.map(({ id }) => id).join(" "));
  expect([...document.querySelectorAll("fieldset .pole")].map(({ textContent }) => textContent).join()).toBe(
    "Cold,Warm,Weak,Strong",
  );
});

test("a grid is a new version that a correction can join, and changes no prompt", async () => {
  const [unset, off, on] = await Promise.all(
    [{}, { grid: false }, { grid: true }].map((group) => smallStudy(studyOf(pair(rated, "a"), group))),
  );
  expect([off.version === unset.version, on.version === unset.version]).toEqual([true, false]);
  expect(differenceBetween(unset, on)).toEqual({
    kind: "words",
    changes: [{ place: "the layout of page matrix", before: "list", after: "grid" }],
  });
  const { models } = on.definition;
  const setup = { role: promptRoles(models)[0]!, variant: promptVariants(models)[0]! };
  expect(promptFor(on, setup, "all", "a2")).toEqual(promptFor(unset, setup, "all", "a2"));
});

const ROWS = [
  ...[rated("a1", { nonAnswers }), rated("a2", { required: false, explain: "optional" }), rated("a3")],
  ...pair(rated, "b", { scale: "eleven", required: false, nonAnswers }),
  ...pair(rated, "c", { ends: ["Cold", "Warm"], nonAnswers }),
  ...pair(picked, "d", { type: "multiple", nonAnswers }),
];

for (const [language, tags] of [
  ["en", []],
  ["ar", ["slow"]],
] as const)
  test.skipIf(!CHROMIUM)(
    `in ${language}, every button is under its own label, also beside errors`,
    { tags },
    async () => {
      const survey = await startSurvey(studyOf(ROWS, { grid: true }, { language }));
      const page = await openPage();
      await page.goto((await survey.join()).url);
      await page.check("[name=a1][value=_dk]");
      await Promise.all([page.waitForSelector(".problems"), page.click("button[type=submit]")]);
      await page.waitForLoadState();
      expect(await page.isChecked("[name=a1][value=_dk]")).toBe(true);

      const misplaced = await page.locator(".grid input").evaluateAll((inputs) =>
        inputs.flatMap((input) => {
          const { left, right } = input.getBoundingClientRect();
          const above = [...input.closest(".grid")!.querySelector(".grid-labels")!.children].find((cell) => {
            const column = cell.getBoundingClientRect();
            return column.left <= left && right <= column.right;
          });
          const words = (element?: Element | null) => element?.textContent?.match(/\w+/g)?.sort().join(" ") ?? "";
          const own = words(input.parentElement).replace(/Cold|Warm/, "");
          const point = above?.querySelector(".point")?.textContent;
          const heading = point ? words(above?.querySelector(".name")) : words(above);
          const fits = point
            ? point === input.getAttribute("value") && own.endsWith(heading)
            : above && own === heading;
          return fits ? [] : input.outerHTML;
        }),
      );
      expect(misplaced).toEqual([]);
      expect(await page.locator(".grid-labels:visible").count()).toBe(4);
      expect(await accessibilityViolations(page)).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(DESKTOP.width);
    },
  );

test.skipIf(!CHROMIUM)(
  "without a script, a shuffled 8 x 7 grid fits a window, and stacks on a phone",
  { tags: ["slow"] },
  async () => {
    const ids = [..."abcdefgh"];
    const survey = await startSurvey(
      studyOf(
        ids.map((id) => rated(id)),
        { grid: true, shuffle: true },
      ),
    );
    const page = await openPage({ javaScriptEnabled: false });
    await page.goto((await survey.join()).url);
    const box = async (selector: string) => (await page.locator(selector).first().boundingBox())!;
    expect((await box(".grid")).height).toBeLessThan(500);
    await page.setViewportSize(PHONE);
    expect(await page.isVisible(".grid-labels")).toBe(false);
    expect((await box(".options .name")).width).toBeGreaterThan(50);
    await page.setViewportSize(DESKTOP);

    const shown = (await page.locator("legend").allInnerTexts()).map((text) => text.trim().at(-1));
    for (const row of ids.keys())
      for (const key of ["Tab", "Space", ...Array(row % 3).fill("ArrowRight")]) await page.keyboard.press(key);
    await Promise.all([page.waitForSelector("[data-ended]"), page.keyboard.press("Enter")]);
    expect((await survey.participants())[0]!.answers).toEqual(new Map(shown.map((id, row) => [id, 1 + (row % 3)])));
  },
);
