import { groupBy } from "../../../base/group-by.js";
import { sumOf } from "../../../base/sum-of.js";
import type { ByText, CodedTexts } from "../../coded-texts.js";
import type { Obstacle } from "../../compare/quantity.js";
import { present, type Samples } from "../../samples.js";
import type { Entry } from "../../tabulate.js";
import { type Coded, leastReal, ofKind, type Writers } from "../context.js";
import type { CodeMeasure } from "../measures.js";
import { type CorrectedMean, correctedMean, isCoded, judgeMean, type Text } from "./mean.js";

/** A measure among some writers' texts, in one condition or in all (null). */
export interface Cell<Measure extends CodeMeasure = CodeMeasure> {
  measure: Measure;
  condition: string | null;
  mean: CorrectedMean | Obstacle;
  /** The corrected value without survey weights, if the writers have any. */
  unweighted: number | null;
  /** The judge's value, on the texts that had a chance, or else on all. */
  judge: number | null;
  counts: { texts: number; judge_texts: number; people_texts: number; texts_without_chance: number };
  /** How many texts had a chance, for each item that has texts, and in a pooled cell for each item and condition. */
  coverage: ReadonlyMap<string, number>;
}

/** One judge's corrected values for the participants, for one model, or for all models together. */
export interface Corrections<Measure extends CodeMeasure = CodeMeasure> {
  names: Entry;
  isWeighted: boolean;
  cells: Cell<Measure>[];
}

/** The `kind` of the rows that pool the models. */
export const ALL_MODELS = "all models";

/** Gives a function that lists some writers' texts, sorted by unit. */
function textReader(
  { people, models, dataset }: Samples,
  { coders }: Coded,
  judge: CodedTexts,
  chances: ByText<number>,
) {
  const [persons, [settled]] = [ofKind(coders, "person"), ofKind(coders, "settled")];
  let free = [people, ...models].reduce((most, { units }) => units.reduce((a, b) => Math.max(a, b), most), 0) + 1;
  return ({ respondents, frame: { clusters, weights }, isAskedApart }: Writers): Text[] => {
    // One repeat of a model cannot show how repeats differ. Its texts are the units, and the interval is about it alone.
    const isByText =
      isAskedApart ||
      clusters.filter((_, row) => chances.has(respondents[row]?.id ?? "")).every((one, _, [first]) => one === first);
    const textUnits = new Map<string, number>();
    const unitOf = (cluster: number, item: string) => {
      if (!isByText) return cluster;
      // Conditions with the same prompt share its reply, so they share the unit too.
      const key = `${cluster} ${item}`;
      const unit = textUnits.get(key) ?? free++;
      textUnits.set(key, unit);
      return unit;
    };
    const texts = respondents.flatMap(({ id, condition }, row) => {
      const [weight, own, verdicts] = [weights?.[row] ?? 1, chances.get(id), judge.rankings.get(id)];
      const written = [...(dataset.explanationWords?.get(id) ?? [])].flatMap(([item, words]) =>
        words > 0 ? item : [],
      );
      const unjudged = [...(own?.keys() ?? [])].filter((item) => !verdicts?.has(item)).length;
      const reached = unjudged <= sumOf(Object.values(judge.uncoded.get(id) ?? {}), (count) => count);
      return [...new Set([...written, ...(own?.keys() ?? [])])].sort().map((item): Text => {
        const chance = own?.get(item) ?? 0;
        const codesBy = (some: CodedTexts[]) => present(some.map(({ rankings }) => rankings.get(id)?.get(item)));
        const people = chance === 0 ? [] : codesBy(settled?.rankings.get(id)?.has(item) ? [settled] : persons);
        const unit = chance === 0 ? 0 : unitOf(clusters[row] as number, item);
        return { item, condition, unit, weight, chance, judged: verdicts?.get(item), reached, people };
      });
    });
    return texts.sort((left, right) => left.unit - right.unit);
  };
}

function cellsOf<Measure extends CodeMeasure>(
  all: Text[],
  isWeighted: boolean,
  conditions: string[],
  measures: Measure[],
) {
  const byCondition = groupBy(all, ({ condition }) => condition);
  return [...conditions, ...(conditions.length > 1 ? [null] : [])].flatMap((condition) => {
    const own = condition === null ? all : (byCondition.get(condition) ?? []);
    const plain = isWeighted ? own.flatMap((text) => (text.chance > 0 ? { ...text, weight: 1 } : [])) : null;
    const parts = [...groupBy(own, (text) => (condition === null ? `${text.condition} ${text.item}` : text.item))].map(
      ([key, texts]) => ({ key, item: texts[0].item, covered: sumOf(texts, ({ chance }) => Number(chance > 0)) }),
    );
    return measures.flatMap((measure): Cell<Measure> | [] => {
      const texts = own.filter(({ item, weight }) => weight > 0 && measure.items.has(item));
      const covered = texts.filter(({ chance }) => chance > 0);
      const shown = covered.length > 0 ? covered : texts;
      const judge = judgeMean(shown, measure);
      if (covered.length === 0 && judge === null) return [];
      const mean = correctedMean(covered, measure);
      const without =
        plain &&
        "corrected" in mean &&
        correctedMean(
          plain.filter(({ item }) => measure.items.has(item)),
          measure,
        );
      const counts = {
        texts: covered.length,
        judge_texts: sumOf(shown, ({ judged }) => Number(judged !== undefined)),
        people_texts: covered.filter(isCoded).length,
        texts_without_chance: texts.length - covered.length,
      };
      return {
        measure,
        condition,
        mean,
        judge,
        counts,
        coverage: new Map(parts.flatMap(({ key, item, covered }) => (measure.items.has(item) ? [[key, covered]] : []))),
        unweighted: without && "corrected" in without ? without.corrected.value : null,
      };
    });
  });
}

/** Corrects each judge's values with the people's subsample. Gives one list for each judge, the participants first. */
export function correctionsOf<Measure extends CodeMeasure>(
  samples: Samples,
  coded: Coded,
  writers: Writers[],
  measures: Measure[],
): Corrections<Measure>[][] {
  const chances = coded.subsample?.chances;
  if (!chances) return [];
  const ofPeople = ofKind(coded.coders, "person").map(({ coder }) => coder.origin);
  return ofKind(coded.coders, "judge").map((judge) => {
    const textsOf = textReader(samples, coded, judge, chances);
    const corrections = (cells: Entry, isWeighted: boolean, texts: Text[]): Corrections<Measure> => ({
      names: {
        ...cells,
        ...coded.cells,
        judge: judge.coder.name,
        origin: leastReal(cells.origin, judge.coder.origin, ...ofPeople),
      },
      isWeighted,
      cells: cellsOf(texts, isWeighted, samples.conditions, measures),
    });
    const drawn: { own: Writers; texts: Text[] }[] = [];
    const each = writers.map((own) => {
      const texts = textsOf(own);
      if (own.cells.kind === "model" && texts.some(({ chance }) => chance > 0)) drawn.push({ own, texts });
      return corrections(own.cells, own.frame.weights !== null, texts);
    });
    const pooled = [...groupBy(drawn, ({ own }) => own.cells.origin)].flatMap(([origin, models]) =>
      models.length > 1
        ? corrections(
            { kind: ALL_MODELS, origin },
            models.some(({ own }) => own.frame.weights),
            models.flatMap(({ texts }) => texts).sort((left, right) => left.unit - right.unit),
          )
        : [],
    );
    return [...each, ...pooled];
  });
}
