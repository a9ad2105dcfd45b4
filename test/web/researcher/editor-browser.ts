// The editor in Chromium, used by the words on its screens.
import { expect } from "vitest";
import { accessibilityViolations, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { PASSWORD } from "./dashboard.js";

const SHOTS = process.env.TWINPANEL_SCREENSHOTS;

export async function editorInBrowser(admin: string) {
  const page = await openPage();
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  const named = (role, name) => page.getByRole(role, { name, exact: true }).first();
  const field = (name) => page.getByLabel(name, { exact: true }).first();
  const saved = () =>
    page.waitForFunction(() => /^(Draft saved|No changes yet)$/.test(document.querySelector("#status").textContent));
  /** Presses something that loads another page. */
  const leave = (name, role = "button") => Promise.all([page.waitForEvent("load"), named(role, name).click()]);

  await page.goto(admin);
  await page.getByLabel("Password").fill(PASSWORD);
  await leave("Sign in");
  return {
    ...{ page, errors, named, field, saved, leave },
    open: (name) => leave(name, "link"),
    press: (name) => named("button", name).click().then(saved),
    type: (name, text) =>
      field(name)
        .fill(text)
        .then(() => field(name).blur())
        .then(saved),
    choose: (name, label) => field(name).selectOption({ label }).then(saved),
    tick: (name) => field(name).check().then(saved),
    /** Nothing runs over the edge at either width, and axe finds nothing. */
    async inspect(name) {
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        if (SHOTS) await page.evaluate("scrollTo(0, 0)");
        if (SHOTS) await page.screenshot({ path: `${SHOTS}/${name}-${viewport.width}.png`, fullPage: true });
        expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
      }
      expect(await accessibilityViolations(page), name).toEqual([]);
    },
  };
}
