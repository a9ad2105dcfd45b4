import { z } from "zod";
import { id, words } from "./fields.js";

/** Tests of one answer, shared by display rules and eligibility criteria. */
export const answerTests = {
  min: z.number().optional(),
  max: z.number().optional(),
  oneOf: z.array(words).min(1).optional(),
};

export interface RuleDefinition {
  item?: string;
  factor?: string;
  draw?: string;
  min?: number;
  max?: number;
  oneOf?: string[];
  answered?: boolean;
  contains?: string;
  matches?: string;
  all?: RuleDefinition[];
  any?: RuleDefinition[];
  not?: RuleDefinition;
}

const SUBJECTS = ["item", "factor", "draw", "all", "any", "not"] as const;

/** One object instead of a union of six, so that an error is reported at the line of the wrong field. */
export const rule: z.ZodType<RuleDefinition> = z
  .strictObject({
    item: words.optional(),
    factor: id.optional(),
    draw: id.optional(),
    ...answerTests,
    answered: z.boolean().optional(),
    contains: words.optional().describe("For free text, in capital or small letters."),
    matches: words
      .pipe(z.string().min(1).max(1000))
      .optional()
      .describe("For free text: a regular expression. Put it between ^ and $ to test the whole answer."),
    all: z.lazy(() => z.array(rule).min(1)).optional(),
    any: z.lazy(() => z.array(rule).min(1)).optional(),
    not: z.lazy(() => rule).optional(),
  })
  .superRefine((written, context) => {
    const [subject, second] = SUBJECTS.filter((name) => written[name] !== undefined);
    const { min, max, oneOf, answered, contains, matches } = written;
    const tests = [oneOf, min ?? max, answered, contains, matches].filter((test) => test !== undefined).length;
    if (!subject || second) context.addIssue(`needs exactly one of ${SUBJECTS.join(", ")}`);
    else if (subject === "item") {
      if (tests !== 1) context.addIssue("needs one test: oneOf, or min or max, or answered, or contains, or matches");
    } else if (subject === "factor" || subject === "draw") {
      if (tests !== 1 || !oneOf) context.addIssue(`a ${subject} is tested with oneOf`);
    } else if (tests > 0) context.addIssue(`the tests belong to the rules inside ${subject}`);
  });

export const showIfField = rule.optional().describe("A rule about an earlier answer, a factor or a draw.");
