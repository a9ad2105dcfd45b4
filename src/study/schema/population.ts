import { z } from "zod";
import { id } from "../../instrument/schema/fields.js";

const margins = z
  .record(id, z.record(z.string(), z.number().min(0)))
  .describe("By demographic item, then by option or by range (18-34, 65+): percentages, proportions or counts.");
export type WrittenMargins = z.infer<typeof margins>;

export const population = z
  .strictObject({
    source: z.string().trim().min(1).describe("Where the margins come from, as the methods should cite it."),
    margins: margins.optional(),
    by: id.optional().describe("A demographic choice item, or language, for each of whose values there are margins."),
    groups: z
      .record(
        z.string(),
        z.strictObject({
          share: z
            .number()
            .positive()
            .optional()
            .describe("Its part of the whole. Without shares, groups count equally."),
          margins,
        }),
      )
      .optional()
      .describe("Instead of margins: those of each value of by."),
    maxWeight: z.number().gt(1).optional().describe("No person counts for more than this many average people."),
    quotas: z.boolean().optional().describe("Turns people away once their category has its share of fielding.target."),
  })
  .optional()
  .describe("The population that people are weighted to, and that personas are made for.");
