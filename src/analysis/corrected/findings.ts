import { groupBy } from "../../base/group-by.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import { grouped } from "../display.js";
import { contrastName } from "../effects/comparisons.js";
import { effectsPlan } from "../effects/plan.js";
import { amount, confidence, inSentence, withInterval } from "../prose/apa.js";
import { count } from "../prose/numbers.js";
import { outcomeName, outcomeTitle } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { labelOf, mostReal, withNumbers } from "../results.js";
import { correctedRows } from "./tables.js";

const MOST_SENTENCES = 6;

type Known = ReturnType<typeof knownRows>[number];

const primaryRows = (results: Results) =>
  mostReal(correctedRows(results, "corrected").filter(({ primary }) => primary));
const knownRows = (results: Results) =>
  withNumbers(primaryRows(results), "estimate", "people_estimate", "n", "further");

function plannedFor(study: Study, { outcome, contrast }: Known) {
  return effectsPlan(study)
    .outcomes.find(({ id }) => id === outcome)
    ?.contrasts.find(({ id }) => id === contrast);
}

/** What a row estimates, in words, and how its numbers are printed. */
function described(study: Study, row: Known) {
  const printed = outcomeName(study, row.outcome);
  const planned = plannedFor(study, row);
  const where =
    study.conditions.length > 1 ? ` in the ${inSentence(labelOf(study.conditions, row.condition))} condition` : "";
  const subject = planned ? `the ${contrastName(planned)} in ${printed.phrase}` : `${printed.phrase}${where}`;
  return { printed, planned, subject, unit: planned ? printed.unit : printed.isShare ? "%" : "" };
}

export function correctedHeadline(results: Results): string[] {
  const { study, setups } = results.dataset;
  const rows = knownRows(results);
  const lead = rows.find(({ contrast }) => contrast !== null) ?? rows[0];
  if (!lead) return [];
  const { printed, planned, subject, unit } = described(study, lead);
  const what =
    planned && rows.every(({ outcome }) => outcome === lead.outcome) ? `the ${contrastName(planned)}` : subject;
  const range = confidence(printed, lead);
  const clarity =
    planned && range ? ((lead.ci_low ?? 0) * (lead.ci_high ?? 0) > 0 ? "clear, at " : "not clear, at ") : "";
  return [
    `When the answers of ${setupNamer(setups)(lead)} were added to the people's, after correcting for how far it was off on the cases that both answered, ${what} was ${clarity}${amount(printed, lead.estimate)}${unit}${range}.`,
  ];
}

export const correctedFinding: Finding = {
  topic: "Corrected estimates",
  table: "corrected",
  part: "models",
  say(results) {
    const { study, setups, participants } = results.dataset;
    const [rows, all] = [knownRows(results), primaryRows(results)];
    const reasons = new Set(all.flatMap(({ estimate, reason }) => (estimate === null ? String(reason) : [])));
    const withheld =
      reasons.size > 0 &&
      `${rows.length > 0 ? "Some estimates" : "The estimates"} could not be corrected, because ${listOf(reasons)}.`;
    const [first] = rows;
    if (!first) {
      const isWanted = study.definition.analysis.corrected && all.length === 0 && participants.length > 0;
      return (
        withheld ||
        (isWanted
          ? "There are no corrected estimates yet: they need twins and further personas, answered by one model with the same settings."
          : "")
      );
    }
    const ofSetup = rows.filter((row) => setupKey(row) === setupKey(first));
    const contrasts = ofSetup.filter(({ contrast }) => contrast !== null);
    const own = (ofSetup.length > MOST_SENTENCES && contrasts.length > 0 ? contrasts : ofSetup).slice(
      0,
      MOST_SENTENCES,
    );
    const sentences = own.map((row, place) => {
      const { printed, subject, unit } = described(study, row);

      const number = (value: number | null) => `${amount(printed, value)}${unit === "%" ? unit : ""}`;
      const claim = `${subject} was ${amount(printed, row.estimate)}${unit}${confidence(printed, row)}, against ${number(row.people_estimate)} from people alone and ${number(row.model_estimate)} from the model alone.`;
      return place === 0 ? `Corrected in this way, ${claim}` : `After correction, ${claim}`;
    });
    const [last] = withNumbers(own.slice(-1), "worth");
    return paragraph(
      `People's answers were combined with those of ${setupNamer(setups)(first)}, after removing the model's bias${first.weighted ? ", using the survey weights" : ""}. That bias was estimated by comparing each participant's answer with the one that the model gave in their place.`,
      ...sentences,
      last &&
        `${own.length > 1 ? "That last corrected estimate" : "This corrected estimate"}, from ${count(last.n)} people, is as precise as one from ${count(last.worth)} people without the model.`,
      own.length < rows.length && "The other estimates are in the table.",
      withheld,
    );
  },
  show(results) {
    const { study, setups } = results.dataset;
    const all = knownRows(results);
    const isOne = new Set(all.map(setupKey)).size === 1;
    const groups = [...groupBy(all, (row) => `${setupKey(row)}\n${row.outcome}`).values()].map((own) => {
      const printed = outcomeName(study, own[0].outcome);
      return {
        heading: `${isOne ? "" : `${setupNamer(setups)(own[0])}: `}${outcomeTitle(printed)}`,
        rows: own.map((row) => [
          plannedFor(study, row)?.label ??
            (study.conditions.length > 1 ? labelOf(study.conditions, row.condition) : "All"),
          withInterval(printed, row),
          withInterval(printed, {
            estimate: row.people_estimate,
            ci_low: row.people_ci_low,
            ci_high: row.people_ci_high,
          }),
          amount(printed, row.model_estimate),
          count(row.n),
          row.worth === null ? "—" : count(row.worth),
        ]),
      };
    });
    const { rows, rest } = grouped(groups, "corrected");
    const title = groups.length === 1 ? `Corrected estimates: ${groups[0]?.heading}` : "Corrected estimates";
    const note = paragraph(
      "Estimates with their 95% CIs. Worth is the number of participants needed for the same precision without the model. It is computed for each row on its own, so the rows do not add up.",
      rest,
    );
    return rows.length > 0
      ? [
          {
            id: "corrected",
            title,
            head: ["Estimate", "Corrected", "People alone", "Model alone", "n", "Worth"],
            rows,
            words: [0],
            note,
          },
        ]
      : [];
  },
};
