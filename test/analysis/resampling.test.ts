import fc from "fast-check";
import { expect, test } from "vitest";
import { referenceOf } from "../../src/analysis/sae/reference.js";
import { resample } from "../../src/analysis/sae/resampling.js";
import { samplesOf } from "../../src/analysis/samples.js";
import { pick, seededRandom } from "../../src/base/random.js";
import { median } from "../../src/stats/index.js";
import { smallStudy } from "../support/study.js";
import { dataset, person } from "./datasets.js";

test("resampled medians are those of whole participants drawn plainly, with missing scores among them", async () => {
  const scores = ["trust_1", "trust_3"].map((item) => ({ id: `of_${item}`, items: [item] }));
  const study = await smallStudy({ scores, analysis: { resamples: 200 } });
  const rating = fc.integer({ min: 1, max: 5 });
  const complete = fc.array(fc.record({ trust_1: rating, trust_3: rating }), { minLength: 5, maxLength: 12 });
  const partial = fc.array(fc.record({ trust_1: rating }), { maxLength: 12 });

  const property = fc.property(complete, partial, (some, others) => {
    const people = [...others, ...some].map((answers) => person("a", answers));
    const samples = samplesOf(dataset(study, people));
    const { medians } = resample(samples, referenceOf(samples)!)!;

    const random = seededRandom("resamples:1:a");
    const resamples = Array.from({ length: 200 }, () => people.map(() => pick(people, random)));
    expect(medians.size).toBe(2);
    for (const [{ score, value }, found] of medians) {
      const valuesOf = (sample: typeof people) =>
        sample.map(({ answers }) => (answers.get(score.items[0]!.id) as number) ?? null);
      expect([...found]).toEqual(resamples.map((sample) => median(valuesOf(sample)) ?? value));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
