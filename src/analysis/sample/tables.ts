import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import type { Variable } from "../../instrument/variable.js";
import { categoriesOf } from "../../instrument/variable.js";
import { mean, quantile, sampleSd } from "../../stats/index.js";
import { backgroundVariables } from "../../study/languages/variable.js";
import { countedVisits, type Standing, standingOf } from "../../study/standing.js";
import { CONDITION, integer, MEAN, N, number, SD, share, text } from "../columns.js";
import { isIncluded, type Participant } from "../dataset.js";
import { backgroundOf } from "../frame/frame.js";
import { unweightedNote } from "../prose/unweighted.js";
import { rowsFrom } from "../results.js";
import { present, type Samples } from "../samples.js";
import { NO_PEOPLE, tabulate } from "../tabulate.js";
import { attritionTables } from "./attrition.js";
import { rateTest } from "./rate-test.js";

export function sampleTables(samples: Samples) {
  return [
    sampleTable(samples),
    flowTable(samples),
    ...attritionTables(samples),
    exclusionTable(samples),
    ...(samples.conditions.length > 1 ? [exclusionTest(samples)] : []),
  ];
}

function numberSummary(variable: string, values: (number | null)[]) {
  const n = present(values).length;
  return n === 0
    ? []
    : [{ variable, n, mean: mean(values), sd: sampleSd(values), min: quantile(values, 0), max: quantile(values, 1) }];
}

function demographicRows(item: Variable, everyone: Participant[]) {
  const group = everyone.filter(({ notAsked }) => !notAsked?.includes(item.id));
  const given = group.map((person) => entryOf(backgroundOf(person, person.demographics), item.id) ?? null);
  if (item.measure === "text" || group.length === 0) return [];
  if (item.measure !== "category")
    return numberSummary(
      item.id,
      given.map((value) => (typeof value === "number" ? value : null)),
    );
  const levels = new Set([...categoriesOf(item).map(({ value }) => value), ...given]);
  return [...levels].map((level) => {
    const n = given.filter((value) => value === level).length;
    return { variable: item.id, level: level === null ? "(no answer)" : String(level), n, share: n / group.length };
  });
}

function sampleTable({ study, conditions, people, dataset }: Samples) {
  const byCondition = conditions.length > 1 ? conditions : [];
  const groups = [
    { condition: null, group: people.all },
    ...byCondition.map((condition) => ({ condition, group: people.respondents(condition) })),
  ].filter(({ group }) => group.length > 0);
  const variables = [
    (group: Participant[]) => [{ variable: "participants", n: group.length, share: group.length / people.all.length }],
    ...backgroundVariables(study).map((item) => (group: Participant[]) => demographicRows(item, group)),
    (group: Participant[]) =>
      numberSummary(
        "minutes",
        group.map(({ seconds }) => (seconds === null ? null : seconds / 60)),
      ),
  ];
  const partlyAsked = study.demographicVariables.flatMap(({ id, text: wording }) => {
    const asked = people.all.filter(({ notAsked }) => !notAsked?.includes(id)).length;
    return asked < people.all.length
      ? `The rows of ${id} describe the ${asked} of ${people.all.length} who were asked “${wording}” in the form that the codebook gives.`
      : [];
  });
  const counts = [text("variable", "Variable"), text("level", "Level"), CONDITION, N, share("share", "Share")];
  return tabulate(
    {
      id: "sample",
      title: "Characteristics of the analysed sample",
      columns: [...counts, MEAN, SD, number("min", "Min"), number("max", "Max")],
      notes: [...partlyAsked, ...unweightedNote(people)],
      empty: NO_PEOPLE,
    },
    () =>
      variables.flatMap((rowsOf) =>
        groups.flatMap(({ condition, group }) =>
          rowsOf(group).map((row) => ({ ...row, condition, origin: dataset.origin })),
        ),
      ),
  );
}

const unassigned = (person: Participant) => person.condition === null;
const before =
  (...standings: Standing[]) =>
  (person: Participant) =>
    unassigned(person) && standings.includes(standingOf(person));
const after =
  (...standings: Standing[]) =>
  (person: Participant) =>
    !unassigned(person) && standings.includes(standingOf(person));
const completed = after("finished");
const withdrew = (person: Participant) => person.status === "withdrawn";

export const STAGES = {
  consented: () => true,
  screened_out: before("screened_out"),
  full: before("full"),
  left_before_assignment: before("unfinished", "withdrawn", "finished"),
  assigned: (person) => !unassigned(person),
  screened_out_later: after("screened_out"),
  withdrawn: after("withdrawn"),
  unfinished: after("unfinished", "full"),
  completed,
  withdrew_after_completing: (person) => completed(person) && withdrew(person),
  excluded: (person) => completed(person) && !withdrew(person) && !isIncluded(person),
  analysed: isIncluded,
} satisfies Record<string, (person: Participant) => boolean>;
export type Stage = keyof typeof STAGES;

function flowTable({ dataset: { participants: visits, origin, setAside } }: Samples) {
  const participants = countedVisits(visits);
  return tabulate(
    {
      id: "flow",
      title: "Flow of participants",
      columns: [text("stage", "Stage"), N],
      notes: [
        "Full = turned away because the study had no place left. Screened out later = by an answer given after assignment. Unfinished includes anyone still answering.",
      ],
      empty: "Nobody has consented.",
    },
    (note) => {
      const imported = participants.filter(({ source }) => source === "import").length;
      if (imported > 0)
        note(`Imported participants (n = ${imported}) are counted from their file, which may omit drop-outs.`);
      if (visits.length > participants.length)
        note(
          `Each person counts once. Left out: ${counted(visits.length - participants.length, "further visit")} made with a participant's panel ID.`,
        );
      if (participants.length === 0) return [];
      if (setAside) note("Set aside = rows of an imported file that were not stored, and count in no other stage.");
      return [
        ...Object.entries(STAGES).map(([stage, reached]) => ({
          stage,
          n: participants.filter(reached).length,
          origin,
        })),
        ...Object.entries(setAside ?? {}).map(([kind, n]) => ({ stage: `set_aside_${kind}`, n, origin })),
      ];
    },
  );
}

function exclusionTable({ conditions, dataset: { participants, origin } }: Samples) {
  const marked = participants.filter(
    (person) => completed(person) && person.flags.length + person.exclusions.length > 0,
  );
  const reasons = [...new Set(marked.flatMap(({ flags, exclusions }) => [...flags, ...exclusions]))].sort();
  return tabulate(
    {
      id: "exclusions",
      title: "Exclusions by reason and condition",
      columns: [text("reason", "Reason"), CONDITION, integer("flagged", "Flagged"), integer("excluded", "Excluded")],
      notes: [
        "Counts are of participants who completed the study. A flagged participant may have been kept.",
        "One participant can count under several reasons; rows without a reason count each participant once.",
      ],
      empty: "No participant who completed the study was flagged or excluded.",
    },
    () =>
      (marked.length === 0 ? [] : [...reasons, null]).flatMap((reason) =>
        conditions.map((condition) => {
          const count = (list: "flags" | "exclusions") =>
            marked.filter(
              (person) => person.condition === condition && person[list].some((one) => one === (reason ?? one)),
            ).length;
          return { reason, condition, flagged: count("flags"), excluded: count("exclusions"), origin };
        }),
      ),
  );
}

function exclusionTest(samples: Samples) {
  const finishers = samples.dataset.participants.filter((person) => completed(person) && !withdrew(person));
  const byCondition = groupBy(finishers, ({ condition }) => condition);
  return rateTest(
    samples,
    {
      id: "exclusion_test",
      seed: "exclusions",
      title: "Test of differential exclusion",
      notes: [
        "Pearson's chi-square test of exclusion, for any reason, by condition, among those who completed and did not withdraw, without continuity correction.",
      ],
      empty: "The test needs participants in two conditions, some who were excluded and some who were not.",
    },
    samples.conditions.map((condition) => {
      const group = byCondition.get(condition) ?? [];
      return { size: group.length, events: group.filter((person) => !isIncluded(person)).length };
    }),
  );
}

export const sampleRows = rowsFrom<typeof sampleTables>();
