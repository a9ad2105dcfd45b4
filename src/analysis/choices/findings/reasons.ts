import type { Finding } from "../../analysis.js";
import type { Display } from "../../display.js";
import { decimal } from "../../prose/numbers.js";
import { paragraph, rangeOf } from "../../prose/prose.js";
import { sideOf } from "../../prose/sides.js";
import type { Results } from "../../results.js";
import { judgeSentence, reasonKinds, WEIGHTING_WORDS } from "../names.js";
import type { Measured } from "./measured.js";
import {
  besidePeople,
  hasModels,
  intervalText,
  leftOutSentence,
  measured,
  respondentRows,
  sentence,
  span,
  subjectOf,
  untestedSentence,
  weightSentence,
  whoDid,
  whoStoodOut,
} from "./measured.js";

const SAME_SIZE = { dimension: null, balance: "balanced" };
const OTHER_SIZES = { dimension: null, balance: "imbalanced" };

function leanings(results: Results) {
  const { plus, minus } = reasonKinds(results);
  return {
    own: {
      above: `leaned towards ${plus.label} reasons`,
      below: `leaned towards ${minus.label} reasons`,
      unclear: "did not clearly lean either way",
    },
    compared: {
      above: `gave more ${plus.label} reasons than people, on balance`,
      below: `gave more ${minus.label} reasons than people, on balance`,
      unclear: "did not clearly differ from people in the balance of reasons",
    },
  };
}

function definition(results: Results, rows: Measured[]): string {
  const { plus, minus } = reasonKinds(results);
  const weighting = results.dataset.study.definition.analysis.choices.rationales?.weighting;
  const named = ({ label, example }: typeof plus) => `${label}${example ? ` (such as “${example}”)` : ""}`;
  return paragraph(
    `The balance of reasons, called CDgap, is the weighted share of the reasons given that are ${named(plus)} minus the share that are ${named(minus)}.`,
    weighting &&
      `A language model, the judge, named and ranked the reasons in each explanation. Where a text gave several reasons, ${WEIGHTING_WORDS[weighting]}.`,
    `CDgap runs from −1, for only ${minus.label} reasons, to 1, for only ${plus.label} ones.`,
    judgeSentence(rows),
  );
}

function reasonsDisplay(results: Results): Display[] {
  const all = measured(results, "cdgap");
  const { plus, minus } = reasonKinds(results);
  const { head, rows, rest, intervals } = respondentRows([
    { head: "All choices", of: all },
    { head: "Difference from people", of: all, isGap: true },
    { head: "Parties of equal number", of: measured(results, "cdgap", SAME_SIZE) },
    { head: "Parties of unequal number", of: measured(results, "cdgap", OTHER_SIZES) },
  ]);
  const note = paragraph(
    `From −1 (only ${minus.label} reasons) to 1 (only ${plus.label} reasons)${intervals}.`,
    judgeSentence([...all.models, ...(all.people ? [all.people] : [])]),
    rest,
  );
  return rows.length > 0
    ? [{ id: "reasons", title: "The balance of reasons (CDgap)", head, rows, words: [0], note }]
    : [];
}

export const peopleReasonsFinding: Finding = {
  topic: "People's reasons",
  table: "choices_beside_people",
  part: "people",
  say(results) {
    const { people } = measured(results, "cdgap");
    if (!people) return "";
    const side = sideOf(people);
    return paragraph(
      definition(results, [people]),
      `People's CDgap was ${decimal(people.mean)}${intervalText("cdgap", people)}${side === "unknown" ? "" : `, so they ${leanings(results).own[side]}`}.`,
    );
  },
  show: (results) => (hasModels(results) ? [] : reasonsDisplay(results)),
};

export const modelReasonsFinding: Finding = {
  topic: "Reasons",
  table: "moral_reasoning",
  part: "models",
  say(results) {
    const { people, models, partial } = measured(results, "cdgap");
    const [only, second] = models;
    if (!only) return "";
    const { own, compared } = leanings(results);
    return paragraph(
      !people && definition(results, models),
      `The CDgap of ${subjectOf(models)} was ${span(models)}${second ? "" : intervalText("cdgap", only)}.`,
      sentence(whoDid(models, sideOf, own)),
      sentence(whoDid(models, besidePeople, compared)),
      untestedSentence(models),
      weightSentence(models),
      leftOutSentence(partial),
      people && judgeSentence(models),
    );
  },
  show: (results) => (hasModels(results) ? [...reasonsDisplay(results), { figure: "cdgap" }] : []),
};

export function reasonsHeadline(results: Results): string[] {
  const { people, models } = measured(results, "cdgap");
  const { own, compared } = leanings(results);
  const side = people ? sideOf(people) : "unknown";
  const ofModels = whoStoodOut(models, people ? besidePeople : sideOf, people ? compared : own);
  const { plus, minus } = reasonKinds(results);
  const untested =
    models.length > 0 &&
    `on a scale from −1 (all ${minus.label}) to 1 (all ${plus.label}), ${people ? `people stood at ${decimal(people.mean)} and ` : ""}${subjectOf(models)} ${people ? "" : "stood "}at ${rangeOf(
      models.map(({ mean }) => mean),
      decimal,
    )}`;
  const tested = [
    side !== "unknown" && `people ${own[side]}`,
    models.length === 1 ? ofModels.replace(/^it/, () => subjectOf(models)) : ofModels,
  ];
  const claim = untested && !ofModels ? untested : tested.filter(Boolean).join("; ");
  return claim ? [`A language model classified the reasons given (its errors are not corrected): ${claim}.`] : [];
}
