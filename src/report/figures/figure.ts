import type { PlotOptions } from "@observablehq/plot";
import type { Row } from "../../analysis/table.js";
import type { Results } from "../results.js";

/** In CSS pixels. Across a journal's page of 180 mm, the type is then about 8 points. */
export const WIDTH = 720;
export const FONT_SIZE = 11;

export type Chart = PlotOptions & { width: number; height: number };

export interface Drawing {
  /** How to read the figure. */
  caption: string;
  /** Rows of plots, each row at most `WIDTH` across. */
  rows: Chart[][];
}

export interface Figure {
  /** The files are figure_<id>.svg and figure_<id>.png. */
  id: string;
  title: string;
  /** The table whose rows `draw` gets. The figure appears in that table's section. */
  table: string;
  /** A second table that it reads, if that one may hold simulated rows where the first has none. */
  alsoFrom?: string;
  /** Null when there is nothing to draw. */
  draw(rows: Row[], results: Results): Drawing | null;
}
