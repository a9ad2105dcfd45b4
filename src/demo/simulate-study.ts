import { UserError } from "../base/user-error.js";
import { runJudges } from "../coding/judge/judge.js";
import { planJudges } from "../coding/judge/judge-plan.js";
import { simulateCoders } from "../coding/simulated-coders.js";
import { drawSubsample } from "../coding/subsample.js";
import { loadWriters } from "../dataset/writers.js";
import type { Means } from "../humans/simulation/answers.js";
import { simulateParticipants } from "../humans/simulation/participants.js";
import { needsPictures } from "../models/asking/usual-way.js";
import type { RunOptions } from "../models/calls/run-options.js";
import { planSetups } from "../models/plan.js";
import { type ModelSpec, modelSpec } from "../models/providers/model-spec.js";
import { runStudy } from "../models/run-study.js";
import { askedItems } from "../models/setups/setup-id.js";
import { runProtocol } from "../protocol/run-protocol.js";
import { countPeople } from "../store/participants/reads.js";
import type { Store } from "../store/store.js";
import { codebooksOf } from "../study/codebook.js";
import { offeredEditions } from "../study/languages/editions.js";
import { longConjoints } from "../study/long-format.js";
import { Simulator } from "../study/simulator.js";
import type { Study } from "../study/study.js";
import { simulatedPersonas, simulatedTwins } from "./simulated-roles.js";

const CONJOINT_REPEATS = 30;
const FINISHERS = 120;
const PERSONAS_PER_PERSON = 3;
/** The size of a brief simulation: enough for every cell to have a variance, and few enough to wait for. */
const BRIEF = { finishers: 60, perCondition: 5, repeats: 3 };

const MODELS = {
  small: { family: "simulated", size: 3, capability: 41 },
  medium: { family: "simulated", size: 14, capability: 58 },
  large: { family: "simulated", size: 70, capability: 72 },
  other: { capability: 64 },
};

const RUN: RunOptions = {
  // Simulated replies take no time, and concurrent ones share a database commit.
  concurrency: 500,
  onStop(model, { message, advice }) {
    throw new UserError(`${model.id}: ${message} ${advice}`);
  },
};

/** Gives each study its own copy of a model (`deployment`), since a run locks its model and studies run in parallel. */
function simulated(study: Study, name: string, traits = {}): ModelSpec {
  return modelSpec(`simulated:${name}`, { deployment: study.id, ...traits });
}

/** Gives simulated people the same mean scores as simulated models, so that some models come close to them. */
function meansOf(study: Study): Means {
  const simulator = new Simulator(study);
  if (simulator.declaresEffects) return {};
  const inCondition = (condition: string) =>
    study.scores.flatMap(({ id, range }) =>
      range ? [[id, range.min + simulator.centre(id, condition) * (range.max - range.min)]] : [],
    );
  return Object.fromEntries(study.conditions.map(({ id }) => [id, Object.fromEntries(inCondition(id))]));
}

/** Runs the first two prompt variants that the study compares, or else its default prompt. */
async function compareVariants(store: Store, study: Study, models: ModelSpec[], usualRepeats = 1): Promise<void> {
  const [compared] = study.definition.analysis.choices.compare;
  const variants = compared && [compared.a, compared.b];
  // Each repeat gets other profiles, and the effects of attributes need many.
  const repeats = longConjoints(study).length > 0 ? CONJOINT_REPEATS : usualRepeats;
  await runStudy(store, study, planSetups(study, { models, variants, repeats, images: needsPictures(study) }), RUN);
}

/** Runs twins and personas where the study's analyses need them. They are asked alike, as corrected estimates require. */
async function playPeople(
  store: Store,
  study: Study,
  models: ModelSpec[],
  onStep: (step: string) => void,
  people = FINISHERS,
) {
  const { corrected, effects } = study.definition.analysis;
  const alike = {
    models,
    temperatures: [1],
    repeats: 1,
    asking: "conversation" as const,
    images: needsPictures(study),
  };
  if (study.definition.models.twins || corrected) {
    onStep("simulated twins");
    const twins = await store.snapshot((db) => simulatedTwins(db, study));
    await runStudy(store, study, planSetups(study, { ...alike, twins }), RUN);
  }
  if (corrected || effects?.covariates?.length) {
    const personas = simulatedPersonas(study, corrected ? PERSONAS_PER_PERSON * people : people);
    onStep(`${personas.length} simulated personas`);
    await runStudy(store, study, planSetups(study, { ...alike, personas, assign: true }), RUN);
  }
}

async function codeExplanations(store: Store, study: Study): Promise<void> {
  const [codebook] = codebooksOf(study);
  if (!codebook) return;
  const writers = await loadWriters(store, study);
  await drawSubsample(store, { study, codebook }, writers);
  await simulateCoders(store, { study, codebook });
  const codebooks = [codebook.id, study.definition.coding.balance?.codebook ?? codebook.id];
  const judges = [
    ...(await planJudges(store.reader, study, writers, {
      models: [simulated(study, "judge-a")],
      codebooks,
      repeats: 1,
      final: writers.some(({ final }) => final),
    })),
    ...(await planJudges(store.reader, study, writers, { models: [simulated(study, "judge-b")], subsample: true })),
  ];
  await runJudges(store, judges, RUN);
}

/** Takes a study through every step with simulated people, models and coders. Repeating it adds no data. */
export async function simulateStudy(store: Store, study: Study, onStep: (step: string) => void): Promise<void> {
  if ((await countPeople(store.reader, study.id, "simulated")) === 0) {
    onStep(`${FINISHERS} simulated participants`);
    await simulateParticipants(store, study, { finishers: FINISHERS, means: meansOf(study) });
  }
  const models = Object.entries(MODELS).map(([name, traits]) => simulated(study, name, traits));
  if (study.scores.length > 0) {
    const onPhase = (phase: string) => onStep(`simulated models, ${phase} phase`);
    await runProtocol(store, study, { models }, { ...RUN, onPhase });
  } else {
    onStep("simulated models");
    await compareVariants(store, study, models);
  }
  await playPeople(store, study, models.slice(2, 3), onStep);
  if (codebooksOf(study).length > 0) onStep("simulated judges and coders");
  await codeExplanations(store, study);
}

/** Fills an empty store with a few simulated people and one simulated model, without the protocol or any coding. */
export async function simulateBriefly(store: Store, study: Study): Promise<void> {
  const cells = study.conditions.length * offeredEditions(study).length;
  const finishers = Math.max(BRIEF.finishers, BRIEF.perCondition * cells);
  await simulateParticipants(store, study, { finishers, means: meansOf(study) });
  if (askedItems(study).length === 0) return;
  const models = [simulated(study, "model", { label: "Simulated model" })];
  await compareVariants(store, study, models, BRIEF.repeats);
  await playPeople(store, study, models, () => {}, finishers);
}
