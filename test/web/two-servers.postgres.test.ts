import { expect, test } from "vitest";
import { readParticipants } from "../../src/dataset/participants.js";
import { loadStudy } from "../../src/study/load.js";
import { serve } from "../support/served.js";
import { scratchDatabase, scratchStore } from "../support/store.js";
import { studyFolder } from "../support/study.js";
import { tally } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

test("two servers give each condition 10 of 40 simultaneous starts, and people change servers on every page", {
  tags: "slow",
}, async () => {
  const [folder, database] = [studyFolder(), await scratchDatabase()];
  const servers = await Promise.all([0, 1].map(() => serve([folder], { env: { TWINPANEL_DB: database } })));
  const at = (turn: number, address: string) => {
    const { pathname, search } = new URL(address, servers[0].url);
    return servers[turn % 2].url + pathname + search;
  };
  const people = await Promise.all(Array.from({ length: 40 }, (_, n) => new Visitor().open(at(n, "/s/small"))));

  await Promise.all(people.map((person) => person.post()));
  const [store, study] = [await scratchStore(database), await loadStudy(folder)];
  const stored = () => store.snapshot((db) => readParticipants(db, study, "real"));
  expect(tally((await stored()).map(({ condition }) => condition))).toEqual({ a: 10, b: 10, c: 10, d: 10 });

  // Each form is sent to the server that did not show it.
  const ratings = { trust_1: 2, trust_2: 3, trust_3: 5 };
  await Promise.all(
    people.map(async (person, n) => {
      for (let turn = n + 1; person.action; turn++) {
        await person.post(person.answers(ratings), at(turn, new URL(person.action, person.url).href));
        expect(person.status).toBe(303);
      }
    }),
  );
  expect((await stored()).map(({ status, answers }) => [status, Object.fromEntries(answers)])).toEqual(
    Array(40).fill(["complete", ratings]),
  );
});
