import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { startMock } from "../../models/providers/mock-servers.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { SMALL_STUDY } from "../../support/study.js";
import { EVERY_ITEM, PROLIFIC } from "../../support/survey.js";
import { CODING, HOME, MODELS, PASSWORD, simulatedRun, startDashboard } from "./dashboard.js";

const SLOW_MS = 400_000;

async function signIn(admin: string): Promise<Page> {
  const page = await openPage();
  page.setDefaultTimeout(90_000);
  await page.goto(admin + HOME);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Overview" }).waitFor();
  return page;
}

const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();
const visit = (page: Page, name: string) =>
  page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
const menuOf = (page: Page) => page.locator(".menu a").evaluateAll((links) => links.map((link: any) => link.href));

/** With everything unfolded, at both widths. */
async function expectAccessible(page: Page, url?: string) {
  if (url) await page.goto(url);
  await page.locator("details").evaluateAll((all) => all.forEach((details) => void details.setAttribute("open", "")));
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    const where = `${page.url()} at ${viewport.width} px`;
    expect.soft(await accessibilityViolations(page), where).toEqual([]);
    expect.soft(await page.evaluate("document.documentElement.scrollWidth"), where).toBe(viewport.width);
  }
}

describe.skipIf(!CHROMIUM)("in Chromium", { timeout: SLOW_MS }, () => {
  test("a researcher goes from a preview, through recruiting and a run, to the report and a download", {
    tags: ["slow"],
  }, async () => {
    const { admin, join } = await startDashboard();
    const page = await signIn(admin);
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));

    await visit(page, "Preview");
    const [preview] = await Promise.all([page.waitForEvent("popup"), press(page, /^c /)]);
    await preview.getByText("You may stop at any time.").waitFor();
    await preview.close();

    await visit(page, "Recruiting");
    await page.getByLabel("Finished participants wanted").fill("2");
    await press(page, "Set target");
    await page.getByText("The target is 2 participants.").waitFor();

    await visit(page, "Overview");
    await page.getByText("Nobody has taken part yet").waitFor();
    for (const trust_1 of [1, 5]) await (await join()).finish({ trust_1 });
    await page.getByText("2 of 2 have finished").waitFor();

    await visit(page, "Runs");
    await page.getByRole("link", { name: "New run" }).click();
    await page.getByLabel("Model's name").fill("first");
    await press(page, "Add another model");
    await page.keyboard.type("second");
    await page.keyboard.press("Enter");
    expect(await page.locator("#estimate tfoot td").first().textContent()).toBe("24");
    await press(page, "Start");
    await page.getByRole("link", { name: "Read the report" }).click();
    await page
      .frameLocator("iframe")
      .getByText(/include simulated models/)
      .first()
      .waitFor();

    await visit(page, "Downloads");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download Word" }).click(),
    ]);
    expect(download.suggestedFilename()).toMatch(/^small-simulated-docx\.zip$/);

    await press(page, "Sign out");
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
    expect(faults).toEqual([]);
  });

  test("a file is chosen once, and imported by the drafted map as the researcher edited it", async () => {
    const { admin, participants } = await startDashboard({
      conditions: SMALL_STUDY.conditions.slice(0, 2),
      demographics: [],
      fielding: { strata: [], eligibility: [] },
    });
    const page = await signIn(admin);
    await visit(page, "Import");
    const buffer = readFileSync(new URL("../../fixtures/imports/google-forms.csv", import.meta.url));
    await page.getByLabel("File, with a row").setInputFiles({ name: "réponses.csv", mimeType: "text/csv", buffer });
    await press(page, "Check the file");
    await page.getByText("Would import 2 participants").waitFor();
    await expectAccessible(page);

    const map = page.getByLabel("The map ties");
    const drafted = await map.inputValue();
    await map.fill(`${drafted}\nnonsense: 1\n`);
    await press(page, "Import 2 participants");
    expect(await page.getByRole("alert").textContent()).toContain("nonsense");
    await map.fill(`${drafted}\nmissing: [Sometimes]\n`);
    await press(page, "Check with this map");
    await page.getByText("Would import 2 participants").waitFor();
    expect(await participants()).toEqual([]);
    await press(page, "Import 2 participants");
    await page.getByRole("link", { name: "See the participants" }).click();

    await page.getByRole("link", { name: "Everyone 2" }).waitFor();
    expect((await participants()).map(({ answers }) => [...answers.values()].sort())).toEqual([
      [1, 5],
      [2, 4],
    ]);
  });

  test("every page meets WCAG 2.2 AA and fits a phone while the study is empty", { tags: "slow" }, async () => {
    const { admin } = await startDashboard({ consent: "Ask [your name].", coding: CODING });
    const stranger = await openPage();
    await expectAccessible(stranger, admin);
    const page = await signIn(admin);
    const others = ["", "/nowhere", `${HOME}/participants/assignments`].map((path) => admin + path);
    for (const url of [...(await menuOf(page)), ...others]) await expectAccessible(page, url);
  });

  test("every page meets WCAG 2.2 AA and fits a phone when it is full", { tags: "slow" }, async () => {
    const fielding = { target: 20, panels: [PROLIFIC], quality: { speeding: { minSeconds: 60 } } };
    const options = { environment: { OPENAI_API_KEY: "unused", OPENAI_BASE_URL: (await startMock("openai")).url } };
    const { admin, researcher, store, study, join } = await startDashboard(
      { fielding, models: MODELS, coding: CODING },
      options,
    );
    await simulateParticipants(store, study, { finishers: 12 });
    const person = await (await join("?PROLIFIC_PID=one")).finish();
    await join("?PROLIFIC_PID=two");
    await researcher.post(`${HOME}/participants/override?id=${person.id}`, {
      verdict: "include",
      reason: "Known to us",
    });
    await (await researcher.start(`${HOME}/protocol`, simulatedRun())).ending();
    await (
      await researcher.start(`${HOME}/judges`, {
        ...simulatedRun("judge"),
        codebook: "reasons",
        writer: "simulated:a",
        repeats: 1,
      })
    ).ending();
    await researcher.post("/coding/small/draw", { codebook: "reasons" });
    const round = (await researcher.open("/coding/small")).document
      .querySelector("main a[href*='/coding/small/']")
      .getAttribute("href");

    const page = await signIn(admin);
    const others = [
      "/participants/assignments",
      `/participants/record?id=${person.id}`,
      "/protocol/1",
      "/protocol/new?again=1",
      "/judges/new",
      "/report/page",
    ];
    for (const url of [
      ...(await menuOf(page)),
      ...others.map((path) => admin + HOME + path),
      new URL(round, admin).href,
    ])
      await expectAccessible(page, url);

    await page.goto(`${admin}${HOME}/runs/new`);
    for (const [label, text] of Object.entries({ "Model's name": "gpt-test", "Input price": "1", "Output price": "4" }))
      await page.getByLabel(label).fill(text);
    await press(page, "Estimate the cost");
    await page.getByLabel("Budget").waitFor();
    await expectAccessible(page);
  });
});

test("what a study, a participant, a model, a file or an address says stays text on every page", async () => {
  const hostile = `"'></textarea></pre></title><img id=pwned src=x><%= 7*7 %>`;
  const mock = await startMock("openai", ({ index }) =>
    index === 9 ? { status: 400, body: { error: { message: hostile } } } : `Rating: 4\nExplanation: ${hostile}`,
  );
  const conditions = [{ id: "a", label: hostile, vars: { name: hostile } }];
  const { researcher, join } = await startDashboard(
    { title: hostile, description: hostile, consent: `[x${hostile}]`, conditions, sections: EVERY_ITEM, scores: [] },
    { environment: { OPENAI_BASE_URL: mock.url, OPENAI_API_KEY: "sk-test-key" } },
  );
  const person = await join();
  await person.answer();
  await person.answer({
    ...Object.fromEntries(
      Object.entries(person.answers())
        .filter(([, value]) => value === "30")
        .map(([name]) => [name, hostile]),
    ),
    tip: 3,
  });
  const expectText = (where: string) => {
    expect(researcher.document.querySelector("#pwned"), where).toBeNull();
    expect(researcher.html, where).toMatch(/&lt;img id=pwned src=x&gt;&lt;%= 7\*7/);
    expect(researcher.html.split("<main")[1], where).toContain("pwned");
  };

  await researcher.post(`${HOME}/participants/override?id=${person.id}`, { verdict: "include", reason: hostile });
  expectText("override");
  await researcher.post(`${HOME}/import`, { file: new File([`id,${hostile}\n1,2`], "a.csv"), map: `${hostile}: 1` });
  expectText("import");
  await researcher.post(`${HOME}/runs/new`, { ...simulatedRun(hostile), temperatures: hostile, input: hostile });
  expectText("form");
  await (
    await researcher.start(`${HOME}/runs`, { ...simulatedRun(), provider: "openai", input: 0, output: 0, repeats: 2 })
  ).ending();

  const query = encodeURIComponent(hostile);
  for (const page of [
    "",
    "/recruiting",
    "/preview",
    "/runs/1",
    "/explanations",
    "/explanations?writer=people",
    `/participants?group=${query}`,
    "/participants/assignments",
    "/report/page",
  ]) {
    await researcher.open(HOME + page);
    expectText(page);
  }
  await researcher.open("");
  expectText("studies");
});
