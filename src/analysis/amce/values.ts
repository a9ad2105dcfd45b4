import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import type { Attribute, AttributeDesign, AttributeOutcome } from "../../study/attribute-designs.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";
import type { NamedEffect } from "../compare/named-effects.js";
import { capitalised, inSentence, worded } from "../prose/apa.js";
import type { OutcomeName } from "../prose/outcome-names.js";
import { questionName } from "../prose/outcome-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import type { AmceRow } from "./tables.js";
import { amceRows } from "./tables.js";

const MOST_OUTCOMES = 3;

/** One value of an attribute against its first, in every sample. */
export interface ValueEffect extends NamedEffect {
  attribute: Attribute;
  label: string;
  isReference: boolean;
  printed: OutcomeName;
  people: AmceRow | undefined;
  models: AmceRow[];
}

function attributeOutcomeName(study: Study, design: AttributeDesign, outcome: AttributeOutcome): OutcomeName {
  const sources = design.profiles.flatMap(({ answers }) => answers.get(outcome.id) ?? []);
  const variables = study.variables.filter(({ id }) => sources.some(({ variable }) => variable === id));
  const isPick = design.kind === "conjoint" && outcome.kind === "choice";
  const name = questionName(study, outcome.id, variables, isPick ? null : (sources[0]?.option ?? null));
  return isPick
    ? { ...name, isShare: true, range: null, unit: " percentage points", phrase: "a profile's chance of being chosen" }
    : name;
}

/** The values of each primary outcome that has an estimate. */
export const valuesByOutcome = memoized((results: Results) => {
  const { study } = results.dataset;
  const rows = groupBy(amceRows(results, "amce"), (row) =>
    [row.section, row.outcome, row.attribute, row.level].join("\n"),
  );
  const all = attributeDesigns(study).flatMap((design) =>
    design.outcomes.flatMap((outcome) => {
      const printed = attributeOutcomeName(study, design, outcome);
      const values = design.attributes.flatMap((attribute) =>
        attribute.values.map(({ id, label }, place): ValueEffect => {
          const own = rows.get([design.section, outcome.id, attribute.id, id].join("\n")) ?? [];
          const item = `${attributePhrase(attribute)} (“${label}”)`;
          return {
            ...{ attribute, label, printed, isReference: place === 0 },
            name: `effect of ${item}`,
            inList: { before: "effects of ", item, after: "" },
            people: own.find(({ kind }) => kind === "people"),
            models: mostReal(own.filter(({ kind }) => kind === "model")),
          };
        }),
      );
      const hasEstimate = values.some(({ people, models }) =>
        [people, ...models].some((row) => typeof row?.estimate === "number"),
      );
      return outcome.primary && hasEstimate ? { id: `${design.section}-${outcome.id}`, design, printed, values } : [];
    }),
  );
  return all.slice(0, MOST_OUTCOMES);
});

export const attributeLabel = ({ label }: Attribute) => capitalised(worded(label));
export const attributePhrase = (attribute: Attribute) => inSentence(attributeLabel(attribute));

export const estimated = (values: ValueEffect[]) =>
  values
    .filter(({ isReference }) => !isReference)
    .map((one) => ({ ...one, models: withNumbers(one.models, "estimate") }));
export const largestFirst = (values: ValueEffect[]) =>
  values.toSorted((first, second) => Math.abs(second.people?.estimate ?? 0) - Math.abs(first.people?.estimate ?? 0));
