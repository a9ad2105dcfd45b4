import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { coefficient, count, percent } from "../prose/numbers.js";
import { paragraph, rangeOf } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import { setupKey } from "../prose/setup-names.js";
import { unweighted } from "../prose/unweighted.js";
import { mostReal, type Results, type RowIn, withNumbers } from "../results.js";
import { structureRows, type structureTables } from "./tables.js";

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

function ofComponents(components: RowIn<typeof structureTables, "structure">[]): string | false {
  const measured = withNumbers(components, "congruence", "n");
  const [first] = measured;
  if (!first) return false;
  const [same, different, undecided] = ["same", "different", "undecided"].map(
    (verdict) => measured.filter((row) => row.verdict === verdict).length,
  );
  const expected = spanOf(measured.map((row) => row.expected_congruence));
  const figures = `congruence ${spanOf(measured.map((row) => row.congruence))}${expected ? `; ${count(first.n)} people typically reach ${expected}` : ""}`;
  if (undecided === measured.length)
    return `The samples are too small to tell whether the items group as they do for people (${figures}).`;
  return paragraph(
    `The items group as they do for people in ${same} of ${counted(measured.length, "component")}${different ? `, and differently in ${different}` : ""} (${figures}).`,
    !!undecided && `For the other ${undecided}, the samples are too small to tell.`,
  );
}

export function structureAnswer(results: Results): string {
  const { setups, others } = featuredStructures(results, MOST_NAMED_SETUPS);
  const styles = withNumbers(structureRows(results, "response_style"), "extreme");
  const ofPeople = styles.find(({ kind }) => kind === "people");
  const sentences = setups.map(({ key, alphas, components }) => {
    const { name } = sampleNamer(results.dataset.setups)(alphas[0] ?? {});
    if (alphas.every(({ varies }) => !varies))
      return `The answers of ${name} never vary from one respondent to the next, so they have no reliability and no structure.`;
    const [alpha, peopleAlpha] = [
      spanOf(alphas.map((row) => row.alpha)),
      spanOf(alphas.map((row) => row.people_alpha)),
    ];

    const constant = components[0]?.constant_items;
    const style = styles.find((row) => setupKey(row) === key);
    return paragraph(
      `For ${name}, ${unweighted(results.dataset)}alpha is ${alpha ?? "undefined"}${peopleAlpha ? ` (people: ${peopleAlpha})` : ""}.`,
      !!constant &&
        `${count(constant)} of the items never ${constant === 1 ? "varies" : "vary"}, so the structures cannot be compared.`,
      ofComponents(components),
      style &&
        ofPeople &&
        `${percent(style.extreme)} of the ratings are at an end of the scale${style.weighted ? ", weighted" : ""} (people: ${percent(ofPeople.extreme)}${ofPeople.weighted ? ", weighted" : ""}).`,
    );
  });
  return paragraph(...sentences, others > 0 && "The tables have the other setups.");
}
