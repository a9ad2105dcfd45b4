import { sumOf } from "../base/sum-of.js";
import { UserError } from "../base/user-error.js";
import { counted } from "../base/words/counted.js";
import { type PlannedJudge, planJudges } from "../coding/judge/judge-plan.js";
import { loadWriters } from "../dataset/writers.js";
import { hasChecksInTurns } from "../models/asking/checks.js";
import { type Persona, readPersonas } from "../models/personas.js";
import { planSetups } from "../models/plan.js";
import { estimateStudy, rereadAnswers } from "../models/run-study.js";
import { isSendable, type PlannedSetup } from "../models/setups/planned-setup.js";
import { addTwinConsents } from "../store/participants/twins.js";
import { chunks } from "../store/rows.js";
import { eachInSteps } from "../store/steps.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";
import { languageNotices } from "./language-notices.js";
import type { SpecOf } from "./spec.js";
import { chooseTwins, requireDeclaration } from "./twins.js";

/**
 * Plans a run without the database, so that a typo creates no empty one. The returned function adds any twins (models
 * that answer as one participant) and, unless estimating, stores confirmed consents.
 */
export async function planRun(study: Study, spec: SpecOf<"run">) {
  if (spec.confirmConsent && !spec.twins) throw new UserError("Consent can be confirmed only in a run of twins.");
  if (spec.twins) requireDeclaration(study);
  const planned = spec.twins ? null : await setupsOf(study, spec);
  return async (store: Store | null, { estimate = false } = {}) => {
    if (planned) {
      const ofChecks = await checksNotices(store, study, spec, planned);
      return { planned, notices: [...languageNotices(study, spec.languages, planned), ...ofChecks] };
    }
    if (!store) throw new Error("Twins need the stored participants.");
    const { twins, consents, notices } = await store.snapshot((db) => chooseTwins(db, study, spec));
    const setups = await setupsOf(study, spec, twins);
    if (!estimate) await eachInSteps(store.write, [...chunks(consents)], addTwinConsents);
    return { planned: setups, notices: [...notices, ...(await checksNotices(store, study, spec, setups, twins))] };
  };
}

/** Says what the manipulation checks cost where they change other prompts too. */
async function checksNotices(
  store: Store | null,
  study: Study,
  spec: SpecOf<"run">,
  planned: PlannedSetup[],
  twins?: Persona[],
) {
  if (!planned.some(hasChecksInTurns)) return [];
  if (store) await rereadAnswers(store);
  const newCalls = async (setups: PlannedSetup[]) =>
    sumOf(
      await estimateStudy(store?.reader ?? null, study, setups, { retryFailed: spec.retryFailed }),
      ({ calls }) => calls,
    );
  const withChecks = await newCalls(planned);
  if (withChecks === 0) return [];
  const without = await newCalls(await setupsOf(study, { ...spec, manipulationChecks: false }, twins));
  return [
    `With the manipulation checks, this plan has up to ${counted(withChecks, "new call")}; without them it has ${without === 0 ? "none" : `up to ${without}`}. The checks become part of the prompts for other items, so these answers are never pooled with answers given without them.`,
  ];
}

export async function setupsOf(study: Study, spec: SpecOf<"run">, twins?: Persona[]): Promise<PlannedSetup[]> {
  const given = spec.personas;
  const file = typeof given === "object" ? { name: given.name, bytes: Buffer.from(given.base64, "base64") } : given;
  const personas = file === undefined ? undefined : await readPersonas(file, study);
  const planned = planSetups(study, { ...spec, personas, twins });
  if (planned.some(isSendable)) return planned;
  const causes = planned.flatMap(({ caveats }) => caveats.filter(({ blocking }) => blocking));
  throw new UserError(`Nothing can be sent. ${[...new Set(causes.map(({ sentence }) => sentence))].join(" ")}`);
}

export async function judgesOf(store: Store, study: Study, spec: SpecOf<"judge">): Promise<PlannedJudge[]> {
  return planJudges(store.reader, study, await loadWriters(store, study), spec);
}
