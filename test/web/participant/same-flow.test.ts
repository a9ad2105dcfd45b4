import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { filledForm } from "../../../src/humans/pages/form.js";
import { stepOf } from "../../../src/humans/pages/step.js";
import { exampleAnswer } from "../../../src/instrument/answer.js";
import { ENGLISH_INTERFACE } from "../../../src/instrument/interface-text.js";
import { itemsOf } from "../../../src/instrument/questionnaire.js";
import { categoriesOf } from "../../../src/instrument/variable.js";
import { saveStudy } from "../../../src/store/studies.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { branchingPlans, branchingStudyOf, studyFrom } from "../../support/generated-study.js";
import { inLanguages, numberedTexts, pseudo } from "../../support/languages.js";
import { startSurvey } from "../../support/survey.js";
import { Visitor } from "../../support/visitor.js";

const SCRIPTS = { en: /label|\(w|[A-Z][a-z]+ [a-z]/, ar: /\p{Script=Arabic}/u, el: /\p{Script=Greek}/u };
const PHRASES = Object.values(ENGLISH_INTERFACE).flatMap((text) => text.match(/(?<!\{)\b[A-Za-z]+ [a-z]+/g) ?? []);

/** All that is read or read out, without the names of tags and attributes. */
const wordsOn = ({ text, document }: Visitor) =>
  [
    document.title,
    text,
    ...[...document.querySelectorAll("*")].flatMap((node) =>
      ["aria-label", "placeholder", "data-words", "data-hint"].map((name) => node.getAttribute(name) ?? ""),
    ),
  ].join(" ");

test("with the same lots and answers, people get the same pages in every language, and no word of another", {
  tags: ["slow"],
  timeout: 300_000,
}, async () => {
  let lots = Math.random;
  const { server, store, rowOf } = await startSurvey({}, { random: () => lots(), rateLimit: 100_000 });
  const lengths = new Set<number>();
  let count = 0;

  const property = fc.asyncProperty(branchingPlans, fc.nat(), async (plan, seed) => {
    const study = inLanguages(studyFrom({ ...branchingStudyOf(plan).definition, id: `s${++count}` }), ["ar", "el"]);
    await store.write((db) => saveStudy(db, study));
    server.context.studies.set(study.id, study);
    const ways = [];
    for (const language of Object.keys(SCRIPTS)) {
      lots = seededRandom(`lots ${seed}`);
      const random = seededRandom(`answers ${seed}`);
      const edition = editionIn(study, language);
      const given = (variable) => {
        const values = categoriesOf(variable).map(({ value }) => value);
        const word = (text: string) => (language === "en" ? text : pseudo(text, language));
        const among = variable.measure === "text" ? ["yes", "no"].map(word) : values.length > 0 ? values : [1, 2, 3];
        return among[Math.floor(random() * among.length)];
      };
      const person = await new Visitor().open(`${server.url}/s/${study.id}?lang=${language}`);
      const way = [];
      for (;;) {
        const words = wordsOn(person);
        for (const [other, script] of Object.entries(SCRIPTS))
          expect(script.test(words), `${other} in ${words}`).toBe(other === language);
        if (language !== "en") expect(PHRASES.filter((phrase) => words.includes(phrase))).toEqual([]);
        way.push([person.pageId, ...numberedTexts(person.text, language)].join());
        if (!person.action) break;
        const step = person.pageId && (await stepOf(store.reader, edition, await rowOf(person)));
        const entries = (step ? itemsOf(step.page) : []).map((item) => ({
          ...{ item, explanation: null },
          answer: exampleAnswer(item, given, random),
        }));
        await person.open(person.action, filledForm(entries, language));
        expect(person.status, person.text).toBe(303);
      }
      ways.push([...way, (await rowOf(person)).status]);
    }
    expect(ways).toEqual([ways[0], ways[0], ways[0]]);
    lengths.add(ways[0].length);
  });
  await fc.assert(property, { seed: 12, endOnFailure: true, numRuns: 20 });
  expect(lengths.size).toBeGreaterThanOrEqual(3);
});
