import { printCell } from "../../../analysis/prose/numbers.js";
import {
  checkedDecisions,
  labelsOf,
  OVERRIDABLE,
  originOf,
  PHASE_OF,
  QUESTION_TITLES,
} from "../../../analysis/protocol/decisions.js";
import { figureTable } from "../../../analysis/protocol/tables.js";
import { groupBy } from "../../../base/group-by.js";
import { sumOf } from "../../../base/sum-of.js";
import { PEOPLE_WRITER } from "../../../coding/corpus.js";
import { judgeProgress, wholeScope } from "../../../coding/progress.js";
import { readDecisions } from "../../../dataset/decisions.js";
import { readParticipants } from "../../../dataset/participants.js";
import { loadWriters } from "../../../dataset/writers.js";
import { lossSentences } from "../../../models/calls/losses.js";
import { readStatus } from "../../../models/status.js";
import { listSetups } from "../../../store/calls/setups.js";
import { listCoders } from "../../../store/coding/coders.js";
import { listExplanations } from "../../../store/participants/search.js";
import type { Store } from "../../../store/store.js";
import { codebooksOf } from "../../../study/codebook.js";
import { allVersions } from "../../../study/languages/editions.js";
import type { Study } from "../../../study/study.js";
import { withRemedies } from "../remedies.js";
import { SIMULATED_MODELS, sampleChoices } from "../samples.js";
import { setupInWords } from "../wording.js";

export async function runSummary(store: Store, study: Study, _input: object) {
  const [status] = await readStatus(store, study.id, { sumUp: true });
  const { setups = [], spending = [], runs = [] } = status ?? {};
  const versions = allVersions(study);
  const current = setups.filter(({ version }) => versions.includes(version));
  const stored = (await listSetups(store.reader, study.id)).filter(({ version }) => versions.includes(version));
  const described = current.map((setup) => ({
    ...setup,
    label: setupInWords(setup),
    writer: setup.personas ? `model:${setup.model}` : `setup:${setup.id}`,
    lost: Object.entries(setup.calls).filter(([state, size]) => size > 0 && state !== "rated" && state !== "pending"),
    bar: {
      first: setup.calls.rated,
      second: setup.planned - setup.calls.rated - setup.calls.pending,
      whole: setup.planned,
    },
  }));
  return {
    banner: current.some(({ origin }) => origin !== "real") ? SIMULATED_MODELS : null,
    models: [...groupBy(described, ({ model }) => model)].map(([model, group]) => ({
      model,
      origin: group[0].origin,
      setups: group,
      remarks: [...new Set(group.flatMap(({ caveats }) => caveats)), ...lossSentences(group)].map(withRemedies),
    })),
    totals: {
      models: new Set(stored.map(({ model }) => model)).size,
      setups: current.length,
      atMost: current.some(({ atMost }) => atMost),
      planned: sumOf(current, ({ planned }) => planned),
      answered: sumOf(current, ({ calls }) => calls.rated),
      pending: sumOf(current, ({ calls }) => calls.pending),
    },
    earlier: setups.length - current.length,
    usd: sumOf(spending, ({ usd }) => usd),
    unknownCosts: sumOf(spending, ({ unknownCosts }) => unknownCosts),
    asking: runs.filter(({ state }) => state === "running").map(({ model }) => model),
  };
}

/** The decisions of the model-selection protocol, with their stored statistics. Loads no model answers. */
export async function protocolSummary(store: Store, study: Study, _input: object) {
  const checked = await store.snapshot(async (db) => {
    const origin = (await sampleChoices(db, study))[0]?.origin ?? "real";
    const decisions = await readDecisions(db, study);
    const participants = decisions.length > 0 ? await readParticipants(db, study, origin) : [];
    return checkedDecisions({ study, origin, participants, decisions, setups: [] });
  });
  const simulated = checked.some(({ ruled }) => originOf(ruled) !== "real");
  return {
    banner: simulated ? "Simulated data: these decisions rest on answers that a program made up." : null,
    decisions: checked.map((decision) => {
      const { question, ruled, choice } = decision;
      const { columns, rows, notes } = figureTable(decision);
      return {
        ...decision,
        title: QUESTION_TITLES[question],
        phase: PHASE_OF[question],
        chosen: labelsOf(choice),
        byRule: labelsOf(ruled.choice),
        overridable: OVERRIDABLE.some((one) => one === question) && ruled.options.length > 0,
        warnings: [
          ...ruled.caveats,
          ...decision.outdated.map((change) => `Out of date: ${change} Run the protocol again.`),
        ].map(withRemedies),
        choices: {
          type: question === "models" ? "checkbox" : "radio",
          options: ruled.options.map(({ id, label }) => [id, label]),
          ticked: choice.map(({ id }) => id),
        },
        columns: columns.map(({ label, type }) => ({
          label,
          align: type === "text" || type === "boolean" ? "" : "number",
        })),
        cells: rows.map((row) => columns.map((column) => printCell(row[column.id], column))),
        method: notes.slice(0, notes.indexOf(ruled.reason)),
      };
    }),
  };
}

/** What each judge (a model that categorises explanations) has done, and whose explanations are available. */
export async function judgeSummary(store: Store, study: Study, _input: object) {
  const { reader } = store;
  const { id } = study;
  const version = allVersions(study);
  const judges = (await listCoders(reader, { study: id, version })).filter(({ kind }) => kind === "judge");
  const everyone = judges.length > 0 ? await loadWriters(store, study) : [];
  const codebooks = [];
  for (const codebook of codebooksOf(study)) {
    const progress = [];
    for (const judge of judges.filter((one) => one.codebook === codebook.version))
      progress.push(await judgeProgress(reader, judge, wholeScope({ study, codebook }, judge, everyone)));
    codebooks.push({ ...codebook, judges: progress });
  }
  const origins = [];
  const writers = new Set<string>();
  for (const origin of ["real", "simulated"] as const) {
    if ((await listExplanations(reader, { study: id, version, origin }, { limit: 1 })).length === 0) continue;
    writers.add(PEOPLE_WRITER);
    origins.push(origin);
  }
  const setups = (await listSetups(reader, id)).filter((setup) => version.includes(setup.version));
  for (const { name } of setups) writers.add(name);
  const anyReal = origins.includes("real") || setups.some(({ origin }) => origin === "real");
  const simulated = [...origins, ...[...judges, ...setups].map(({ origin }) => origin)].includes("simulated");
  return {
    banner: simulated ? "Simulated data: a program made up some of these explanations or verdicts." : null,
    writers: [...writers],
    // By default, leave out simulated models' texts if there are real ones.
    usualWriters: setups.filter(({ origin }) => origin === "real" || !anyReal).map(({ name }) => name),
    codebooks,
  };
}
