import { groupBy } from "../../base/group-by.js";
import { countedVisits, type Standing, standingOf } from "../../study/standing.js";
import { CONDITION, integer, share } from "../columns.js";
import type { Samples } from "../samples.js";
import { tabulate } from "../tabulate.js";
import { rateTest } from "./rate-test.js";

export function attritionTables(samples: Samples) {
  const { conditions } = samples;
  const { participants, origin } = samples.dataset;
  // An imported file rarely holds those who left, so counting its rows would understate attrition.
  const surveyed = groupBy(
    countedVisits(participants).filter(({ source }) => source === "survey"),
    ({ condition }) => condition,
  );
  const groups = conditions.flatMap((condition) => {
    const group = surveyed.get(condition);
    if (!group) return [];
    const count = (standing: Standing) => group.filter((person) => standingOf(person) === standing).length;
    const [completed, withdrawn, unfinished] = [count("finished"), count("withdrawn"), count("unfinished")];
    const eligible = completed + withdrawn + unfinished;
    return [
      {
        condition,
        assigned: group.length,
        screened_out: count("screened_out"),
        completed,
        withdrawn,
        unfinished,
        attrition_rate: eligible > 0 ? (withdrawn + unfinished) / eligible : null,
        origin,
      },
    ];
  });
  const nobody = "Nobody has been assigned to a condition by the survey. Imported participants are not counted.";
  const counts = [
    integer("assigned", "Assigned"),
    integer("screened_out", "Screened out"),
    integer("completed", "Completed"),
    integer("withdrawn", "Withdrew"),
    integer("unfinished", "Unfinished"),
  ];
  const attrition = tabulate(
    {
      id: "attrition",
      title: "Attrition by condition",
      columns: [CONDITION, ...counts, share("attrition_rate", "Attrition")],
      notes: [
        "Counts are of everyone whom the survey assigned, including those whose places were refilled. Unfinished includes anyone still answering.",
        "Attrition is the share who withdrew or did not finish, among those not screened out. Someone who withdrew after the last page counts as completed.",
      ],
      empty: nobody,
    },
    () => groups,
  );
  if (conditions.length < 2) return [attrition];

  const test = rateTest(
    samples,
    {
      id: "attrition_test",
      seed: "attrition",
      title: "Test of differential attrition",
      notes: [
        "Pearson's chi-square test of completion by condition, among those not screened out, without continuity correction.",
      ],
      empty:
        groups.length === 0
          ? nobody
          : "The test needs participants in two conditions, some who completed and some who did not.",
    },
    groups.map(({ assigned, screened_out, completed }) => ({ size: assigned - screened_out, events: completed })),
  );
  return [attrition, test];
}
