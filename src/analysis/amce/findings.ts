import { groupBy } from "../../base/group-by.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import { ALPHA } from "../analysis.js";
import { tally } from "../compare/rows.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count, decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { labelOf, mostReal, withNumbers } from "../results.js";
import type { AmceRow } from "./tables.js";
import { amceRows } from "./tables.js";

const MOST_NAMED_SETUPS = 2;

/** The rows of the first primary outcome that has an estimate, with its design. */
export function leadingOutcome(results: Results) {
  const all = amceRows(results, "amce");
  const first = all.find(({ primary, estimate }) => primary && estimate !== null);
  const design = attributeDesigns(results.dataset.study).find(({ section }) => section === first?.section);
  const outcome = design?.outcomes.find(({ id }) => id === first?.outcome);
  if (!design || !outcome) return null;
  const own = all.filter((row) => row.section === design.section && row.outcome === outcome.id);
  const people = own.filter(({ kind }) => kind === "people");
  return { design, outcome, people, models: mostReal(own.filter(({ kind }) => kind === "model")) };
}

type Leading = NonNullable<ReturnType<typeof leadingOutcome>>;

/** A sample's largest effect that survives Holm's correction, and how many do. */
function largest({ design, outcome }: Leading, rows: AmceRow[], who: string): string {
  const tested = withNumbers(rows, "estimate");
  const clear = tested.filter(({ p_holm }) => (p_holm ?? 1) < ALPHA);
  const [top] = clear.toSorted((first, second) => Math.abs(second.estimate) - Math.abs(first.estimate));
  const attribute = design.attributes.find(({ id }) => id === top?.attribute);
  if (!top || !attribute)
    return `${who}, none of the ${count(tested.length)} values clearly matters, after Holm's correction.`;
  const isChoice = outcome.kind === "choice";
  const amount = (value: number | null) => (isChoice ? decimal(100 * (value ?? 0), 1) : decimal(value ?? 0));
  const moved = isChoice
    ? `the chance of ${design.kind === "conjoint" ? "being chosen" : `“${outcome.label}”`}`
    : `“${outcome.label}”`;
  return paragraph(
    `${who}, ${count(clear.length)} of ${count(tested.length)} values clearly ${clear.length === 1 ? "matters" : "matter"}, after Holm's correction.`,
    `The largest effect is that of ${attribute.label}: “${labelOf(attribute.values, top.level)}” in place of “${attribute.values[0]?.label}” ${top.estimate > 0 ? "raises" : "lowers"} ${moved} by ${amount(Math.abs(top.estimate))} ${isChoice ? "percentage points" : "points"} (95% CI ${amount(top.ci_low)} to ${amount(top.ci_high)}${top.weighted ? "; weighted" : ""}).`,
  );
}

export function amceAnswer(results: Results): string {
  const leading = leadingOutcome(results);
  if (!leading) return "";
  const name = sampleNamer(results.dataset.setups);
  const setups = [...groupBy(withNumbers(leading.models, "estimate"), setupKey).values()];
  const hasPeople = leading.people.some(({ estimate }) => estimate !== null);
  const named = setups.slice(0, MOST_NAMED_SETUPS);
  return paragraph(
    hasPeople && largest(leading, leading.people, "Among people"),
    ...named.map((rows) =>
      hasPeople
        ? `Beside the people's, the ${count(rows.length)} effects of ${name(rows[0]).name} are: ${tally(rows)}.`
        : largest(leading, rows, `For ${name(rows[0]).name}`),
    ),
    setups.length > named.length && "The table has the other setups.",
    doubtsAbout(named.flat(), results),
  );
}
