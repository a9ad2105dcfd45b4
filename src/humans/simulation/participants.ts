import { normal, seededRandom } from "../../base/random.js";
import { UserError } from "../../base/user-error.js";
import { itemsOf } from "../../instrument/questionnaire.js";
import { countPeople } from "../../store/participants/reads.js";
import type { Store } from "../../store/store.js";
import { saveStudy } from "../../store/studies.js";
import { offeredEditions } from "../../study/languages/editions.js";
import { avoidInvalid, avoidScreenOut } from "../../study/simulated-screening.js";
import type { Study } from "../../study/study.js";
import { enrol } from "../enrolment.js";
import { filledForm } from "../pages/form.js";
import { savePage } from "../pages/progress.js";
import { nextAfter, type PageStep, progressOf, stepOf, valuesByField } from "../pages/step.js";
import { isEligible } from "../strata.js";
import { newCode, newToken, visitOf } from "../tokens.js";
import { type Means, type SimulatedPerson, simulatedAnswers } from "./answers.js";

export interface Simulation {
  /** How many people finish. Those who drop out are in addition. */
  finishers: number;
  seed?: string | number;
  /** Target means by condition. Missing ones are invented. */
  means?: Means;
  dropOutRate?: number;
  /** Careless people rush, give one rating throughout and do not read checks. */
  carelessRate?: number;
}

/** How many people take the survey at the same time, and so share database commits. */
const SESSION_SIZE = 64;
/** How many times a page is filled in afresh, in search of answers that do not screen the person out. */
const MAX_ATTEMPTS = 200;
const HOUR_MS = 3_600_000;

/**
 * Runs made-up people through the real enrolment and saving code. They are marked `simulated` and do not count towards
 * recruiting. They take the offered languages in turn. The same seed and database give the same people.
 */
export async function simulateParticipants(store: Store, study: Study, simulation: Simulation) {
  const { finishers, seed = 1, means = {}, dropOutRate = 0.06, carelessRate = 0.03 } = simulation;
  if (!(dropOutRate >= 0 && dropOutRate <= 0.9)) throw new UserError("The drop-out rate must be from 0 to 0.9.");
  await store.write((db) => saveStudy(db, study));
  const editions = offeredEditions(study).map((edition) => ({
    edition,
    fillIn: simulatedAnswers(edition, String(seed), means),
  }));
  const earlier = await countPeople(store.reader, study.id, "simulated");
  // Batches of people are backdated, and spaced so that one batch's drop-outs count as inactive in the next.
  const sessionInterval = 6 * HOUR_MS + study.definition.fielding.idleMinutes * 60_000;
  let sessionStart = Date.now() - sessionInterval * (Math.ceil(finishers / SESSION_SIZE / (1 - dropOutRate)) + 20);

  /** Fills in a page with answers that keep the person in the study. Only careless people may be screened out. */
  function entriesFor({ edition, fillIn }: (typeof editions)[0], step: PageStep, person: SimulatedPerson) {
    const { page, presentation } = step;
    for (let attempt = 1; ; attempt++) {
      const drawn = fillIn(itemsOf(page), person, presentation);
      const entries = drawn.map((entry) =>
        presentation && !person.careless
          ? { ...entry, answer: avoidScreenOut(edition, presentation, entry.item, entry.answer, person.random) }
          : { ...entry, answer: avoidInvalid(entry.item, entry.answer, person.random) },
      );
      const staysIn = presentation
        ? person.careless || nextAfter(edition, { ...step, presentation }, entries).ending !== "screened_out"
        : isEligible(edition, valuesByField(entries));
      if (staysIn || attempt === MAX_ATTEMPTS) return entries;
    }
  }

  const tally = { finished: 0, droppedOut: 0, screenedOut: 0 };

  /** Takes one person through the survey. Yields before each save, so that the caller can interleave people. */
  async function* takePart(index: number): AsyncGenerator<void, keyof typeof tally> {
    const random = seededRandom(`${seed}/${index}`);
    const careless = random() < carelessRate;
    const leavesAt = random() < dropOutRate ? random() : Infinity;
    let time = sessionStart;
    const language = editions[index % editions.length] as (typeof editions)[0];
    const { edition } = language;
    const survey = { store, study: edition, original: study, random, now: () => new Date(time) };
    const token = newToken();
    const id = newCode("SIM", (below) => Math.floor(random() * below));
    const person: SimulatedPerson = { id, random, seed: String(index), careless };
    await enrol(survey, { token, origin: "simulated", id });

    for (;;) {
      const visit = await visitOf(store.reader, token);
      const step = visit && (await stepOf(store.reader, edition, visit));
      if (!step) {
        if (visit?.status === "complete") return "finished";
        if (visit?.condition) return "screenedOut";
        throw new UserError(`No simulated participant meets the eligibility rules of ${study.id}.`);
      }
      const { page, pages } = progressOf(edition, step);
      if (page >= leavesAt * pages) return "droppedOut";
      const { length } = itemsOf(step.page);
      const seconds = (person.careless ? 1 + 0.8 * length : 15 + 8 * length) * Math.exp(0.35 * normal(random));
      const { minSeconds = 0, maxSeconds = Infinity } = step.page;
      time += Math.round(1000 * Math.max(Math.min(seconds, maxSeconds), Math.ceil(minSeconds)));
      yield;
      const form = filledForm(entriesFor(language, step, person), edition.definition.language);
      const { outcome } = await savePage(survey, visit, { page: step.page.id }, form);
      if (outcome !== "saved") throw new Error(`Page ${step.page.id} did not take a simulated participant's answers.`);
    }
  }

  while (tally.finished < finishers) {
    if (tally.screenedOut > SESSION_SIZE * (tally.finished + 1))
      throw new UserError(`The screenOutIf rules of ${study.id} let almost no simulated participant finish.`);
    const first = earlier + tally.finished + tally.droppedOut + tally.screenedOut;
    const length = Math.min(SESSION_SIZE, finishers - tally.finished);
    // People save their pages in a fixed order. Otherwise the order in which PostgreSQL answers reads would decide who
    // is assigned first, and a seed would not give the same data.
    let session = Array.from({ length }, (_, offset) => takePart(first + offset));
    while (session.length > 0) {
      const steps = await Promise.all(session.map((person) => person.next()));
      for (const step of steps) if (step.done) tally[step.value]++;
      session = session.filter((_, place) => !steps[place]?.done);
    }
    sessionStart += sessionInterval;
  }
  return tally;
}
