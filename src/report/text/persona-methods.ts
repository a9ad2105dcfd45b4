import type { Dataset, Persona, Setup } from "../../analysis/dataset.js";
import { count, decimal } from "../../analysis/prose/numbers.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { type Making, makingOf } from "../../models/made-personas/making.js";
import { isExact, largestGap, marginFit } from "../../models/made-personas/margin-fit.js";
import { type Population, populationOf } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { fillIn } from "./methods-section.js";

/** The personas that count in the results: those with at least one readable answer. */
function analysedPersonas({ respondents }: Setup): Persona[] {
  const answered = respondents.filter(({ answers, distributions }) => distributions.size > 0 || answers.size > 0);
  return [...new Map(answered.flatMap(({ persona }) => (persona ? [[persona.id, persona]] : []))).values()];
}

const inPopulation = ({ source }: Population) => `the population's margins (${source.replace(/\.$/, "")})`;

/** Where the personas of these setups came from, and whether they stand for the study's population. */
export function personaOrigins({ study }: Dataset, setups: Setup[]): string {
  const samples = setups.map(analysedPersonas).filter(({ length }) => length > 0);
  const everyone = setups.flatMap(({ respondents }) => respondents.flatMap(({ persona }) => persona ?? []));
  const makings = [...groupBy(everyone, ({ columns }) => JSON.stringify(makingOf(columns))).values()].map(
    ([{ columns }]) => makingOf(columns),
  );
  const population = populationOf(study);
  const isPooled = samples.some((own) => new Set(own.map(({ columns }) => JSON.stringify(makingOf(columns)))).size > 1);
  return paragraph(
    ...makings.map((making) => originOf(making, population, makings.length > 1)),
    isPooled && "Personas from more than one of these sets were analysed as one sample.",
    population && samples.length > 0 && fitSentence(study, population, samples),
  );
}

function originOf(making: Making | null, population: Population | null, isOneOfSeveral: boolean): string {
  if (!making)
    return `${isOneOfSeveral ? "Some" : "The"} personas were supplied by the researchers. ${fillIn("where the personas came from")}`;
  const set = `A set of ${counted(making.size, "persona")}`;
  if (making.from === "margins")
    return `${set} was generated from population margins (seed ${making.seed}), with counts rounded by largest remainders${population?.by ? " within each group" : ""}. Traits were crossed as if independent, so the personas do not reflect how traits go together in the population. Any number was drawn evenly within its range.${population ? "" : ` ${fillIn("the margins and their source")}`}`;
  const { records, file, weight, ineligible, seed } = making;
  return paragraph(
    `${set} was drawn from ${counted(records, "record")} in the file ${file}, by systematic sampling ${weight === null ? "with equal probabilities" : `with probabilities proportional to the weights in its column ${weight}`} (seed ${seed}).`,
    ineligible > 0 &&
      `Beforehand, ${counted(ineligible, "record")} of people who could not have taken part ${ineligible > 1 ? "were" : "was"} left out.`,
    "Each persona had the traits of one record and no weight, and a record could be drawn more than once.",
    fillIn(`the source of ${file}`),
  );
}

/** Counted anew from those analysed, since a run may be unfinished, and the file or the margins may have been edited. */
function fitSentence(study: Study, population: Population, samples: Persona[][]): string | false {
  const unweighted = samples.filter((own) => new Set(own.map(({ weight }) => weight)).size === 1);
  const fits = unweighted.map((own) =>
    marginFit(
      study,
      population,
      own.map(({ columns }) => columns),
    ),
  );
  const comparable = fits.filter((fit) => fit.some(({ category, count }) => category !== null && count > 0));
  const missed = comparable.filter((fit) => !isExact(fit));
  const met = comparable.length - missed.length;
  const where = (some: number) =>
    some < samples.length ? `In ${count(some)} of the ${count(samples.length)} setups, the` : "The";
  const unplaced = new Set(missed.flat().flatMap(({ category, trait }) => (category === null ? trait : [])));
  return paragraph(
    met > 0 &&
      `${where(met)} analysed personas${study.conditions.length > 1 ? ", over all conditions together," : ""} met ${inPopulation(population)} exactly, to the nearest whole persona.`,
    missed.length > 0 &&
      `${where(missed.length)} analysed personas' shares differed from ${inPopulation(population)} by up to ${decimal(100 * Math.max(...missed.map(largestGap)), 1)} percentage points${unplaced.size > 0 ? `; some were in no category of ${listOf(unplaced)}` : ""}.`,
  );
}
