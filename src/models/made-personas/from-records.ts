import { groupBy } from "../../base/group-by.js";
import { type Random, shuffled } from "../../base/random.js";
import { sharing } from "../../base/sharing.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { shortList } from "../../base/words/short-list.js";
import { isNumeric } from "../../instrument/variable.js";
import { categoryOf, populationOf } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { type RecordChoices, readRecords, type WeightedRecord } from "./records.js";
import { isAdmitted, type Traits } from "./traits.js";

/**
 * Systematic sampling proportional to weight (Madow, 1949): the weights are laid end to end, and `size` evenly spaced
 * points are put on them from a random start. Each record is drawn its expected number of times, rounded up or down.
 */
export function drawSystematically<Drawn extends { weight: number }>(records: Drawn[], size: number, random: Random) {
  const step = sumOf(records, ({ weight }) => weight) / size;
  const start = random();
  const drawn: Drawn[] = [];
  let end = 0;
  for (const record of records) {
    end += record.weight;
    // Rounding may leave the last point just past the end.
    const limit = record === records.at(-1) ? Infinity : end;
    while (drawn.length < size && (start + drawn.length) * step < limit) drawn.push(record);
  }
  return drawn;
}

/**
 * Puts like records next to each other, and otherwise in random order. A systematic sample then has nearly the file's
 * shares of the demographics, whatever order the file was in.
 */
function stratified(study: Study, columns: string[], records: WeightedRecord[], random: Random): WeightedRecord[] {
  const population = populationOf(study);
  const margins = population?.groups.flatMap((group) => group.margins) ?? [];
  const by = population?.by === "language" ? "language" : population?.by?.id;
  const options = study.demographicVariables.filter(({ measure }) => measure === "category").map(({ id }) => id);
  const keys = [...new Set([by, ...margins.map(({ variable }) => variable.id), ...options])].flatMap((id) => {
    const place = columns.indexOf(id ?? "");
    const ranges = margins.find(({ variable }) => variable.id === id && isNumeric(variable));
    const classOf = sharing((cell: string) =>
      ranges ? (categoryOf(ranges, { [ranges.variable.id]: cell })?.id ?? "") : cell,
    );
    return place < 0 ? [] : ({ cells }: WeightedRecord) => classOf(cells[place] as string);
  });
  let strata: WeightedRecord[][] = [shuffled(records, random)];
  for (const key of keys) strata = strata.flatMap((stratum) => [...groupBy(stratum, key).values()]);
  return strata.flat();
}

/** Personas that each copy the chosen traits of one real record, drawn by its weight. */
export async function personasFromRecords(study: Study, choices: RecordChoices, size: number, random: Random) {
  const { columns, records, ineligible, weight } = await readRecords(study, choices);
  const drawn = drawSystematically(stratified(study, columns, records, random), size, random);
  const rows = drawn.map(({ cells }): Traits => new Map(columns.map((name, place) => [name, cells[place] ?? ""])));
  const distinct = new Set(drawn).size;
  const screened = rows.filter((traits) => !isAdmitted(study, traits)).length;
  const lacking = choices.columns ? [] : study.demographicVariables.filter(({ id }) => !columns.includes(id));
  const notes = [
    ineligible > 0 && `Left out before the draw: ${counted(ineligible, "record")} that the study would turn away.`,
    distinct < size && `They copy ${counted(distinct, "record")}, since some were drawn more than once.`,
    screened > 0 &&
      `${counted(screened, "persona")} will not be asked, since the study screens out their combination of traits.`,
    lacking.length > 0 && `The file has no column for ${shortList([...new Set(lacking.map(({ item }) => item))])}.`,
  ].filter((note) => note !== false);
  return { rows, notes, facts: { records: records.length, ineligible, weight } };
}
