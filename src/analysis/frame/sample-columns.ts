import { groupBy } from "../../base/group-by.js";
import { type Dataset, includedParticipants, type ModelRespondent, modelInclusion, type Setup } from "../dataset.js";
import type { Columns } from "./frame.js";
import { backgroundOf } from "./frame.js";
import { modelWeights, sampleWeights } from "./weights.js";

/** The columns of the analysed people, and a function that gives a model's. Units are numbered across all of them. */
export function sampleColumns(dataset: Dataset) {
  const persons = includedParticipants(dataset);
  const units = new Int32Array(persons.length);
  let count = 0;
  // Numbering one condition after another lets the estimator see at a glance that two conditions share nobody.
  for (const rows of groupBy(persons.keys(), (row) => persons[row]?.condition).values())
    for (const row of rows) units[row] = count++;
  const people = {
    ...{ all: persons, units, clusters: units },
    weights: sampleWeights(persons.map(({ weight }) => weight)),
    backgrounds: persons.map((one) => backgroundOf(one, one.demographics)),
  };

  const hasTwins = dataset.setups.some(({ kind }) => kind === "twins");
  const rowsById = new Map(hasTwins ? persons.map(({ id }, row) => [id, row]) : []);
  const personRow = ({ persona }: ModelRespondent) => rowsById.get(persona?.twinOf ?? "") ?? -1;
  const [isAnalysed, weightsAmong] = [modelInclusion(dataset), modelWeights(dataset)];

  function numbered(all: ModelRespondent[], keyOf: (respondent: ModelRespondent) => string): Int32Array {
    const numbers = new Map<string, number>();
    return Int32Array.from(all, (one) => {
      const key = keyOf(one);
      const number = units[personRow(one)] ?? numbers.get(key) ?? count++;
      numbers.set(key, number);
      return number;
    });
  }

  function ofModel({ kind, respondents }: Setup): Columns<ModelRespondent> {
    const all = respondents.filter(isAnalysed);
    const clusters = numbered(all, ({ persona, repeat }) => persona?.id ?? String(repeat));
    return {
      ...{ all, clusters, units: kind === "repeats" ? numbered(all, ({ id }) => id) : clusters },
      weights: sampleWeights(all.map(weightsAmong(all))),
      backgrounds: all.map((one) =>
        backgroundOf(one, persons[personRow(one)]?.demographics ?? one.persona?.columns ?? {}),
      ),
    };
  }
  return { people, ofModel };
}
