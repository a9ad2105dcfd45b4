import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { planSetups } from "../../src/models/plan.js";
import { runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { mockKeys, startMock } from "../models/providers/mock-servers.js";
import { CHROMIUM, openPage } from "../support/browser.js";
import { pseudo, translatedStudy } from "../support/languages.js";
import { findProgram } from "../support/programs.js";
import { scratchFolder } from "../support/scratch.js";
import { SMALL_STUDY } from "../support/study.js";
import { startSurvey } from "../support/survey.js";
import { csvRows } from "./exports.js";

const PDFLATEX = findProgram("LaTeX", ["pdflatex"]);

/** What each person answers to the one question, and what the model does. */
const PEOPLE = { en: [1, 2, 3], ar: [3, 4, 5], zh: [2, 3, 4] };
const MODEL = { en: 4, ar: 1, zh: 5 };
const QUESTION = "The guide is right.";

const CHANGES = {
  conditions: SMALL_STUDY.conditions.slice(0, 1),
  sections: [{ id: "main", pages: [{ id: "only", groups: [{ items: [{ id: "right", text: QUESTION }] }] }] }],
  scores: [{ id: "trust", label: "Trust الثقة 信任", items: ["right"] }],
};

test.skipIf(!CHROMIUM || !PDFLATEX)(
  "a study in English, Arabic and Chinese goes through a browser, a model and the report",
  { tags: "slow", timeout: 300_000 },
  async () => {
    const { study, store, link } = await startSurvey({}, { study: await translatedStudy(["ar", "zh"], CHANGES) });
    const worded = (language: string) => (language === "en" ? QUESTION : pseudo(QUESTION, language));
    for (const [language, ratings] of Object.entries(PEOPLE)) {
      for (const rating of ratings) {
        const page = await openPage();
        const send = () => Promise.all([page.waitForEvent("load"), page.click("button[type=submit]")]);
        await page.goto(`${link}?lang=${language}`);
        // The consent, and then the introduction.
        await send();
        await send();
        await page
          .getByRole("radio")
          .nth(rating - 1)
          .press("Space");
        expect(await page.locator("main").innerText()).toContain(worded(language));
        expect(await page.evaluate("getComputedStyle(document.body).direction")).toBe(
          language === "ar" ? "rtl" : "ltr",
        );
        await send();
      }
    }
    const mock = await startMock("openai", ({ user }) =>
      String(Object.entries(MODEL).find(([language]) => user.includes(worded(language)))?.[1]),
    );
    const choices = { models: [mock.spec("quince")], languages: ["all"], repeats: 2, temperatures: [0] };
    await runStudy(store, study, planSetups(study, choices), { env: mockKeys });
    const out = scratchFolder();

    await exportStudy(store, study, { out });

    // The people's means are 2, 4 and 3.
    const differences = csvRows(out, "language_differences").map((row) => [row.kind, row.group, row.estimate, row.gap]);
    expect(differences).toEqual([
      ["people", "ar", "2", ""],
      ["model", "ar", "-3", "-5"],
      ["people", "zh", "1", ""],
      ["model", "zh", "1", "0"],
    ]);
    expect(csvRows(out, "codebook_translations")).toContainEqual(
      expect.objectContaining({ language: "ar", source: QUESTION, translation: worded("ar") }),
    );

    const page = await openPage();
    await page.goto(pathToFileURL(join(out, "report.html")).href);
    const text = await page.locator("main").innerText();
    expect(text).toContain("Of these, 3 answered in English, 3 in Arabic and 3 in Chinese.");
    expect(text).toContain("quince answered differently in another language.");
    expect(text).toContain("3.00 points lower in Arabic than in English");
    const prompts = await page.locator(".verbatim").allInnerTexts();
    for (const language of Object.keys(MODEL)) expect(prompts.join()).toContain(worded(language));

    const word = strFromU8(unzipSync(readFileSync(join(out, "report.docx")))["word/document.xml"]!);
    const paragraphWith = (words: string) => word.split("<w:p>").find((one) => one.includes(words.slice(0, -1)));
    expect(paragraphWith(worded("ar"))).toMatch(/<w:bidi\/>.*<w:rtl\/>/);
    expect(paragraphWith(worded("zh"))).not.toMatch(/<w:bidi\/>|<w:rtl\/>/);

    for (const name of ["report", "tables"]) {
      const log = String(execFileSync(PDFLATEX!, ["-halt-on-error", "-interaction=nonstopmode", name], { cwd: out }));
      expect(log).toContain(`Output written on ${name}.pdf`);
      expect(log.match(/Overfull.*\n.*/g) ?? [], name).toEqual([]);
    }
  },
);
