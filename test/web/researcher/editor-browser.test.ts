import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { findStudyFile, loadStudy } from "../../../src/study/load.js";
import { LINKED } from "../../editor/linked-study.js";
import { CHROMIUM } from "../../support/browser.js";
import { startEditor } from "./editing.js";
import { editorInBrowser } from "./editor-browser.js";

const picture = (name) => ({
  ...{ name: `${name}.png`, mimeType: "image/png" },
  buffer: readFileSync(findStudyFile("pma").replace("study.yaml", `pictures/${name}.png`)),
});
const idsOn = ({ groups }) => groups.flatMap(({ items }) => items.map(({ id }) => id));

describe.skipIf(!CHROMIUM)("the editor in a browser", () => {
  test("the manual's walk-through ends in a study that people and models can take", {
    tags: ["slow"],
    timeout: 400_000,
  }, async () => {
    const { admin, server, rows } = await startEditor();
    const { page, errors, field, leave, open, press, type, choose, tick, saved, inspect } =
      await editorInBrowser(admin);
    await open("New study");
    await field("Title").fill("Blame");
    await inspect("new");
    await leave("Create");
    await inspect("basics");
    await type("Consent text", "You read one story. You may stop at any time.");

    await open("Conditions");
    for (const [name, levels] of [
      ["Agent", "nurse\nrobot"],
      ["Harm", "mild\nsevere"],
    ]) {
      await field("Name of a new factor").fill(name);
      await field("Its levels, one a line").fill(levels);
      await press("Add factor");
    }
    await inspect("design");

    await open("1. Empty page");
    await inspect("empty-page");
    await field("Text").fill("A  gives the wrong pill.");
    await field("Text").evaluate((text) => text.setSelectionRange(2, 2));
    await choose("Insert into the text", "{agent}: the level of Agent");
    await choose("For whom Text", "Differs by Harm");
    await type("mild: Text", "A {agent} gives the wrong pill, which causes a rash.");
    await type("severe: Text", "A {agent} gives the wrong pill, which causes a stroke.");
    await page.frameLocator("iframe").getByText("A nurse gives the wrong pill, which causes a stroke.").waitFor();
    await page.getByText("Add a picture").click();
    await choose("For whom Picture", "Differs by Agent");
    await field("nurse: Picture").setInputFiles(picture("andy")).then(saved);
    await field("robot: Picture").setInputFiles(picture("nao")).then(saved);
    await type("Description for those who cannot see it", "The {agent}");
    await field("New questions, one a line").fill("They are to blame.\nThey should be replaced.\nThey did their best.");
    await press("Add questions");
    await tick("Reverse-scored q3");
    await field("Tick all questions").check();
    await field("With the ticked questions").selectOption({ label: "Make a score of them" });
    await field("Its name").fill("Blame");
    await inspect("page");
    await press("Apply");

    await field("New questions, one a line").fill("Who should replace them?");
    await field("Answered by: the new questions").selectOption({ label: "Text entry" });
    await press("Add questions");
    await choose("Add a rule… Show only if", "q2: They should be replaced.");
    await type("At least Show only if", "4");
    await page.locator("#view").getByText("Shown with every follow-up").waitFor();
    await inspect("question");
    await open("Publish…");
    await inspect("publish");
    await leave("Publish");

    const home = page.url();
    await leave("Open to participants");
    await page.goto(`${server.url}/s/blame`);
    await leave("I agree and want to take part");
    expect(
      await page.getByAltText(/^The (nurse|robot)$/).evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBeGreaterThan(0);
    for (const group of await page.getByRole("radiogroup").or(page.locator("fieldset")).all())
      await group.getByText("Strongly agree").click();
    await Promise.all([page.waitForEvent("load"), page.locator("button[type=submit]").last().click()]);
    await page.getByLabel("Who should replace them?").fill("A pharmacist");
    await leave("Finish");

    await page.goto(`${home}/runs/new`);
    await page.locator("[name=provider]").first().selectOption("simulated");
    await page.locator("[name=name]").first().fill("trial");
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: /^Estimate/ }).click()]);
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: /^Start/ }).click()]);
    await page.locator("#state .tag").getByText("Finished").waitFor({ timeout: 120_000 });
    await page.goto(`${home}/report/page`, { timeout: 120_000 });

    expect(await page.locator("body").innerText()).toMatch(
      /Blame.*include simulated models.*included .*1 participant/s,
    );
    const stored = await rows("answers");
    expect(stored.map(({ item, value }) => `${item}=${value}`).sort()).toEqual([
      "q1=5",
      "q2=5",
      "q3=5",
      "q4=A pharmacist",
    ]);
    expect(
      server.context.studies.get("blame").scores.map(({ id, items }) => [id, items.map(({ reverse }) => reverse)]),
    ).toEqual([["blame", [false, false, true]]]);
    expect(errors).toEqual([]);
  });

  test("questions move by dragging and by keyboard, also to another page", async () => {
    const { admin, draft } = await startEditor();
    const { page, errors, named, saved } = await editorInBrowser(admin);
    await page.goto(`${admin}/edit/small?at=sections.0.pages.0`);
    const pages = async () => (await draft()).sections[0].pages.map((one) => (one.groups ? idsOn(one) : []));
    const drag = async (handle, target, y) => {
      const [from, to] = [await handle.boundingBox(), await target.boundingBox()];
      await page.mouse.move(from.x + 4, from.y + 4);
      await page.mouse.down();
      await page.mouse.move(to.x + 20, to.y + y, { steps: 8 });
      await page.waitForTimeout(200);
      await page.mouse.up();
      await page.waitForTimeout(50).then(saved);
    };

    await drag(page.locator(".handle").nth(1), page.locator(".w-entry").first(), 6);
    expect(await pages()).toEqual([["trust_2", "trust_1"], ["trust_3"]]);
    await named("button", "Move down trust_2").focus();
    for (let press = 0; press < 2; press++) await page.keyboard.press("Enter").then(saved);
    expect(await pages()).toEqual([["trust_1"], ["trust_2", "trust_3"]]);
    expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("Move down trust_2");
    await drag(page.locator(".handle").nth(1), page.locator(".outline [data-page]").first(), 8);
    expect([await pages(), errors]).toEqual([[["trust_1", "trust_3"], ["trust_2"]], []]);
  });

  test("a failed save stays in view and is tried again, and deleting asks first", async () => {
    const { admin, draft } = await startEditor();
    const { page, field, named, saved } = await editorInBrowser(admin);
    await page.goto(`${admin}/edit/small?at=sections.0.pages.0`);
    await page.setViewportSize({ width: 1280, height: 400 });
    // The first try arrives, but its answer is lost.
    await page.route("**/edit/small?*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await field("Question trust_2").fill("Is it kind?");
    await field("Question trust_2").blur();
    const status = page.getByText(/^Not saved\. The server does not answer/);
    expect([(await status.boundingBox()).y < 60, await page.evaluate("scrollY > 200")]).toEqual([true, true]);
    await saved();

    await named("button", "Delete trust_2").click();
    await page.locator("dialog li").first().waitFor();
    expect(await page.locator("dialog li").allInnerTexts()).toEqual([
      expect.stringMatching(/^Score “trust” loses “trust_2”/),
    ]);
    await named("button", "Leave it as it is").click().then(saved);
    expect((await draft()).sections[0].pages[0].groups[0].items[1].text).toBe("Is it kind?");
    await named("button", "Delete trust_2").click();
    await named("button", "Go ahead").click().then(saved);
    expect((await draft()).scores[0].items).toEqual(["trust_1", "trust_3"]);

    await field("New questions, one a line").fill("One\nTwo\nThree");
    await named("button", "Add questions").click().then(saved);
    await named("button", "Delete q1").dblclick({ delay: 150 }).then(saved);
    expect(idsOn((await draft()).sections[0].pages[0])).toEqual(["trust_1", "q2", "q3"]);
  });

  test("every screen fits both widths, and axe finds nothing", { tags: ["slow"], timeout: 400_000 }, async () => {
    const { admin, create, drafts } = await startEditor({ study: await loadStudy("pma") });
    const { page, errors, named, inspect } = await editorInBrowser(admin);
    const conjoint = {
      ...{
        tasks: 3,
        profiles: 2,
        choice: { id: "hire", text: "Whom would you hire?" },
        rating: { id: "fit", text: "{profile} fits." },
      },
      attributes: [
        { id: "age", label: "Age", values: [25, 45, 65] },
        { id: "degree", label: "Degree", values: ["None", "Doctorate"] },
      ],
      never: [{ age: 25, degree: "Doctorate" }],
    };
    const todo = [{ kind: "changed", text: "Its answers are no longer red.", items: ["pet"] }];
    const fielding = { ...LINKED.fielding, panels: [{ id: "prolific", type: "prolific" }] };
    await create("linked");
    await drafts.save(
      await drafts.open("linked"),
      stringify({ ...LINKED, todo, fielding, sections: [...LINKED.sections, { id: "jobs", conjoint }] }),
      "fill",
    );
    const screens = {
      linked: `todo design pages demographics.0 sections.0.pages.0.groups.0.items.3 sections.0.pages.1.groups.0.items.1 sections.0.pages.1.groups.0.items.3 sections.1 sections.2 scales scores.0 recruiting analysis models other`,
      pma: "design introduction sections.1 sections.1.pages.0 scores.2",
    };
    for (const [study, addresses] of Object.entries(screens))
      for (const at of addresses.split(" ")) {
        await page.goto(`${admin}/edit/${study}?at=${at}`);
        await inspect(`${study}-${at}`);
        await page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true })");
        await inspect(`${study}-${at}-unfolded`);
      }
    await page.goto(`${admin}/edit/linked?at=sections.0.pages.0`);
    await named("button", "Delete pet").click();
    await page.locator("dialog li").first().waitFor();
    await inspect("question-about-losses");
    expect(errors).toEqual([]);
  });
});
