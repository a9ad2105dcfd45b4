import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { startPreview } from "../../../src/humans/enrolment.js";
import { setRecruitmentState } from "../../../src/humans/recruitment.js";
import { loadStudy } from "../../../src/study/load.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { onPostgres } from "../../support/store.js";
import { EVERY_ITEM, PROLIFIC, startSurvey } from "../../support/survey.js";

async function send(page: Page, act = () => page.click("button[type=submit]")) {
  await Promise.all([page.waitForEvent("load"), act()]);
}

/** The elements that stick out of the window, and the labels whose words stick out of them. */
function overflowing(page: Page): Promise<string[]> {
  return page.evaluate(`[...document.querySelectorAll("body *:not(.visually-hidden)")].filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    return left < 0 || right > innerWidth || (element.matches("label") && element.scrollWidth > element.clientWidth);
  }).map((element) => element.outerHTML.slice(0, 80))`);
}

describe.skipIf(!CHROMIUM || onPostgres)("in Chromium", () => {
  for (const [name, options, tags] of [
    ["a phone without JavaScript", { viewport: PHONE, javaScriptEnabled: false }, []],
    ["a desktop", { viewport: DESKTOP }, ["slow"]],
  ] as const)
    test(`on ${name}, the stored answers are those clicked, with no cookie and no third party`, { tags }, async () => {
      const survey = await startSurvey({}, { study: await loadStudy("pma") });
      const page = await openPage({ ...options, reducedMotion: "reduce" });
      const requests: { url: string; referrer?: string }[] = [];
      page.on("request", (request) => requests.push({ url: request.url(), referrer: request.headers().referer }));
      const random = seededRandom("clicks");
      const clicked = new Map<string, number>();

      await page.goto(survey.link);
      await send(page);
      await page.getByLabel("Woman").check();
      await page.getByLabel("How old").fill("21");
      await send(page);
      while (await page.locator("form").count()) {
        for (const group of await page.getByRole("radiogroup").all()) {
          const point = Math.floor(random() * 7);
          const label = survey.study.definition.scales.agreement!.labels[point]!;
          await group.getByText(label, { exact: true }).click({ force: true });
          clicked.set((await group.locator("input").first().getAttribute("name"))!, point + 1);
        }
        await send(page);
      }

      expect(clicked.size).toBe(82);
      expect(await survey.participants()).toMatchObject([
        {
          status: "complete",
          answers: clicked,
          demographics: { gender: "female", age: 21 },
          stratum: "female/under 25",
        },
      ]);
      expect(await page.context().cookies()).toEqual([]);
      expect(requests.filter(({ url, referrer }) => referrer || !url.startsWith(survey.server.url))).toEqual([]);
    });

  for (const width of [320, DESKTOP.width])
    test(`at ${width} px every kind of page fits and passes axe`, { tags: "slow" }, async () => {
      const study = await loadStudy("pma");
      const pma = await startSurvey({}, { study });
      const panels = [PROLIFIC, { id: "codes", type: "code" }];
      const mixed = await startSurvey({ sections: EVERY_ITEM, scores: [], fielding: { panels } });
      const page = await openPage({ viewport: { width, height: 700 } });
      const inspect = async (url?: string) => {
        if (url) await page.goto(url);
        const faults = [...(await accessibilityViolations(page)), ...(await overflowing(page))];
        expect(faults, await page.title()).toEqual([]);
      };

      await inspect(pma.server.url);
      await inspect(`${pma.link}/p/${await startPreview(pma.store, study, "nao")}`);
      const person = await (await pma.arrive()).post();
      for (let step = 0; step < 5; step++, await person.answer()) await inspect(person.url);
      await send(page);
      await inspect();
      await inspect(`${person.url}/withdraw`);
      await page.click("summary");
      await inspect();
      await inspect((await person.withdraw()).url);
      await inspect(`${pma.link}/p/unknown`);

      const other = await (await mixed.join()).answer();
      await inspect(other.url);
      await send(page);
      await inspect();
      await inspect((await other.finish()).url);
      await inspect((await mixed.join("?PROLIFIC_PID=minor", { age: 12 })).url);
      await inspect(`${mixed.link}?PROLIFIC_PID=minor`);
      await inspect(`${mixed.link}/declined?PROLIFIC_PID=other`);
      await setRecruitmentState(mixed.store, "small", "paused");
      await inspect(mixed.link);

      for (const [id, query] of Object.entries({ morallens: "", precios: "?lang=es" })) {
        const survey = await startSurvey({}, { study: await loadStudy(id) });
        await inspect(survey.link);
        await inspect((await survey.join(query)).url);
      }
    });

  test("at 320 px all seven points are in sight together, and equally large", async () => {
    const survey = await startSurvey({}, { study: await loadStudy("pma") });
    const page = await openPage({ viewport: { width: 320, height: 568 } });
    await page.goto((await (await survey.join()).answer()).url);
    const question = page.getByRole("radiogroup").first();

    const points = await Promise.all((await question.locator("label").all()).map((label) => label.boundingBox()));

    expect(points).toHaveLength(7);
    expect(new Set(points.map((box) => `${box!.width} by ${box!.height}`)).size).toBe(1);
    expect((await question.boundingBox())!.height).toBeLessThan(568);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
  });

  test("on a phone, a story's second page looks different from its first, and the way to be paid is in sight", {
    tags: ["slow"],
  }, async () => {
    const page = await openPage({ viewport: PHONE });
    const bottomOf = async (selector: string) => {
      const { y, height } = (await page.locator(selector).boundingBox())!;
      return y + height;
    };
    const person = await (await startSurvey({}, { study: await loadStudy("pma") })).join();
    await page.goto((await (await person.answer()).answer()).url);
    const firstTime = await bottomOf(".stimulus img");
    await page.goto((await person.answer()).url);
    expect(await bottomOf(".stimulus img")).toBeLessThan(firstTime - 50);

    const paid = await startSurvey({ debriefing: "Thank you. ".repeat(400), fielding: { panels: [PROLIFIC] } });
    await page.goto((await (await paid.join("?PROLIFIC_PID=one")).finish()).url);
    expect(await bottomOf("#exit")).toBeLessThan(PHONE.height);
  });

  test("going back to the consent page and agreeing again does not undo a screen-out", async () => {
    const survey = await startSurvey();
    const page = await openPage();
    await page.goto(survey.link);
    await send(page);
    await page.getByLabel("Your age").fill("15");
    await send(page);

    while (page.url() !== survey.link) await page.goBack();
    await send(page);

    expect(await page.textContent("h1")).toBe("This study is not for you");
    expect(await survey.rows("participants")).toHaveLength(1);
  });

  test("a page can be answered and mended from the keyboard alone", async () => {
    const survey = await startSurvey({ sections: EVERY_ITEM, scores: [] });
    const page = await openPage();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.goto((await (await survey.join()).answer()).url);

    await press("Tab", "Space", "ArrowRight", "ArrowRight", "Tab", "Tab", "Tab", "Tab", "Space", "Tab", "x", "Tab");
    await send(page, () => press("Tab", "Tab", "Enter"));
    await page.waitForSelector(".problems:focus");
    await press("Tab", "Enter");
    await page.waitForSelector("#field-tip:focus");
    await press("7", "Enter");
    await page.waitForSelector("#field-remark:focus");
    await send(page, () => press("Tab", "Enter"));

    expect(Object.fromEntries((await survey.participants())[0]!.answers)).toEqual({ rating: 3, pick: "short", tip: 7 });
  });

  test("a declared study counts how often the window loses focus, also across a refused page", async () => {
    const disclosure = "We count how often you leave this window.";
    const survey = await startSurvey({
      consent: disclosure,
      fielding: { quality: { focusLoss: { disclosure, maxTimes: 1 } } },
    });
    const page = await openPage();
    const leave = () => page.evaluate("dispatchEvent(new Event('blur'))");
    await page.goto((await (await survey.arrive()).post()).url);
    await leave();
    await send(page);
    await leave();
    await page.getByLabel("Your age").fill("30");
    await send(page);

    expect(await survey.rows("saved_pages")).toMatchObject([{ focus_losses: 2 }]);
  });
});
