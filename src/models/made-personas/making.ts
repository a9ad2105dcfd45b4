import { z } from "zod";
import { entryOf } from "../../base/record.js";
import type { Value } from "../../instrument/variable.js";

/** The column of a personas file that records how it was made. The methods read it, and models never do. */
export const MAKING_COLUMN = "made_by_twinpanel";

const drawing = { size: z.int().positive(), seed: z.int() };

const makingSchema = z.discriminatedUnion("from", [
  z.object({ from: z.literal("margins"), ...drawing }),
  z.object({
    from: z.literal("records"),
    ...drawing,
    file: z.string(),
    /** How many could be drawn: those with a weight above 0 whom the study would not turn away. */
    records: z.int().positive(),
    ineligible: z.int().nonnegative(),
    /** The column of weights. Null if all records counted the same. */
    weight: z.string().nullable(),
  }),
]);

export type Making = z.infer<typeof makingSchema>;

/** Null for a persona that the researcher supplied, or whose cell is no longer as it was written. */
export function makingOf(columns: Readonly<Record<string, Value>>): Making | null {
  try {
    return makingSchema.parse(JSON.parse(String(entryOf(columns, MAKING_COLUMN))));
  } catch {
    return null;
  }
}
