import { expect, test } from "vitest";
import { CHROMIUM, openPage } from "../../support/browser.js";
import { EVERY_WIDGET, WIDGET_ITEMS } from "../../support/every-widget.js";
import { request } from "../../support/http.js";
import { startSurvey } from "../../support/survey.js";

const TOURS = { ...WIDGET_ITEMS[3], required: false };
const STUDY = { ...EVERY_WIDGET, sections: [{ id: "all", pages: [{ id: "rank", groups: [{ items: [TOURS] }] }] }] };

test("the libraries are served as modules under a base path, and nothing else of their packages is", async () => {
  const { server } = await startSurvey({}, { publicUrl: "https://lab.example/surveys" });
  const get = (name: string) => request(`${server.url}/assets/vendor/${name}`).buffer();
  expect((await get("sortable.js")).text).toContain("export default Sortable");
  expect((await get("sortable.core.esm.js")).status).toBe(404);
});

test.skipIf(!CHROMIUM)("an order is an answer once it is kept or dragged, until it is cleared", async () => {
  const survey = await startSurvey(STUDY);
  const page = await openPage({ reducedMotion: "reduce" });
  await page.goto((await survey.join()).url);
  const places = () => page.evaluate("[...document.querySelectorAll('select')].map(({ value }) => value).join()");
  await page.click("[data-field=tours_long] .name");
  expect(await places()).toBe(",,");
  await page.getByText("Keep this order").click();
  expect(await places()).toBe("1,2,3");
  await page.getByText("Clear the order").click();
  expect(await places()).toBe(",,");

  await page.getByLabel("Move down: The short one").click();
  expect(await page.getByRole("status").textContent()).toBe("The short one: place 2 of 3");
  await page.check("[name=tours_nonanswer]");
  expect(await places()).toBe(",,");

  const top = (await page.locator("[data-field=tours_short]").boundingBox())!;
  await page.hover("[data-field=tours_wet] .name");
  await page.mouse.down();
  await page.mouse.move(top.x + 200, top.y + 5, { steps: 5 });
  await page.waitForSelector("[data-field=tours_wet]:first-child");
  await page.mouse.up();
  await Promise.all([page.waitForSelector("[data-ended]"), page.click("button[type=submit]")]);
  expect(Object.fromEntries((await survey.participants())[0]!.answers)).toEqual({
    tours_wet: 1,
    tours_short: 2,
    tours_long: 3,
  });
});
