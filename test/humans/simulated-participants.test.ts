import { expect, test } from "vitest";
import { readParticipants } from "../../src/dataset/participants.js";
import { recruitmentOf } from "../../src/humans/recruitment.js";
import { type Simulation, simulateParticipants } from "../../src/humans/simulation/participants.js";
import { scoreOf } from "../../src/instrument/score.js";
import { mean, pearson } from "../../src/stats/index.js";
import { bundledStudies, loadStudy } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";
import { scratchStore } from "../support/store.js";
import { EVERY_ITEM, fieldedStudy, tally } from "../support/survey.js";

async function simulate(study: Study, simulation: Simulation) {
  const store = await scratchStore();
  await simulateParticipants(store, study, simulation);
  const people = await store.snapshot((db) => readParticipants(db, study, "simulated"));
  return { store, people, finishers: people.filter(({ status }) => status === "complete") };
}

test.each(bundledStudies())("simulated people finish the bundled study %s", async (id) => {
  const { finishers } = await simulate(await loadStudy(id), { finishers: 8 });
  expect(finishers).toHaveLength(8);
});

test("they include drop-outs and careless people, and take no real person's place", async () => {
  const study = await fieldedStudy({ fielding: { target: 5, quality: { speeding: { minSeconds: 30 } } } });
  const { store, people, finishers } = await simulate(study, { finishers: 120, carelessRate: 0.1 });

  expect(finishers).toHaveLength(120);
  expect(people.length).toBeGreaterThan(120);
  const flagged = finishers.filter(({ flags }) => flags.includes("speeding")).length;
  expect([flagged > 3, flagged < 25]).toEqual([true, true]);
  const sizes = Object.values(tally(finishers.map(({ condition }) => condition)));
  expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(3);
  expect(await recruitmentOf(store.reader, study)).toMatchObject({ recruiting: "open", finished: 0, active: 0 });
  expect(await store.snapshot((db) => readParticipants(db, study, "real"))).toEqual([]);
});

test("scores centre on the given means, even near a scale's end, and a person's answers hang together", async () => {
  const study = await fieldedStudy();
  const wanted = { a: 1.4, b: 2.5, c: 3.5, d: 4.7 };
  const means = Object.fromEntries(Object.entries(wanted).map(([condition, trust]) => [condition, { trust }]));
  const { finishers } = await simulate(study, { finishers: 600, means, carelessRate: 0 });

  const within = (id: string) => finishers.filter(({ condition }) => condition === id);
  for (const [id, target] of Object.entries(wanted)) {
    // With a standard deviation under 0.8, the mean of 150 has a standard error under 0.07.
    expect(Math.abs(mean(within(id).map(({ answers }) => scoreOf(study.scores[0]!, answers)))! - target)).toBeLessThan(
      0.2,
    );
  }
  const column = (item: string) => within("b").map(({ answers }) => Number(answers.get(item)));
  expect(pearson({ x: column("trust_1"), y: column("trust_3") }).r).toBeGreaterThan(0.2);
  expect(pearson({ x: column("trust_1"), y: column("trust_2") }).r).toBeLessThan(-0.2);
});

test("in paired choices they lean to the larger party, on either side", async () => {
  const study = await loadStudy("morallens");
  const { finishers } = await simulate(study, { finishers: 20, carelessRate: 0 });
  for (const [side, option] of Object.entries({ first: "A", second: "B" })) {
    const items = study.items.filter(({ facets }) => facets.larger === side);
    const chosen = finishers.flatMap(({ answers }) => items.flatMap(({ id }) => answers.get(id) ?? []));
    // A lead of 1 against noise and likings of about 1.7 gives 0.72, with a standard error of 0.04 in 160 choices.
    expect(mean(chosen.map((choice) => Number(choice === option)))).toBeGreaterThan(0.6);
  }
});

test("a seed gives the same people, and a second run adds new ones", async () => {
  const study = await fieldedStudy({ sections: EVERY_ITEM, scores: [] });
  const [first, second] = [await simulate(study, { finishers: 30 }), await simulate(study, { finishers: 30 })];
  expect(second.people).toEqual(first.people);
  expect((await simulate(study, { finishers: 30, seed: 2 })).people).not.toEqual(first.people);

  expect(await simulateParticipants(first.store, study, { finishers: 5 })).toMatchObject({ finished: 5 });
  const reasons = await first.store.reader.selectFrom("answers").selectAll().where("item", "=", "pick").execute();
  expect(reasons.filter(({ explanation }) => explanation?.startsWith("Simulated: "))).toHaveLength(35);
});
