import type { Display } from "./display.js";
import type { Figure } from "./drawing/figure.js";
import type { Results } from "./results.js";
import type { Samples } from "./samples.js";
import type { Table } from "./table.js";

/** The parts of a results section, in their order. */
export const PARTS = ["participants", "checks", "people", "models", "languages", "setups"] as const;
export type Part = (typeof PARTS)[number];

/** A table made for the report, or a figure by its id. */
export type Exhibit = Display | { figure: string };

/** Puts an analysis's result into sentences. */
export interface Finding {
  /** A heading for it. */
  topic: string;
  /** Its heading in the report, if the topic names more than a study may have. */
  heading?(results: Results): string;
  /** The id of the table behind it, for programs that read `results.json`. */
  table: string;
  /** Where it stands in the report. Without a part, it is in the supplement alone. */
  part?: Part | ((results: Results) => Part | null);
  /** One paragraph or several. Empty when there is nothing to say. */
  say(results: Results): string | string[];
  /** What follows it in the report. A figure that has nothing to show is skipped. */
  show?(results: Results): Exhibit[];
}

/** The level at which findings call a result significant. */
export const ALPHA = 0.05;

/** The default export of `analysis.ts` in the folder that has the analysis's name. */
export interface Analysis {
  title: string;
  /** A study without scores gets none of its tables. */
  needsScores?: boolean;
  /** Gives no table if the analysis does not suit the study. If data are lacking, a table is empty and says why. */
  tables(samples: Samples): Table[];
  /** Imports a module that exports only figures, so that no drawing library is loaded until one is drawn. */
  figures?(): Promise<Record<string, Figure>>;
  findings?: Finding[];
  /** Sentences for the methods section on the statistics used. Empty if none were computed. */
  methods?(results: Results): string | false;
  /** A section of the methods on what was done before the analysis, such as coding. */
  procedure?: { heading: string; say(results: Results): string[] };
  /** Its sentences for the report's opening, which has two or three in all. Most have none for most kinds of study. */
  headline?(results: Results): string[];
  /** Sentences on what casts doubt on all the results, to stand beside the opening. */
  cautions?(results: Results): (string | false)[];
}

export function defineAnalysis(analysis: Analysis): Analysis {
  return analysis;
}
