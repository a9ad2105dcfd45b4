import { countedVisits } from "../../study/standing.js";
import type { Participant } from "../dataset.js";
import { isIncluded } from "../dataset.js";
import type { Display } from "../display.js";
import { count } from "../prose/numbers.js";
import { listOf, paragraph, spoken } from "../prose/prose.js";
import type { Results } from "../results.js";
import type { Stage } from "./tables.js";
import { STAGES } from "./tables.js";

/** With more conditions than this, their columns would not fit a page. */
const MOST_CONDITIONS = 6;

/** The ways to be lost between consenting and being analysed, as stages of the table `flow`. */
const LOSSES: { label: string; stages: Stage[]; words(were: string): string }[] = [
  { label: "Screened out", stages: ["screened_out", "screened_out_later"], words: (were) => `${were} screened out` },
  { label: "Came when the study was full", stages: ["full"], words: () => "came when the study was full" },
  {
    label: "Did not finish",
    stages: ["left_before_assignment", "withdrawn", "unfinished"],
    words: () => "did not finish",
  },
  { label: "Withdrew after finishing", stages: ["withdrew_after_completing"], words: () => "withdrew after finishing" },
  { label: "Excluded", stages: ["excluded"], words: (were) => `${were} excluded` },
];

const OVER_QUOTA = {
  label: "Came when the study or their quota was full",
  words: () => "came when the study or their quota was full",
};

/** Each kind of loss that occurred, with the people lost. Those who were excluded are also listed under each reason. */
function lossesOf({ dataset }: Results) {
  const visits = countedVisits(dataset.participants);
  return LOSSES.flatMap((loss) => {
    const people = visits.filter((person) => loss.stages.some((stage) => STAGES[stage](person)));
    const reasons = [...new Set(loss.stages.includes("excluded") ? people.flatMap(({ exclusions }) => exclusions) : [])]
      .sort()
      .map((reason) => ({
        reason: spoken(reason),
        people: people.filter(({ exclusions }) => exclusions.includes(reason)),
      }));
    const mayBeQuota = loss.stages.includes("full") && dataset.study.definition.population?.quotas;
    return people.length > 0 ? { ...loss, ...(mayBeQuota && OVER_QUOTA), people, reasons } : [];
  });
}

/** "8 did not finish and 3 were excluded (attention: 3)". */
export function lossClauses(results: Results): string {
  return listOf(
    lossesOf(results).map(({ people: { length }, words, reasons }) => {
      const why = reasons.map(({ reason, people }) => `${reason}: ${count(people.length)}`).join("; ");
      return `${count(length)} ${words(length === 1 ? "was" : "were")}${why && ` (${why})`}`;
    }),
  );
}

/** What became of those who began, in all and by condition. Left out if nobody was lost. */
export function lossDisplay(results: Results): Display[] {
  const { study, participants } = results.dataset;
  const [losses, visits] = [lossesOf(results), countedVisits(participants)];
  if (losses.length === 0) return [];
  const conditions = study.conditions.length > 1 && study.conditions.length <= MOST_CONDITIONS ? study.conditions : [];
  const rowOf = (label: string, people: Participant[]) => [
    label,
    ...conditions.map(({ id }) => count(people.filter(({ condition }) => condition === id).length)),
    count(people.length),
  ];
  return [
    {
      ...{ id: "participants", title: "What became of the participants", words: [0] },
      head: ["Participants", ...conditions.map(({ label }) => label), "All"],
      rows: [
        rowOf("Began", visits),
        ...losses.flatMap(({ label, people, reasons }) => [
          rowOf(label, people),
          ...reasons.map((one) => rowOf(`– ${one.reason}`, one.people)),
        ]),
        rowOf("Analysed", visits.filter(isIncluded)),
      ],
      note: paragraph(
        "Each person counts once.",
        losses.some(({ reasons }) => reasons.length > 1) &&
          "One can be excluded for several reasons, and is then listed under each.",
        conditions.length > 0 &&
          visits.some(({ condition }) => condition === null) &&
          "Those who were never assigned to a condition count only under All.",
      ),
    },
  ];
}
