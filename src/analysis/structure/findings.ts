import { groupBy } from "../../base/group-by.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import type { Display } from "../display.js";
import { MOST_DISPLAYED_ROWS } from "../display.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { capitalised } from "../prose/apa.js";
import { coefficient, count, percent } from "../prose/numbers.js";
import { outcomeName } from "../prose/outcome-names.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { reliabilityClause } from "../reliability/findings.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { structureRows } from "./tables.js";

const MOST_NAMED_SETUPS = 2;

export function featuredStructures(results: Results, most: number) {
  const rows = mostReal(structureRows(results, "model_reliability"));
  const bySetup = groupBy(rows, setupKey);
  const { featured, others, why } = featuredSetups(rows, results, most);
  const setups = featured.map(({ key, name }) => ({
    ...{ key, name, alphas: bySetup.get(key) ?? [] },
    components: structureRows(results, "structure").filter((row) => setupKey(row) === key),
  }));
  return { setups, others, why };
}

function spanOf(values: (number | null)[]): string | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : rangeOf(known, coefficient);
}

type Featured = ReturnType<typeof featuredStructures>["setups"][number];

/** How a model's items group beside the people's, as a clause that names the components that differ. */
function grouping(study: Study, { components }: Featured): string | null {
  const measured = withNumbers(components, "congruence");
  const named = (verdict: string) => [
    ...new Set(measured.filter((row) => row.verdict === verdict).map(({ score }) => outcomeName(study, score).phrase)),
  ];
  const [same, different, undecided] = [named("same"), named("different"), named("undecided")];
  if (measured.length === 0) return null;
  if (different.length + undecided.length === 0) return "the items grouped as they did for people";
  if (same.length + different.length === 0)
    return "the samples are too small to tell whether the items grouped as they did for people";
  return [
    different.length > 0 && `the items of ${listOf(different, 4)} grouped differently than they did for people`,
    same.length > 0 && `the items of ${listOf(same, 4)} grouped as they did for people`,
    undecided.length > 0 && `the data cannot tell how the items of ${listOf(undecided, 4)} grouped`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** What is known of a model's structure, as a clause. */
function structureClause(study: Study, setup: Featured): string | null {
  const constant = setup.components[0]?.constant_items;
  if (setup.alphas.every(({ varies }) => !varies))
    return "the answers never varied between respondents, so they have no reliability and no structure";
  if (constant)
    return `${count(constant)} of the items never varied, so the structure cannot be compared with the people's`;
  return grouping(study, setup);
}

export function structureHeadline(results: Results): string[] {
  const { study } = results.dataset;
  return featuredStructures(results, MOST_NAMED_SETUPS).setups.flatMap((setup) => {
    const alphas = withNumbers(setup.alphas, "alpha");
    const clause = structureClause(study, setup) ?? (alphas.length > 0 && reliabilityClause(study, alphas));
    return clause ? `For ${setup.name}, ${clause}.` : [];
  });
}

function structureDisplay(results: Results): Display[] {
  const { study } = results.dataset;
  const { setups, others } = featuredStructures(results, MOST_NAMED_SETUPS);
  const isCompared = setups.some(({ components }) => components.some(({ congruence }) => congruence !== null));
  const printed = (value: number | null | undefined) => (typeof value === "number" ? coefficient(value) : "—");
  const hasPeople = setups.some(({ alphas }) => alphas.some(({ people_alpha }) => people_alpha !== null));
  const rows = study.scores.slice(0, MOST_DISPLAYED_ROWS).flatMap(({ id }) => {
    const alphas = setups.map((setup) => setup.alphas.find(({ score }) => score === id));
    const cells = setups.flatMap(({ components }, place) => {
      const component = components.find(({ score }) => score === id);
      return [printed(alphas[place]?.alpha), ...(isCompared ? [printed(component?.congruence)] : [])];
    });
    const ofPeople = hasPeople ? [printed(alphas.find(Boolean)?.people_alpha)] : [];
    return alphas.some(Boolean) ? [[outcomeName(study, id).label, ...ofPeople, ...cells]] : [];
  });
  if (rows.length < 2) return [];
  return [
    {
      ...{ id: "structure", title: "Reliability and structure of the scores", rows, words: [0] },
      head: [
        "Score",
        ...(hasPeople ? ["α, people"] : []),
        ...setups.flatMap(({ name }) => [`α, ${name}`, ...(isCompared ? [`Congruence, ${name}`] : [])]),
      ],
      note: paragraph(
        "α is Cronbach's alpha.",
        isCompared &&
          "Congruence is Tucker's, between the model's and the people's principal component for that score; 1 means the same loadings.",
        others > 0 && "The supplement has the other setups.",
      ),
    },
  ];
}

export const structureFinding: Finding = {
  topic: "Structure of the models' answers",
  table: "model_reliability",
  part: (results) => (studyKind(results) === "inventory" ? "models" : null),
  say(results) {
    const { study } = results.dataset;
    const { setups, others } = featuredStructures(results, MOST_NAMED_SETUPS);
    const styles = withNumbers(structureRows(results, "response_style"), "extreme");
    const ofPeople = styles.find(({ kind }) => kind === "people");
    const paragraphs = setups.map((setup) => {
      const [alphas, measured] = [withNumbers(setup.alphas, "alpha"), withNumbers(setup.components, "congruence", "n")];
      const [clause, style] = [structureClause(study, setup), styles.find((row) => setupKey(row) === setup.key)];
      const expected = spanOf(measured.map((row) => row.expected_congruence));
      return paragraph(
        alphas.length > 0 && `For ${setup.name}, ${reliabilityClause(study, alphas)}.`,
        clause && (alphas.length > 0 ? `${capitalised(clause)}.` : `For ${setup.name}, ${clause}.`),
        measured[0] &&
          `The congruence of its principal components with the people's was ${spanOf(measured.map((row) => row.congruence))}${expected ? `, for its ${count(measured[0].n)} respondents with complete answers; another sample of as many people would typically reach ${expected}` : ""}.`,
        style &&
          ofPeople &&
          `${setup.name} used an end of the scale for ${percent(style.extreme)} of its ratings, and people for ${percent(ofPeople.extreme)}${style.weighted || ofPeople.weighted ? " (weighted)" : ""}.`,
      );
    });
    return [...paragraphs, others > 0 ? "The supplement has the other setups." : ""];
  },
  show: structureDisplay,
};
