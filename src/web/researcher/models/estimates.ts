import { basisOf, describeBasis } from "../../../analysis/models/decisions.js";
import { estimateJudge } from "../../../coding/judge/judge.js";
import { planJudges } from "../../../coding/judge/judge-plan.js";
import { loadWriters } from "../../../dataset/writers.js";
import { planSetups } from "../../../models/plan.js";
import { estimateStudy, planNotices, rereadAnswers } from "../../../models/run-study.js";
import { forecastProtocol, type Need, totalNeed } from "../../../protocol/forecast.js";
import { smallReferenceNotices } from "../../../protocol/small-reference.js";
import type { Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";
import { wordFor } from "../wording.js";
import { nameOf } from "./model-choice.js";
import type { Order } from "./orders.js";

interface Estimates {
  parts: (Need & { label: string })[];
  notices: string[];
}

/** The figures of the command's `--dry-run`. Nothing is sent. */
export async function estimateJob(store: Store, study: Study, order: Order) {
  await rereadAnswers(store);
  const { parts, notices } = await { run: ofRun, protocol: ofProtocol, judge: ofJudges }[order.command](
    store,
    study,
    order,
  );
  // Advice on flags is for the command line.
  const sentences = notices.map((notice) => notice.replace(/(?<=\.) [^.]* --[^.]*\.$/, ""));
  return { parts, notices: [...new Set(sentences)], total: totalNeed(parts) };
}

const needOf = ({ calls, inputTokens, mostOutputTokens, mostUsd }: Need) => ({
  calls,
  inputTokens,
  mostOutputTokens,
  mostUsd,
});

function redraws(attempts: number): string[] {
  return attempts > 1 ? [`An unreadable reply is asked for up to ${attempts} times in all, which costs more.`] : [];
}

async function ofRun({ reader }: Store, study: Study, order: Order): Promise<Estimates> {
  const planned = planSetups(study, order);
  const estimates = await estimateStudy(reader, study, planned, order);
  return {
    parts: estimates.map((estimate) => ({ label: nameOf(estimate.model), ...needOf(estimate) })),
    notices: [
      ...(await planNotices(reader, study, planned)),
      ...redraws(Math.max(...planned.map(({ maxAttempts }) => maxAttempts))),
    ],
  };
}

async function ofProtocol(store: Store, study: Study, order: Order): Promise<Estimates> {
  const { phases, phaseSetups, dataset } = await store.snapshot((db) => forecastProtocol(db, study, order, order));
  const basis = basisOf(dataset);
  return {
    parts: phases.map((phase) => ({
      label: wordFor(phase.phase) + (phase.exact ? "" : " (at most)"),
      ...needOf(phase),
    })),
    notices: [
      ...(basis
        ? [`Models will be compared with ${describeBasis(basis)}.`, ...smallReferenceNotices(basis, study)]
        : []),
      ...(await planNotices(
        store.reader,
        study,
        phaseSetups.map(({ planned }) => planned),
      )),
      ...(order.limit ? [`It will stop after ${order.limit} calls.`] : []),
    ],
  };
}

async function ofJudges(store: Store, study: Study, order: Order): Promise<Estimates> {
  const estimates: Estimates = { parts: [], notices: redraws(study.definition.coding.judge.attempts) };
  let limit = order.limit ?? Number.POSITIVE_INFINITY;
  for (const judge of await planJudges(store.reader, study, await loadWriters(store, study), order)) {
    const estimate = await estimateJudge(store.reader, judge, { limit, retryFailed: order.retryFailed });
    limit -= estimate.calls;
    estimates.parts.push({ label: `${nameOf(judge.model)} (${judge.codebook.id})`, ...needOf(estimate) });
    estimates.notices.push(...estimate.notices);
  }
  return estimates;
}
