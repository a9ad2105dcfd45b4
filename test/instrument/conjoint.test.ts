import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { startPreview } from "../../src/humans/enrolment.js";
import { pagesShown } from "../../src/instrument/flow.js";
import { drawPresentation } from "../../src/instrument/presentation.js";
import { differenceBetween } from "../../src/study/differences.js";
import { CONJOINT, conjointStudy } from "../support/conjoint-study.js";
import { conjointPlans, conjointStudyOf } from "../support/generated-conjoint.js";
import { scratchStore } from "../support/store.js";
import { tally } from "../support/survey.js";

const drawFor = (study, seed) => drawPresentation(study.questionnaires[0], seededRandom(seed));
const pagesFor = (study, presentation) => [...pagesShown(study, presentation, new Map())];

test("profiles have every allowed combination equally often, and no other", () => {
  fc.assert(
    fc.property(conjointPlans, (plan) => {
      const { study, allowed } = conjointStudyOf(plan);
      const drawn: string[] = [];
      for (let seed = 0; drawn.length < 60 * allowed.length; seed++) {
        const { draws } = drawFor(study, seed);
        for (const profile of study.questionnaires[0].sections[0].conjoint.profiles)
          drawn.push([...profile.draws.values()].map(({ id }) => draws.get(id)).join());
      }
      const counts = tally(drawn);
      expect(Object.keys(counts).sort()).toEqual(allowed.toSorted());
      // Pearson's statistic has the mean df and the variance 2 df. The bound is passed less than once in 10,000.
      const [expected, df] = [drawn.length / allowed.length, allowed.length - 1];
      const statistic = Object.values(counts).reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
      expect(statistic).toBeLessThan(df + 5 * Math.sqrt(2 * df) + 8);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a respondent has one order of attributes in all tasks, and all orders occur", async () => {
  const ordersIn = (study) =>
    tally(
      Array.from({ length: 300 }, (_, seed) => {
        const orders = pagesFor(study, drawFor(study, seed)).map(({ table }) => table.rows.map(({ id }) => id).join());
        expect(new Set(orders).size).toBe(1);
        return orders[0];
      }),
    );
  const counts = Object.values(ordersIn(await conjointStudy()));
  expect(counts).toHaveLength(6);
  // Each is expected 50 times, with a standard deviation of 6.5.
  expect(Math.min(...counts)).toBeGreaterThan(28);
  expect(ordersIn(await conjointStudy({ shuffleAttributes: false }))).toEqual({ "job,language,education": 300 });
  const attributes = CONJOINT.attributes.map((one) => ({ ...one, fixed: one.id === "job" }));
  expect(Object.keys(ordersIn(await conjointStudy({ attributes }))).sort()).toEqual([
    "job,education,language",
    "job,language,education",
  ]);
});

test("a factorial survey puts its one profile into a vignette", async () => {
  const study = await conjointStudy({
    ...{ profiles: 1, choice: undefined, text: "Read this.", vignette: "A {job} with {education}. {language}." },
    rating: { id: "pay", type: "number", text: "What should the {job} earn?" },
  });
  const draws = new Map(Object.entries({ job_1: "cook", language_1: "broken", education_1: "school" }));
  const [page] = pagesFor(study, { ...drawFor(study, 1), draws });
  expect([page.title, page.text, page.table]).toEqual([
    "Pair 1 of 3",
    "Read this.\n\nA cook with school. Needs an interpreter.",
    undefined,
  ]);
  expect(page.groups[0].items.map(({ id, text }) => [id, text])).toEqual([["pay_1", "What should the cook earn?"]]);
});

test("vignettes of several profiles are named", async () => {
  const textOf = async (vignette) => (await conjointStudy({ vignette })).questionnaires[0].pages.get("visas_2").text;
  const parts = "{job}{language}{education}";
  expect(await textOf(parts)).toMatch(/^Applicant A: \{job_2_1\}.*\n\nApplicant B: \{job_2_2\}/);
  expect(await textOf(`Meet {profile}, ${parts}`)).toMatch(/^Meet Applicant A, .*\n\nMeet Applicant B, /);
});

const [job, language, education] = CONJOINT.attributes;
test.each([
  [
    { never: [{ job: "cook", education: ["none", "school", "degree"] }] },
    /conjoint\.never.*no allowed combination for "cook" of job/,
  ],
  [{ never: [{ job: "chef", education: "none" }] }, /never\[0\]\.job.*job has no "chef", only cook, surgeon, lawyer/],
  [{ never: [{ work: "cook", education: "none" }] }, /never\[0\]\.work.*there is no attribute work/],
  [{ never: [{ job: "cook" }] }, /never\[0\].*needs two attributes/],
  [{ choice: undefined, rating: undefined }, /conjoint.*needs a choice, a rating or both/],
  [{ profiles: 1 }, /conjoint\.choice.*needs two profiles/],
  [{ profiles: ["A", "A"] }, /conjoint\.profiles.*has a name twice/],
  [{ rating: { id: "rate", text: "How suitable?" } }, /rating\.text.*use \{profile\}/],
  [{ rating: { id: "rate", type: "text", text: "{profile}?" } }, /rating\.type.*likert, slider, number/],
  [{ vignette: "A {job} with {education}." }, /vignette.*has no \{language\}/],
  [{ attributes: [job, language, education, language] }, /attributes\[3\].*\{language\} has a value already/],
  [{ choice: { id: "weight", text: "Who?" } }, /choice\.id.*another column weight/],
])("a mistake is refused with its place: %j", async (changes, message) => {
  await expect(conjointStudy(changes)).rejects.toThrow(message);
});

test("a conjoint cannot be shuffled or repeated, or share an id with a demographic question", async () => {
  const section = { id: "visas", conjoint: CONJOINT };
  const refusal = (changes) => expect(conjointStudy({}, changes)).rejects;
  await refusal({ sections: [{ ...section, shuffle: true }] }).toThrow("cannot stand beside conjoint");
  await refusal({ sections: [{ id: "outer", each: [{ n: 1 }], sections: [section] }] }).toThrow(
    "cannot be inside an each",
  );
  await refusal({ demographics: [{ id: "job", type: "text", text: "Job?" }] }).toThrow("another column job");
});

test("labels, rules and the order of attributes are part of the version, and only labels are mere wording", async () => {
  const base = await conjointStudy();
  const changed = await Promise.all(
    [
      { attributes: [{ ...job, label: "Work" }, language, education] },
      { never: undefined },
      { shuffleAttributes: false },
    ].map((one) => conjointStudy(one)),
  );
  expect(new Set([base, ...changed].map(({ version }) => version)).size).toBe(4);
  expect(changed.map((study) => differenceBetween(base, study).kind)).toEqual(["words", "structure", "structure"]);
});

test("a preview cannot ask for a forbidden profile", async () => {
  const draws = new Map(Object.entries({ job_1_1: "surgeon", education_1_1: "none" }));
  await expect(startPreview(await scratchStore(), await conjointStudy(), "all", draws)).rejects.toThrow("never rules");
});
