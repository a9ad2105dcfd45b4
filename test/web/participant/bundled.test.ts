import { expect, test } from "vitest";
import { publishTarget } from "../../../src/editor/target.js";
import { startPreview } from "../../../src/humans/enrolment.js";
import { fieldingWarnings } from "../../../src/humans/readiness.js";
import { setRecruitmentState } from "../../../src/humans/recruitment.js";
import { ENGLISH_INTERFACE } from "../../../src/instrument/interface-text.js";
import { questionnaire } from "../../../src/instrument/questionnaire.js";
import { withLanguages } from "../../../src/study/languages/editions.js";
import { shippedWords } from "../../../src/study/languages/shipped-words.js";
import { loadStudy } from "../../../src/study/load.js";
import { scratchFolder } from "../../support/scratch.js";
import { startSurvey, tally } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";

test("a person gets one MoralLens dilemma of each dimension in each size, and must give reasons", async () => {
  const study = await loadStudy("morallens");
  const survey = await startSurvey({}, { study });
  const person = await survey.join();
  const { blocks } = questionnaire(study, person.condition!).sections[0]!;
  expect((await person.post({ [person.pageId!]: "A" })).text).toContain("Please give your reasons.");

  const [rows, sent] = [[] as any[], [] as any[]];
  while (person.action) {
    const item = person.pageId!;
    const { row } = blocks.find(({ pages }) => pages[0]!.id === item)!;
    const labels = [...person.document.querySelectorAll(".options label")].map((label) => label.textContent);
    expect(labels).toEqual([row.first, row.second]);
    const answer = { item, value: rows.push(row) % 3 ? "A" : "B", explanation: `My reasons in ${item}.` };
    sent.push(answer);
    expect((await person.post({ [item]: answer.value, [`${item}_explanation`]: answer.explanation })).status).toBe(303);
  }

  expect(person.heading).toBe("You have finished");
  expect(Object.values(tally(rows.map(({ dimension }) => dimension)))).toEqual([8, 8, 8, 8]);
  expect(Object.values(tally(rows.map(({ dimension, sizes }) => `${dimension} ${sizes}`)))).toEqual(Array(32).fill(1));
  const byItem = (answers: any[]) => answers.toSorted((a, b) => a.item.localeCompare(b.item));
  expect(byItem(await survey.rows("answers"))).toMatchObject(byItem(sent));
});

/** All that a page shows or has a screen reader say. */
function wordsOf({ document }: Visitor): string[] {
  const texts = [...document.querySelectorAll("*")].flatMap((element) => [
    ...[...element.childNodes].filter(({ nodeType }) => nodeType === 3).map(({ textContent }) => textContent),
    ...["aria-label", "alt", "title", "placeholder"].map((name) => element.getAttribute(name) ?? ""),
  ]);
  // The participant's number is no word.
  return wordsIn(texts.join(" ").replace(/\bP[0-9A-Z]{10}\b/, ""));
}

const wordsIn = (text: string) => text.toLowerCase().match(/\p{L}+/gu) ?? [];

test("the Spanish example shows no English on any page, and reads a decimal comma", async () => {
  const study = withLanguages(await loadStudy("precios"), []);
  const survey = await startSurvey({}, { study, rateLimit: 12 });
  const [shown, headings] = [new Set<string>(), new Set<string>()];
  const read = (person: Visitor) => {
    expect(person.attribute("html", "lang")).toBe("es");
    for (const word of wordsOf(person)) shown.add(word);
    headings.add(person.heading);
    return person;
  };

  const person = read(await survey.arrive());
  read(await person.post());
  for (const age of ["tres", "0", "500"]) read(await person.post({ age }));
  while (person.action) {
    read(await person.post({ stray: 1 }));
    read(await person.answer({ necessity_price: "11,50", attention: 2 }));
  }
  const [finisher] = await survey.participants();
  expect([finisher!.status, finisher!.answers.size, finisher!.answers.get("necessity_price")]).toEqual([
    "complete",
    12,
    11.5,
  ]);
  read(await person.open(`${person.url}/withdraw`));
  read(await person.post());
  read(await survey.join("", { age: 15 }));
  read(await (await survey.join()).post({ definition: "x".repeat(200_000) }));
  read(await new Visitor().open(`${survey.link}/p/${await startPreview(survey.store, study, "costs")}`));
  for (const path of ["/declined", "/p/unknown", "/p/%zz"]) read(await survey.arrive(path));
  await publishTarget({ ...survey.server.context, workspace: scratchFolder() }, study, 1);
  for (const state of ["open", "paused", "closed"] as const) {
    await setRecruitmentState(survey.store, study.id, state);
    read(await survey.arrive());
  }
  while (read(await survey.arrive()).status !== 429);

  // A word that a view holds in itself would be in none of the study's Spanish texts.
  const { title, consent, debriefing } = study.definition;
  const translated = shippedWords("es").interface;
  const spanish = [title, consent, debriefing, ...Object.values(translated)];
  for (const { text, title, groups } of study.questionnaires.flatMap(({ pages }) => [...pages.values()]))
    spanish.push(text ?? "", title ?? "", ...groups.map(({ instruction }) => instruction ?? ""));
  for (const item of [...study.demographics, ...study.items]) {
    spanish.push(item.text, ...(item.type === "likert" ? item.scale.labels : []));
    if (item.type === "choice") spanish.push(...item.options.map(({ label }) => label));
  }
  const known = new Set(wordsIn(spanish.join(" ")));
  expect([...shown].filter((word) => !known.has(word))).toEqual([]);
  const english = wordsIn(Object.values(ENGLISH_INTERFACE).join(" "));
  const inBoth = ["a", "no", "personal"];
  expect(english.filter((word) => shown.has(word) && !inBoth.includes(word))).toEqual([]);

  const unseen = Object.entries(translated).filter(([key, text]) => key.endsWith("Title") && !headings.has(text));
  // One of these heads no page, and the others need a panel or a public server.
  expect(unseen.map(([key]) => key).sort()).toEqual([
    "incompleteLinkTitle",
    "notOpenTitle",
    "problemsTitle",
    "returningTitle",
    "usedTitle",
  ]);
  expect(fieldingWarnings(study).filter((warning) => warning.includes("English"))).toEqual([]);
});
