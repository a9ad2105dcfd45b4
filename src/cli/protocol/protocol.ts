import { type Command, Option } from "commander";
import type { Question } from "../../analysis/models/decision.js";
import { UserError } from "../../base/user-error.js";
import type { ProtocolRequest } from "../../protocol/run-protocol.js";
import type { Phase } from "../../study/protocol-phases.js";
import type { Study } from "../../study/study.js";
import { addModelOptions, type ModelFlags, modelsOf } from "../models/model-options.js";
import { addRunOptions, type RunFlags } from "../models/run-options.js";
import { watchRun } from "../models/run-watch.js";
import { STUDY_ARGUMENT, withStore } from "../options.js";
import { embedAndShow, embedderOf, embedderPriceOption } from "./embed.js";

interface Flags extends ModelFlags, RunFlags {
  phase?: Phase;
  images: boolean;
  embedder?: string;
  embedderUrl?: string;
  embedderPrice?: number;
  show?: boolean;
  override?: Question;
  to?: string[];
  reason?: string;
  restore?: Question;
}

const PHASE_NAMES: Phase[] = ["selection", "consistency", "sensitivity"];
const QUESTION_NAMES: Question[] = ["models", "temperature", "role"];
const RUNNING = ["model", "models", "phase", "dryRun", "embedder"];

export function addProtocol(program: Command): void {
  const command = program
    .command("protocol")
    .description("select models, choose their temperature and role, test their sensitivity, and compare them")
    .argument("<study>", STUDY_ARGUMENT);
  const question = (flags: string, description: string) => new Option(flags, description).choices(QUESTION_NAMES);
  addRunOptions(addModelOptions(command))
    .addOption(new Option("--phase <name>", "run one phase, following the stored decisions").choices(PHASE_NAMES))
    .option("--no-images", "select among the models without pictures only")
    .option("--embedder <provider:name>", "an embedding model, to measure semantic consistency at the end")
    .option("--embedder-url <url>", "its server's address")
    .addOption(embedderPriceOption())
    .addOption(new Option("--show", "print the stored decisions, and send nothing").conflicts(RUNNING))
    .addOption(
      question("--override <decision>", "replace a decision with --to and --reason").conflicts([...RUNNING, "show"]),
    )
    .option("--to <choice...>", "your choice: a temperature, a role, or models (NAME, or NAME+images)")
    .option("--reason <text>", "why; the report prints it")
    .addOption(question("--restore <decision>", "withdraw an override").conflicts([...RUNNING, "show", "override"]))
    .action(async (name: string, flags: Flags) => {
      if (!flags.override && (flags.to || flags.reason !== undefined))
        throw new UserError("--to and --reason go with --override DECISION.");
      if (flags.embedderUrl && !flags.embedder) throw new UserError("--embedder-url goes with --embedder.");
      const { loadStudy } = await import("../../study/load.js");
      const study = await loadStudy(name);
      if (flags.show) return show(study, flags);
      const overridden = flags.override ?? flags.restore;
      if (overridden) return override(study, overridden, flags);
      const request = { models: await modelsOf(flags), phase: flags.phase, images: flags.images };
      await (flags.dryRun ? forecast(study, request, flags) : run(study, name, request, flags));
    });
}

async function run(study: Study, name: string, request: ProtocolRequest, flags: Flags): Promise<void> {
  const { runProtocol } = await import("../../protocol/run-protocol.js");
  const { basisText, choiceText, decisionText, outcomeText, phaseHeading } = await import("./protocol-text.js");
  const embedder =
    flags.embedder === undefined
      ? null
      : await embedderOf(flags.embedder, { baseUrl: flags.embedderUrl, price: flags.embedderPrice });
  await withStore(flags.db, async (store) => {
    if (embedder) {
      const { checkEmbedder } = await import("../../protocol/semantic-consistency.js");
      await checkEmbedder(store, study, embedder, { budgetUsd: flags.budget });
    }
    let interrupted = false;
    const outcome = await watchRun(flags, async (options) => {
      const ended = await runProtocol(store, study, request, {
        ...options,
        onBegin(basis, followed) {
          console.log(basisText(basis, study));
          for (const standing of followed)
            console.log([choiceText(standing), ...standing.outdated].join("\n  Out of date: "));
        },
        onPhase: (phase) => console.log(phaseHeading(phase)),
        onDecision: (standing, replaced) => console.log(decisionText(standing, study, replaced)),
      });
      interrupted = options.signal?.aborted ?? false;
      return ended;
    });
    if (outcome.kind !== "finished" || !outcome.complete) process.exitCode = 2;
    try {
      if (embedder && outcome.kind !== "halted" && !interrupted && request.phase !== "selection") {
        console.log();
        await embedAndShow(store, study, embedder, flags.budget);
      }
    } finally {
      console.log(`\n${outcomeText(outcome, name, request.phase)}`);
    }
  });
}

async function forecast(study: Study, request: ProtocolRequest, flags: Flags): Promise<void> {
  const { basisOf } = await import("../../analysis/models/decisions.js");
  const { callsOf, describeSetup, isSendable } = await import("../../models/plan.js");
  const { planNotices, rereadAnswers } = await import("../../models/run-study.js");
  const { forecastProtocol } = await import("../../protocol/forecast.js");
  const { basisText, forecastText } = await import("./protocol-text.js");
  const { promptText, withStoreIfAny } = await import("../models/run-estimate.js");
  const { found, notices } = await withStoreIfAny(flags.db, async (store) => {
    if (store) await rereadAnswers(store);
    const found = await (store
      ? store.snapshot((db) => forecastProtocol(db, study, request, flags))
      : forecastProtocol(null, study, request, flags));
    const planned = found.phaseSetups.map((phaseSetup) => phaseSetup.planned);
    return { found, notices: await planNotices(store?.reader ?? null, study, planned) };
  });
  const setups = found.phaseSetups.map(({ planned }) => planned);
  const sample = setups.find(isSendable);
  const [call] = sample ? callsOf(study, sample) : [];
  if (call) {
    console.log(`Sample prompt: item ${call.item.id} in condition ${call.condition}, ${describeSetup(call.setup)}`);
    console.log(`${promptText(call.prompt)}\n---\n`);
  }
  const basis = basisOf(found.dataset);
  if (basis) console.log(basisText(basis, study));
  for (const notice of notices) console.log(notice);
  console.log(`\n${forecastText(found, flags.budget)}`);
  if (flags.limit !== undefined) console.log(`--limit would stop the run after ${flags.limit} calls.`);
}

async function show(study: Study, { db }: Flags): Promise<void> {
  const { standingDecisions } = await import("../../analysis/models/decisions.js");
  const { readDataset } = await import("../../dataset/read-dataset.js");
  const { rereadAnswers } = await import("../../models/run-study.js");
  const { decisionText } = await import("./protocol-text.js");
  const dataset = await withStore(
    db,
    (store) => rereadAnswers(store).then(() => store.snapshot((reader) => readDataset(reader, study))),
    { mustExist: true },
  );
  const standings = standingDecisions(dataset);
  if (standings.length === 0) console.log(`The protocol has decided nothing for this version of ${study.id}.`);
  for (const standing of standings) console.log(decisionText(standing, study));
}

async function override(study: Study, question: Question, { restore, to = [], reason = "", db }: Flags) {
  const { labelsOf, QUESTION_TITLES } = await import("../../analysis/models/decisions.js");
  const { overrideDecision, restoreDecision } = await import("../../protocol/override.js");
  const choice = await withStore(
    db,
    (store) =>
      restore
        ? restoreDecision(store, study, question)
        : overrideDecision(store, study, { question, choice: to, reason }),
    { mustExist: true },
  );
  console.log(
    `${QUESTION_TITLES[question]}: ${labelsOf(choice) || "undecided"} (${restore ? "the rule's" : "your"} choice).`,
  );
  console.log("Run the protocol again for the later phases to follow it.");
}
