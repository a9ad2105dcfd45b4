import { expect, test } from "vitest";
import { accessibilityViolations, CHROMIUM, openPage } from "../../support/browser.js";
import { EVERYWHERE, pageOf, picturedStudy, shown } from "../../support/pictured-study.js";
import { startSurvey } from "../../support/survey.js";

test.skipIf(!CHROMIUM)("pictures stand in their places, fit a phone, and can be chosen", async () => {
  const survey = await startSurvey({}, { study: await picturedStudy(EVERYWHERE) });
  const page = await openPage({ viewport: { width: 320, height: 640 } });
  await page.goto((await survey.join()).url);
  const pictures = await page
    .locator("img")
    .evaluateAll((all) => all.map((img) => [img.alt, img.naturalWidth, img.getBoundingClientRect().right <= 320]));
  const descriptions = ["A shop", 'A "lamp"', "A colour", "A colour", "A star", "Green lamp", "Gold lamp", "A shade"];
  expect(pictures).toEqual(descriptions.map((alt) => [alt, 600, true]));
  expect(await page.getByAltText("A star").boundingBox()).toMatchObject({ width: 24, height: 16 });
  expect(await page.getByRole("deletion").innerText()).toBe("$20");
  expect(await page.content()).not.toMatch(/(red|blue)\.png/);
  expect(await page.innerText(".lead-in")).toContain("![Not ours](https://example.org/x.png)");
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByAltText("Gold lamp").click();
  await page.check("[name=like][value='4']");
  await page.click("button.primary");
  expect((await survey.participants())[0].answers.get("pick")).toBe("o1");
});

test.skipIf(!CHROMIUM).each([
  ["{said}", shown("red")],
  ["![Yours]{said}", "(red.png)"],
])("an answer that is quoted in %s never becomes a picture", async (text, word) => {
  const first = { ...pageOf([{ id: "word", type: "text", text: shown("red") }]), id: "first" };
  const pages = [first, pageOf([{ id: "like", text: "Nice?" }], { text })];
  const survey = await startSurvey(
    {},
    { study: await picturedStudy(pages, { draws: [{ id: "said", answer: "word" }] }) },
  );
  const page = await openPage();
  await page.goto((await survey.join()).url);
  await page.fill("[name=word]", word);
  await page.click("button.primary");
  expect(await page.innerText(".stimulus p")).toContain(word);
  expect(await page.locator("img").count()).toBe(0);
});
