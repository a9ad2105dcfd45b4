import { entryOf } from "../../base/record.js";
import type { Score } from "../../instrument/score.js";
import { mean } from "../../stats/index.js";
import type { Study } from "../../study/study.js";
import { medianOf, observeScore } from "../compare/cell-means.js";
import type { Sample } from "../samples.js";
import { cellsOf, type Samples, type ScoreCell } from "../samples.js";
import { pooledSd, shareUnit } from "../units.js";

/** With fewer people, a median is unreliable and resampling overstates its precision. */
export const LEAST_PEOPLE = 5;

export interface ReferenceCell extends ScoreCell {
  value: number;
  /** Multiplies this cell's error in a sum: 1, or 1 / the people's SD if scores differ in unit. */
  weight: number;
}

/** What models are measured against: people's medians or, until there are enough people, published means. */
export interface Reference {
  kind: "people" | "published";
  /** Each score in each condition, where it has a value and a weight. */
  cells: ReferenceCell[];
  /** Whether `cells` covers every score in every condition. */
  complete: boolean;
}

export function publishedCells(study: Study): (ScoreCell & { mean: number; sd: number | null })[] {
  const means = study.definition.analysis.published?.means;
  return cellsOf(study).flatMap((cell) => {
    const found = entryOf(entryOf(means, cell.score.id), cell.condition);
    return found ? [{ ...cell, mean: found.mean, sd: found.sd ?? null }] : [];
  });
}

export function isThin(people: Sample, cell: ScoreCell): boolean {
  return observeScore(people, cell).values.length < LEAST_PEOPLE;
}

export function usesPublished({ study, people }: Samples): boolean {
  return publishedCells(study).length > 0 && cellsOf(study).some((cell) => isThin(people, cell));
}

export function whyPublished({ people }: Pick<Samples, "people">): string {
  const soFar = people.all.length === 0 ? "none has been analysed" : `${people.all.length} in all have been analysed`;
  return `Published means stay the reference until every score has ${LEAST_PEOPLE} participants in every condition; so far ${soFar.replace(/^1 in all have/, "1 has")}.`;
}

function publishedSd(study: Study, score: Score): number | null {
  const variance = mean(publishedCells(study).map((cell) => (cell.score === score && cell.sd ? cell.sd ** 2 : null)));
  return variance && Math.sqrt(variance);
}

export function referenceOf(samples: Samples): Reference | null {
  const { study, people } = samples;
  const all = cellsOf(study);
  const published = usesPublished(samples);
  const values = published
    ? publishedCells(study).map(({ score, condition, mean }) => ({ score, condition, value: mean }))
    : all.map((cell) => ({ ...cell, value: medianOf(people, cell) }));
  const alike = shareUnit(study.scores);
  const sdOf = (score: Score) => (published ? publishedSd(study, score) : pooledSd(samples, score));
  const units = new Map(study.scores.map((score) => [score, alike ? 1 : sdOf(score)]));
  const cells = values.flatMap(({ value, ...cell }) => {
    const unit = units.get(cell.score);
    return value === null || !unit ? [] : [{ ...cell, value, weight: 1 / unit }];
  });
  if (cells.length === 0) return null;
  return { kind: published ? "published" : "people", cells, complete: cells.length === all.length };
}
