// Only the ratios of weights mean anything, so no weight may meet one from another source on its given scale.
import { WEIGHT_TIE } from "../../stats/estimate/observations.js";
import { average } from "../../stats/moments.js";
import type { Dataset, ModelRespondent } from "../dataset.js";

type Given = number | undefined;

/** The mean weight of those who count. Undefined if none has a weight. */
function usualWeight(weights: Given[]): Given {
  const counting = weights.filter((weight): weight is number => Boolean(weight));
  return counting.length > 0 ? average(counting) : undefined;
}

/** A sample's weights, in which a row without one counts like the average row. Null if all count the same. */
export function sampleWeights(given: Given[]): Float64Array | null {
  const usual = usualWeight(given) ?? 1;
  const isUsual = (weight = usual) => Math.abs(weight - usual) <= WEIGHT_TIE * usual;
  return given.every((weight) => isUsual(weight)) ? null : Float64Array.from(given, (weight) => weight ?? usual);
}

/**
 * Takes the analysed rows of a model, and gives a function for a row's weight: its own, or else its person's. Weights
 * that twins inherit are scaled to the mean of those that other rows bring.
 */
export function modelWeights(dataset: Dataset) {
  const hasTwins = dataset.setups.some(({ kind }) => kind === "twins");
  const byId = new Map(hasTwins ? dataset.participants.map(({ id, weight }) => [id, weight]) : []);
  const inherited = ({ persona }: ModelRespondent) =>
    persona?.weight === undefined ? byId.get(persona?.twinOf ?? "") : undefined;

  return (analysed: ModelRespondent[]) => {
    const [own, theirs] = [analysed.map(({ persona }) => persona?.weight), analysed.map(inherited)].map(usualWeight);
    const scale = own && theirs ? own / theirs : 1;
    return (one: ModelRespondent): Given => {
      const weight = inherited(one);
      return weight === undefined ? one.persona?.weight : weight * scale;
    };
  };
}
