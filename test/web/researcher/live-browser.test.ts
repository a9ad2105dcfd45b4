/** Pages that change by themselves, while someone is pressing their controls. */
import type { Locator, Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { addJob, changeJob } from "../../../src/store/dashboard/jobs.js";
import { CHROMIUM, openPage } from "../../support/browser.js";
import { scratchFolder } from "../../support/scratch.js";
import { HOME, PASSWORD, startDashboard } from "./dashboard.js";

async function signIn(admin: string, path: string): Promise<Page> {
  const page = await openPage();
  await page.goto(admin + HOME);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Overview" }).waitFor();
  await page.goto(admin + HOME + path);
  return page;
}

/** A page on a job that exists only as a row, so that the test decides when it changes. */
async function watchJob(path: string) {
  const { admin, store, server, rows } = await startDashboard();
  const time = () => server.context.now().toISOString();
  const job = { study: "small", command: "run", title: "The job", simulated: 0, form: "{}", output: "" } as const;
  await store.write((db) => addJob(db, { ...job, started_at: time(), active_at: time(), stop_requests: 0 }));
  const page = await signIn(admin, path);
  async function change() {
    const progress = JSON.stringify({ done: 7, total: 12, unanswered: 0 });
    await store.write((db) => changeJob(db, 1, { progress, waiting: "It waits.", active_at: time() }));
    await page.waitForResponse(async (response) => (await response.text()).includes("7 of 12"));
    await twoFrames(page);
  }
  return { page, change, stopRequests: async () => (await rows("jobs"))[0].stop_requests };
}

const twoFrames = (page: Page) =>
  page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");

async function pressDuring(control: Locator, meanwhile: () => Promise<unknown>) {
  await control.hover();
  await control.page().mouse.down();
  await meanwhile();
  await control.page().mouse.up();
}

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  test("Stop counts though the page changes during the press, and a second click gives up no reply", async () => {
    const { page, change, stopRequests } = await watchJob("/runs/1");

    await pressDuring(page.getByRole("button", { name: "Stop" }), change);
    await page.getByRole("button", { name: "Stop without waiting" }).waitFor();
    await page.mouse.down();
    await page.mouse.up();
    await twoFrames(page);

    expect(await stopRequests()).toBe(1);
  });

  test("Stop counts though the page changes while the space bar is down", async () => {
    const { page, change, stopRequests } = await watchJob("/runs/1");
    await page.getByRole("button", { name: "Stop" }).focus();

    await page.keyboard.down("Space");
    await change();
    await page.getByText("It waits.").waitFor();
    await page.keyboard.up("Space");

    await page.getByRole("button", { name: "Stop without waiting" }).waitFor();
    expect(await stopRequests()).toBe(1);
  });

  test("a link in a list that changes during the press is followed", { tags: ["slow"] }, async () => {
    const { page, change } = await watchJob("/runs");

    await pressDuring(page.getByRole("link", { name: "The job" }), change);

    await page.waitForURL(/runs\/1$/);
    expect(await page.locator("#state").innerText()).toContain("7 of 12");
  });

  test("the editor's Publish link is followed though pressing it begins a save", async () => {
    const { admin } = await startDashboard({}, { workspace: scratchFolder() });
    const page = await signIn(admin, "");
    await page.goto(admin);
    await page.getByRole("link", { name: "New study" }).click();
    await page.getByLabel("Title", { exact: true }).fill("Blame");
    await page.getByRole("button", { name: "Create" }).click();
    await page.getByLabel("Consent text").waitFor();
    // No pause in the typing ever ends, so only leaving the field saves it.
    await page.evaluate("window.realTimeout = setTimeout; setTimeout = (call, ms) => ms ? 0 : realTimeout(call)");
    await page.getByLabel("Consent text").fill("You may stop at any time.");
    const saved = page.waitForEvent("requestfinished", (request) => request.method() === "POST");

    await pressDuring(page.getByRole("link", { name: "Publish…" }), () => saved.then(() => twoFrames(page)));

    await page.waitForURL(/publish$/);
    expect(await page.locator("main").innerText()).toContain("Publish");
  });
});
