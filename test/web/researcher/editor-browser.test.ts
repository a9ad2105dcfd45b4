import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findStudyFile } from "../../../src/study/load.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { scratchFolder } from "../../support/scratch.js";
import { PASSWORD, startDashboard } from "./dashboard.js";

const SHOTS = process.env.TWINPANEL_SCREENSHOTS;

describe.skipIf(!CHROMIUM)("the editor in a browser", () => {
  test("a 2 x 2 study with a picture and a follow-up is built, published, answered, run and reported", {
    timeout: 400_000,
  }, async () => {
    const { admin, server, rows } = await startDashboard({}, { workspace: scratchFolder() });
    const page = await openPage();
    const errors: string[] = [];
    page.on("pageerror", ({ message }) => errors.push(message));
    const press = (name, role = "button") =>
      Promise.all([page.waitForEvent("load"), page.getByRole(role, { name, exact: true }).first().click()]);
    const open = (name) => press(name, "link");
    const field = (name) => page.getByLabel(name, { exact: true }).first();
    const inspect = async (name) => {
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        if (SHOTS) await page.screenshot({ path: `${SHOTS}/${name}-${viewport.width}.png`, fullPage: true });
        expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
      }
      expect(await accessibilityViolations(page), name).toEqual([]);
    };

    await page.goto(admin);
    await page.getByLabel("Password").fill(PASSWORD);
    await press("Sign in");
    await open("New study");
    await field("Title").fill("Blame");
    await inspect("new");
    await press("Create");
    await field("Consent text").fill("You read one story. You may stop at any time.");
    for (const [id, levels] of [
      ["agent", "Nurse\nRobot"],
      ["harm", "Mild\nSevere"],
    ]) {
      await open("Conditions");
      await press("Add factor");
      await field("Id (its name in the data)").fill(id);
      await page.getByLabel("Add levels, one a line").fill(levels);
      await press("Add level");
    }
    await inspect("factor");

    await open("Page page_1");
    await field("Text").fill("A {agent} gives the wrong pill, which does {harm} harm.");
    await page
      .getByLabel("Add questions, one a line")
      .fill("They are to blame.\nThey should be replaced.\nWho should replace them?");
    await press("Add questions");
    const picture = readFileSync(findStudyFile("pma").replace("study.yaml", "pictures/a100.png"));
    await page
      .getByLabel("Upload a picture")
      .setInputFiles({ name: "ward.png", mimeType: "image/png", buffer: picture });
    await page.locator(".remarks .error").getByText("is missing").waitFor();
    await field("Description for those who cannot see it").fill("A ward");
    await page.frameLocator("iframe").getByAltText("A ward").waitFor();
    expect(await page.locator("#view pre").innerText()).toContain(
      "A Nurse gives the wrong pill, which does Mild harm.",
    );
    await inspect("page");

    await open("q1_3: Who should replace them?");
    await field("Type").selectOption("text");
    await page.getByLabel("Max length").waitFor({ state: "attached" });
    const showIf = page.getByRole("group", { name: "Show only if" });
    await showIf.getByLabel("Rule 1 is about").selectOption("item:q1_2");
    await showIf.getByLabel("Test of rule 1").selectOption("is at least");
    await showIf.getByLabel("Answers of rule 1").fill("4");
    await page.locator("#view").getByText("Shown with every follow-up").waitFor();
    await inspect("item");
    await open("Publish…");
    await inspect("publish");
    await press("Publish");

    const home = page.url();
    await press("Open to participants");
    await page.goto(`${server.url}/s/blame`);
    await press("I agree and want to take part");
    expect(
      await page.getByAltText("A ward").evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).toBeGreaterThan(0);
    for (const group of await page.getByRole("radiogroup").or(page.locator("fieldset")).all())
      await group.getByText("Strongly agree").click();
    await Promise.all([page.waitForEvent("load"), page.locator("button[type=submit]").last().click()]);
    await page.getByLabel("Who should replace them?").fill("A pharmacist");
    await press("Finish");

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
      "q1_1=5",
      "q1_2=5",
      "q1_3=A pharmacist",
    ]);
    expect(errors).toEqual([]);
  });
});
