import type { Finding, Part } from "../analysis/analysis.js";
import { PARTS } from "../analysis/analysis.js";
import type { Display } from "../analysis/display.js";
import { otherLanguagesWarning } from "../analysis/prose/other-languages.js";
import type { Results } from "../analysis/results.js";
import type { StudyKind } from "../analysis/study-kind.js";
import { studyKind } from "../analysis/study-kind.js";
import { OTHER_LANGUAGES } from "../analysis/tabulate.js";
import { groupBy } from "../base/group-by.js";
import type { DrawnFigure } from "./figures/figures.js";
import { analysesOf, openingOf, paragraphsOf } from "./text/findings.js";

/** The figures that show the answers themselves. The first that is drawn opens the report. */
const OPENING_FIGURES: Record<StudyKind, string[]> = {
  choices: ["utility", "cdgap"],
  closeness: ["comparison"],
  conjoint: ["amce"],
  experiment: ["means", "effects"],
  inventory: ["loadings", "structure", "shares"],
  survey: ["shares", "distributions"],
};

const TITLES: Record<Part, string> = {
  participants: "Who took part",
  checks: "Manipulation checks",
  people: "Results among people",
  models: "Results of the models",
  languages: "Differences between languages",
  setups: "How far the results depend on the setup",
};

export type ShownExhibit = { figure: DrawnFigure } | { table: Display };

/** Some paragraphs on one topic, followed by their tables and figures. */
export interface Passage {
  /** Null where the part's title is enough. */
  heading: string | null;
  paragraphs: string[];
  exhibits: ShownExhibit[];
}

/** What the report says before its methods. It rests on the real data alone, if there are any. */
export interface ResultsSection {
  /** The answer to the study's question. */
  opening: string[];
  cautions: string[];
  figure: DrawnFigure | null;
  parts: { id: Part; title: string; passages: Passage[] }[];
  /** The findings that are told here, and so need not be repeated in the supplement. */
  told: Set<Finding>;
}

function comparesAcrossLanguages({ table }: Finding, part: Part, { tables }: Results): boolean {
  const isNoted = tables.some(({ id, notes }) => id === table && notes.includes(OTHER_LANGUAGES));
  return part === "models" || (part !== "people" && isNoted);
}

export function resultsSection(all: Results, figures: DrawnFigure[]): ResultsSection {
  const results = all.withoutRehearsals ?? all;

  const unused = new Map(figures.map((figure) => [figure.id, figure]));
  const take = (id: string) => {
    const figure = unused.get(id);
    unused.delete(id);
    return figure;
  };
  const figure = take(OPENING_FIGURES[studyKind(results)].find((id) => unused.has(id)) ?? "") ?? null;
  const findings = groupBy(
    analysesOf(results).flatMap((analysis) => analysis.findings ?? []),
    ({ part }) => (typeof part === "function" ? part(results) : part),
  );

  const parts = PARTS.flatMap((id) => {
    const passages: Passage[] = [];
    let warning = otherLanguagesWarning(results);
    for (const finding of findings.get(id) ?? []) {
      const paragraphs = paragraphsOf(finding, results);
      // Each part says it once, where it first compares models with people.
      if (warning && paragraphs.length > 0 && comparesAcrossLanguages(finding, id, results)) {
        paragraphs.unshift(warning);
        warning = false;
      }
      const exhibits = (finding.show?.(results) ?? []).flatMap((exhibit): ShownExhibit | [] => {
        if (!("figure" in exhibit)) return { table: exhibit };
        const drawn = paragraphs.length > 0 && take(exhibit.figure);
        return drawn ? { figure: drawn } : [];
      });
      const last = passages.at(-1);
      if (paragraphs.length === 0 && last) last.exhibits.push(...exhibits);
      else if (paragraphs.length + exhibits.length > 0)
        passages.push({ heading: finding.heading?.(results) ?? finding.topic, paragraphs, exhibits });
    }
    const isHeaded = passages.length > 1 && id !== "participants";
    return passages.length > 0
      ? { id, title: TITLES[id], passages: passages.map((one) => (isHeaded ? one : { ...one, heading: null })) }
      : [];
  });

  return {
    ...openingOf(results),
    ...{ figure, parts, told: new Set(PARTS.flatMap((id) => findings.get(id) ?? [])) },
  };
}
