import type { Located, Question } from "../layout.js";
import type { Key } from "../tree.js";
import type { Widget } from "../widgets/widget.js";

/** What the live view shows beside a screen. */
export type Shown =
  | { kind: "consent" | "demographics" | "introduction" }
  | { kind: "page"; page: Located; question?: Question }
  | { kind: "conjoint"; section: Located };

/** One page of the editor. */
export interface Screen {
  title: string;
  /** Says what the screen is for. */
  lead?: string;
  widgets: Widget[];
  /** Its line in the outline, if that is not its own address. */
  within?: string;
  /** Where its texts stand, which decides the placeholders that they can have. */
  path?: Key[];
  shown?: Shown;
  /** Set if its edits can change the ids from which pictures' names and right answers are derived. */
  needsSpellingOut?: boolean;
}
