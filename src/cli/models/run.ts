import type { Command } from "commander";
import { sumOf } from "../../base/sum-of.js";
import { UserError } from "../../base/user-error.js";
import type { PlannedSetup } from "../../models/plan.js";
import type { Study } from "../../study/study.js";
import { STUDY_ARGUMENT, withStore } from "../options.js";
import { addPlanOptions, type PlanFlags, planOf } from "./model-options.js";
import { addRunOptions, type RunFlags } from "./run-options.js";
import { watchRun } from "./run-watch.js";

type Flags = PlanFlags & RunFlags;

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("give a study to language models, sending only the calls that have no stored reply")
    .argument("<study>", STUDY_ARGUMENT);
  addRunOptions(addPlanOptions(command)).action(async (name: string, flags: Flags) => {
    const { loadStudy } = await import("../../study/load.js");
    const study = await loadStudy(name);
    const planned = await planOf(study, flags);
    const { isSendable } = await import("../../models/plan.js");
    if (!planned.some(isSendable)) {
      const causes = planned.flatMap(({ caveats }) => caveats.filter(({ blocking }) => blocking));
      throw new UserError(`Nothing can be sent. ${[...new Set(causes.map(({ sentence }) => sentence))].join(" ")}`);
    }
    await (flags.dryRun ? showPlan : send)(study, planned, flags);
  });
}

async function send(study: Study, planned: PlannedSetup[], flags: Flags): Promise<void> {
  const { runStudy } = await import("../../models/run-study.js");
  const { setupStatuses } = await import("../../models/status.js");
  const { setupsText, shortfallText } = await import("./status-text.js");
  await withStore(flags.db, async (store) => {
    const { setups, models } = await watchRun(flags, (options) => runStudy(store, study, planned, options));
    const statuses = await setupStatuses(store.reader, setups);
    const settled = sumOf(models, (model) => model.settled);
    console.log(setupsText(statuses));
    console.log(
      models.length > 0
        ? `\nCalls that got their outcome in this run: ${settled}.`
        : "\nEvery call has its outcome already, so nothing was sent.",
    );
    const shortfall = shortfallText(statuses);
    if (shortfall) console.log(shortfall);
    if (statuses.some(({ calls }) => calls.failed > 0))
      console.log("The server rejected the failed calls. status says why, and --retry-failed sends them again.");
  });
}

async function showPlan(study: Study, planned: PlannedSetup[], flags: Flags): Promise<void> {
  const { callsOf, describeSetup, isSendable } = await import("../../models/plan.js");
  const { estimateStudy, planNotices, rereadAnswers } = await import("../../models/run-study.js");
  const { estimateText, promptText, withStoreIfAny } = await import("./run-estimate.js");
  const { estimates, notices } = await withStoreIfAny(flags.db, async (store) => {
    if (store) await rereadAnswers(store);
    const db = store?.reader ?? null;
    return {
      estimates: await estimateStudy(db, study, planned, flags),
      notices: await planNotices(db, study, planned),
    };
  });
  const sample = planned.find(isSendable);
  const [call] = sample ? callsOf(study, sample) : [];
  if (call) {
    console.log(`Sample prompt: item ${call.item.id} in condition ${call.condition}, ${describeSetup(call.setup)}`);
    console.log(`${promptText(call.prompt)}\n---\n`);
  }
  for (const notice of notices) console.log(notice);
  console.log(estimateText(estimates));
  const attempts = Math.max(...planned.map(({ maxAttempts }) => maxAttempts));
  if (attempts > 1) console.log(`A call without a readable reply is drawn up to ${attempts} times, which costs more.`);
}
