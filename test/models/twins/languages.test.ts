import { expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { setupsOfEditions } from "../../../src/models/replies.js";
import { editionIn } from "../../../src/study/languages/editions.js";
import { pseudoTranslations, translatedStudy } from "../../support/languages.js";
import { SMALL_STUDY, smallStudy } from "../../support/study.js";
import { startMock } from "../providers/mock-servers.js";
import { DISCLOSURE, fours, startTwins } from "./twinned.js";

const TWINNED = {
  consent: DISCLOSURE,
  demographics: [{ id: "age", type: "number", text: "Your age?", min: 18, max: 99 }],
  models: { twins: { disclosure: DISCLOSURE } },
};

/** Two simulated people in English and two in Greek. */
async function startInTwoLanguages() {
  const study = await translatedStudy(["el"], TWINNED);
  const lab = await startTwins(study, []);
  await simulateParticipants(lab.store, study, { finishers: 4, dropOutRate: 0, carelessRate: 0 });
  return { study, lab, greek: editionIn(study, "el") };
}

test("each twin is asked in its person's language, and all are one sample", async () => {
  const [{ lab, greek }, mock] = [await startInTwoLanguages(), await startMock("compatible", fours)];

  const { notices, setups } = await lab.run(mock.spec());

  expect(notices).toMatch(/person's language: 2 in e., 2 in e./);
  expect(setups.map(({ language, calls }) => [language, calls.rated])).toEqual([
    ["en", 2 * 3],
    ["el", 2 * 3],
  ]);
  const inGreek = mock.requests.filter(({ system }) => /\p{sc=Greek}/u.test(system));
  expect(inGreek).toHaveLength(2 * 3);
  for (const { system, user } of inGreek) expect(system + user).not.toMatch(/[a-z]{2}/i);
  const [rows, people] = [await lab.rows("setups"), await lab.rows("participants")];
  for (const { twin_of, version } of rows) expect(people.find(({ id }) => id === twin_of).version).toBe(version);
  expect(rows.filter(({ revision }) => revision === greek.revision)).toHaveLength(2);
  expect(new Set(rows.map(({ sample, name }) => `${sample} ${name}`)).size).toBe(1);
  await expect(lab.run(mock.spec(), { languages: ["el"] })).rejects.toThrow("twins go with no choice of languages");
});

test("correcting the study's own language resends no twin, and leaves them one sample", async () => {
  const [{ study, lab }, mock] = [await startInTwoLanguages(), await startMock("compatible", fours)];
  await lab.run(mock.spec());
  const introduction = { text: `${SMALL_STUDY.introduction.text}!` };
  const languages = pseudoTranslations(await smallStudy(TWINNED), ["el"]);
  languages.translations.el.find(({ source }) => source === SMALL_STUDY.introduction.text).source = introduction.text;
  const changes = { ...TWINNED, ...languages, introduction };
  const corrections = [{ from: study.version, to: (await smallStudy(changes)).version }];
  const corrected = await smallStudy({ ...changes, corrections });

  await (await startTwins(corrected, [], lab.store)).run(mock.spec());

  expect(mock.requests).toHaveLength(4 * 3);
  const rows = await setupsOfEditions(lab.store.reader, corrected);
  expect([rows.length, new Set(rows.map(({ sample }) => sample)).size]).toEqual([4, 1]);
});
