import { z } from "zod";
import { id, words } from "../../instrument/schema/fields.js";
import { answerTests } from "../../instrument/schema/rule.js";

const EXITS = ["complete", "declined", "screenedOut", "full", "withdrawn"] as const;
export type ExitKind = (typeof EXITS)[number];

export const webAddress = z.url({ protocol: /^https?$/, error: "must be a whole address that starts with https://" });

const exit = z
  .strictObject({
    url: webAddress.optional().describe("Where the person goes next. {panelId} is replaced by their ID."),
    urlEnv: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable")
      .optional()
      .describe("The environment variable that holds the address, when that is a secret."),
    code: words.optional().describe("A code shown to everyone who leaves this way."),
  })
  .refine(({ url, urlEnv }) => !(url && urlEnv), "takes either url or urlEnv")
  .refine(({ url }) => !url?.includes("credit_token="), {
    path: ["url"],
    error: "holds a secret that grants credit. Put the address in an environment variable and name that as urlEnv",
  });

const parameter = z.string().regex(/^[A-Za-z][\w.-]*$/, "must be the name of a URL parameter");
const panelFields = { id, exits: z.partialRecord(z.enum(EXITS), exit).default({}) };

const panel = z.discriminatedUnion("type", [
  z.strictObject({ ...panelFields, type: z.literal("prolific"), idParameter: parameter.default("PROLIFIC_PID") }),
  z.strictObject({ ...panelFields, type: z.literal("sona"), idParameter: parameter.default("survey_code") }),
  z.strictObject({
    ...panelFields,
    type: z.enum(["code", "link"]).describe("With code, each finisher gets a completion code of their own."),
    idParameter: parameter.optional(),
  }),
]);
export type Panel = z.infer<typeof panel>;

const exclude = z.boolean().default(true).describe("Leaves flagged people out of the analyses. Their data stays.");
const checks = z.strictObject({ maxFailed: z.int().min(0).default(0), exclude }).optional();

const quality = z.strictObject({
  attention: checks,
  manipulation: checks,
  speeding: z
    .strictObject({ minSeconds: z.number().positive().describe("From consent to the last page."), exclude })
    .optional(),
  fastPages: z
    .strictObject({ underSeconds: z.number().positive(), maxPages: z.int().min(0).default(0), exclude })
    .optional(),
  straightLining: z
    .strictObject({ maxRun: z.int().min(1).describe("The most equal ratings in a row that pass."), exclude })
    .optional(),
  focusLoss: z
    .strictObject({
      disclosure: z.string().min(10).describe("The sentence of the consent text that tells people of this."),
      maxTimes: z.int().min(0),
      exclude,
    })
    .optional()
    .describe("Counts how often people leave the survey's window. Nothing is recorded without it."),
  resumed: z.strictObject({ exclude }).optional().describe("People who came back by their panel ID."),
});
export type QualityRules = z.infer<typeof quality>;

export const fielding = z
  .strictObject({
    target: z.int().min(1).optional().describe("New people are turned away once this many finished or are active."),
    idleMinutes: z.number().positive().default(30).describe("After this long on one page, a person's place is free."),
    back: z
      .boolean()
      .optional()
      .describe("People can go back to earlier pages and change answers. Answers that no longer apply are dropped."),
    strata: z
      .array(
        z.strictObject({
          item: id,
          bands: z.array(z.number()).min(1).optional().describe("For a number: where each further band starts."),
        }),
      )
      .default([])
      .describe("Demographic items within whose answers the conditions are balanced."),
    eligibility: z
      .array(z.strictObject({ item: id, ...answerTests }))
      .default([])
      .describe("Whoever fails one of these is screened out before assignment."),
    panels: z.array(panel).default([]).describe("Where people come from. With none, anyone with the link may start."),
    quality: quality.default({}),
  })
  .prefault({});
