import type { Basis, Ruling } from "../analysis/protocol/decision.js";
import { basisOf, type CheckedDecision, checkedDecisions, currentDecision } from "../analysis/protocol/decisions.js";
import { canonicalJson } from "../base/digest.js";
import type { Origin } from "../base/origin.js";
import { sumOf } from "../base/sum-of.js";
import { readDecisions } from "../dataset/decisions.js";
import { readDataset } from "../dataset/read-dataset.js";
import { type ModelResult, requirePrices } from "../models/calls/run-calls.js";
import type { RunOptions } from "../models/calls/run-options.js";
import type { Stop } from "../models/calls/stop.js";
import type { ModelSpec } from "../models/providers/model-spec.js";
import { rereadAnswers, runStudy } from "../models/run-study.js";
import { listSetups } from "../store/calls/setups.js";
import { listSamples } from "../store/participants/reads.js";
import type { Store } from "../store/store.js";
import { allVersions } from "../study/languages/editions.js";
import { PHASES, type Phase } from "../study/protocol-phases.js";
import type { Study } from "../study/study.js";
import { originOfModels, type PhaseSetup, type ProtocolRequest, selectionSetups } from "./candidates.js";
import { saveDecision } from "./override.js";
import { readPhaseResults, refusesPictures } from "./phase-results.js";
import { checkDecidable, checkOverrides, choiceOf, decidePhase, FOLLOWS, setupsOfPhase } from "./phases.js";

export interface ProtocolOptions extends RunOptions {
  /** Called before any request, with the human data to rank models by and the stored decisions to be followed. */
  onBegin?(basis: Basis, followed: CheckedDecision[]): void;
  onPhase?(phase: Phase): void;
  /** `replaced` is the earlier automatic decision, if this one differs from it. */
  onDecision?(decision: CheckedDecision, replaced: Ruling | null): void;
}

export type ProtocolOutcome =
  /** Every phase ran. `complete` is false if some models still had unsent calls and so were not compared. */
  | { kind: "finished"; complete: boolean }
  /** This phase stopped with calls unsent, before it compared the models. */
  | { kind: "halted"; phase: Phase; pending: number }
  /** The calls are done, but too few answers were readable for a decision. */
  | { kind: "undecided"; ruling: Ruling };

/** Causes that halt model selection: they are not the model's fault, so deciding without it would be unfair. */
const HALTING: Stop["cause"][] = ["budget", "interrupted", "busy", "batch", "unfinished"];

/**
 * Runs the phases of model selection. Each sends only unanswered calls and decides on the current data, so running it
 * again resumes, adds a model, or takes in new participants.
 */
export async function runProtocol(
  store: Store,
  study: Study,
  request: ProtocolRequest,
  options: ProtocolOptions = {},
): Promise<ProtocolOutcome> {
  const { models, phase: alone } = request;
  const origin = originOfModels(models);
  if (options.budgetUsd !== undefined) requirePrices(models);
  await rereadAnswers(store);
  const opening = await readState(store, study, origin);
  checkDecidable(opening);
  const field = selectionSetups(study, request, await listSetups(store.reader, study.id));
  if (alone !== "selection") checkOverrides(study, field, opening.decisions);
  const basis = basisOf(opening);
  const samples = await listSamples(store.reader, study.id);
  if (samples.some((sample) => sample.origin === "real" && !allVersions(study).includes(sample.version)))
    options.onNotice?.(`Some people answered another version of ${study.id}. They are not compared with these models.`);
  const followed = checkedDecisions(opening).filter(({ question }) => alone && FOLLOWS[alone].includes(question));
  if (basis) options.onBegin?.(basis, followed);

  const sender = new Sender(store, study, options);
  let complete = true;
  for (const phase of alone ? [alone] : PHASES) {
    const decisions = await readDecisions(store.reader, study, origin);
    const planned = setupsOfPhase(phase, study, field, decisions);
    options.onPhase?.(phase);
    const phaseSetups = phase === "selection" ? await sender.sendSelection(planned) : await sender.send(planned);
    const dataset = await readState(store, study, origin);
    const results = await readPhaseResults(store.reader, dataset, phaseSetups);
    const pending = sumOf(results.unfinished, (setup) => setup.pending);
    if (pending > 0 && (sender.halted || results.finished.length === 0)) return { kind: "halted", phase, pending };

    const rulings = decidePhase(phase, { dataset, phaseSetups, results, decisions, origin, now: new Date() });
    const replaced = await record(store, study, rulings);
    const recorded = { ...dataset, decisions: await readDecisions(store.reader, study, origin) };
    for (const decision of checkedDecisions(recorded)) {
      const ruling = rulings.find(({ question }) => question === decision.question);
      if (ruling) options.onDecision?.(decision, replaced.get(ruling) ?? null);
    }
    complete &&= pending === 0;
    const open = rulings.find(
      ({ question }) => question !== "robustness" && choiceOf(recorded.decisions, question).length === 0,
    );
    if (open) return { kind: "undecided", ruling: open };
  }
  return { kind: "finished", complete };
}

function readState(store: Store, study: Study, origin: Origin) {
  return store.snapshot(async (db) => ({
    ...(await readDataset(db, study)),
    decisions: await readDecisions(db, study, origin),
  }));
}

/** Stores each decision that has changed. Maps the new decisions to those that they replace. */
function record(store: Store, study: Study, rulings: Ruling[]): Promise<Map<Ruling, Ruling>> {
  const content = (ruling: Ruling) => canonicalJson({ ...ruling, decidedAt: null });
  return store.write(async (db) => {
    const replaced = new Map<Ruling, Ruling>();
    for (const ruling of rulings) {
      const before = currentDecision(await readDecisions(db, study, ruling.origin), ruling.question)?.ruled;
      if (before && content(before) === content(ruling)) continue;
      if (before) replaced.set(ruling, before);
      await saveDecision(db, study, ruling);
    }
    return replaced;
  });
}

/** Sends the calls of all phases under one shared `limit`, and reports each notice only once. */
class Sender {
  halted = false;
  private callsLeft: number | undefined;
  private readonly said = new Set<string>();
  private results: ModelResult[] = [];

  constructor(
    private readonly store: Store,
    private readonly study: Study,
    private readonly options: ProtocolOptions,
  ) {
    this.callsLeft = options.limit;
  }

  private readonly onNotice = (sentence: string) => {
    if (!this.said.has(sentence)) this.options.onNotice?.(sentence);
    this.said.add(sentence);
  };

  async send(phaseSetups: PhaseSetup[], onStop = this.options.onStop): Promise<PhaseSetup[]> {
    const setups = phaseSetups.map(({ planned }) => planned);
    const options = { ...this.options, limit: this.callsLeft, onNotice: this.onNotice, onStop };
    this.results = (await runStudy(this.store, this.study, setups, options)).models;
    if (this.callsLeft !== undefined) this.callsLeft -= sumOf(this.results, ({ settled }) => settled);
    const causes = this.results.flatMap(({ stops }) => stops.map(({ cause }) => cause));
    this.halted ||= causes.some((cause) => HALTING.includes(cause)) || (this.callsLeft ?? 1) <= 0;
    return phaseSetups;
  }

  /** Sends text-only calls first, so that a refusal of pictures cannot stop them. Returns what was not refused. */
  async sendSelection(phaseSetups: PhaseSetup[]): Promise<PhaseSetup[]> {
    await this.send(phaseSetups.filter(({ candidate }) => !candidate.images));
    const stopped = this.results.filter(({ stops }) => stops.length > 0).map(({ model }) => model);
    const seeing = phaseSetups.filter(({ candidate }) => candidate.images && !stopped.includes(candidate.model));
    if (this.halted || seeing.length === 0) return phaseSetups;

    const blind = new Set<ModelSpec>();
    await this.send(seeing, (model, stop) => {
      if (model.images || !refusesPictures(stop)) return this.options.onStop?.(model, stop);
      blind.add(model);
      this.onNotice(`${model.label ?? model.id} takes no pictures, and competes without them. ${stop.message}`);
    });
    return phaseSetups.filter(({ candidate }) => !(candidate.images && blind.has(candidate.model)));
  }
}
