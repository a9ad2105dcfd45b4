import { z } from "zod";
import { id, placeholderName, variables, wording, words } from "./fields.js";
import { rule } from "./rule.js";

export const level = z.strictObject({ id, label: words.optional(), vars: variables.default({}) });

export const factor = z.strictObject({
  id: id.describe("In any text, {ID} stands for the label of the level, unless a placeholder has that name."),
  label: words.optional(),
  levels: z.array(level).min(2).max(200),
});

const drawValue = z.strictObject({
  id,
  text: wording.optional().describe("What the placeholder says. Unless given, the id."),
  vars: variables.optional().describe("Further placeholders that go with this value."),
  weight: z.number().positive().optional().describe("How often it is drawn, beside 1 for the others."),
});

export const drawValueList = z
  .array(z.union([z.string(), z.number().transform(String), drawValue]))
  .min(2)
  .max(1000);

const KINDS = ["values", "answer", "cases"] as const;
const GOES_WITH = { unlike: ["values"], texts: ["answer"], otherwise: ["answer", "cases"] };

export const draw = z
  .strictObject({
    id: placeholderName,
    label: words.optional(),
    values: drawValueList.optional().describe("One is drawn for each respondent."),
    unlike: z.array(placeholderName).min(1).optional().describe("Earlier draws whose value this one never repeats."),
    answer: words.optional().describe("Instead of values: the earlier item whose answer it quotes."),
    texts: z.record(z.string(), wording).optional().describe("What to say for an answer, instead of quoting it."),
    cases: z
      .array(z.strictObject({ if: rule, text: wording }))
      .min(1)
      .optional()
      .describe("Instead of values: it says the text of the first case whose rule holds."),
    otherwise: wording.optional().describe("What to say where there is no answer, or none that texts names."),
  })
  .superRefine((written, context) => {
    const [kind, second] = KINDS.filter((name) => written[name] !== undefined);
    if (!kind || second) return context.addIssue(`needs exactly one of ${KINDS.join(", ")}`);
    for (const [name, kinds] of Object.entries(GOES_WITH)) {
      if (name in written && !kinds.includes(kind))
        context.addIssue({ code: "custom", path: [name], message: `goes with ${kinds.join(" or ")}` });
    }
  });
export type DrawDefinition = z.infer<typeof draw>;
