// The schema of a package's dataset.jsonl. A Map is stored as a list of pairs. `satisfies AllFields` makes a field that
// is added to a type fail to compile until it is added here.

import { z } from "zod";
import type { CodedTexts } from "../../analysis/coded-texts.js";
import {
  CALL_STATES,
  type Dataset,
  MISSING_REASONS,
  type ModelRespondent,
  type Participant,
  type Persona,
  type Setup,
} from "../../analysis/dataset.js";
import { decisionSchema } from "../../analysis/protocol/decision.js";
import { ORIGINS } from "../../base/origin.js";
import { recordOf } from "../../base/record.js";
import { codebookSchema } from "../../study/schema/codebook.js";
import { UNSTORED_KINDS } from "../../study/set-aside.js";
import { ENDINGS, UNCOUNTED } from "../../study/standing.js";

type AllFields<Type> = Record<keyof Type, z.ZodType>;

const text = z.string();
const texts = z.array(text);
const days = z.array(z.iso.date());
const whole = z.int().nonnegative();
const value = z.union([text, z.number()]);
const origin = z.enum(ORIGINS);
const settings = z.record(text, z.unknown());
const mapOf = <Of extends z.ZodType>(of: Of) =>
  z.array(z.tuple([text, of])).transform((pairs) => new Map(pairs as [string, z.output<Of>][]));

const respondent = {
  language: text.optional(),
  id: text,
  version: text.optional(),
  answers: mapOf(value),
  draws: mapOf(text).optional(),
  itemOrder: mapOf(texts).optional(),
  optionOrder: mapOf(texts).optional(),
  missing: mapOf(z.enum(MISSING_REASONS)).optional(),
};

const participant = z.object({
  ...respondent,
  condition: text.nullable(),
  status: text,
  ended: z.enum(ENDINGS).optional(),
  uncounted: z.enum(UNCOUNTED).optional(),
  source: z.enum(["survey", "import"]),
  stratum: text.nullable(),
  demographics: z.record(text, value),
  notAsked: texts.optional(),
  flags: texts,
  exclusions: texts,
  override: z.object({ verdict: z.enum(["include", "exclude"]), reason: text }).optional(),
  pageOrder: texts.nullable(),
  seconds: z.number().nullable(),
  weight: z.number().nonnegative().optional(),
  startingWeight: z.number().nonnegative().optional(),
} satisfies AllFields<Participant>);

const persona = z.object({
  id: text,
  columns: recordOf(value),
  twinOf: text.optional(),
  setup: text.optional(),
  weight: z.number().nonnegative().optional(),
} satisfies AllFields<Persona>);

const modelRespondent = z.object({
  ...respondent,
  condition: text,
  pageOrder: texts.nullish(),
  repeat: z.int().positive(),
  persona: persona.optional(),
  distributions: mapOf(
    z.object({ probabilities: z.array(z.number()), outside: z.number(), stated: z.literal(true).optional() }),
  ),
} satisfies AllFields<ModelRespondent>);

const amount = z.number().nullable();

const setup = z.object({
  ...{ id: text, model: text, role: text, variant: text, images: z.boolean(), asking: text, origin, settings },
  temperature: amount.transform((known) => known ?? Number.NaN),
  kind: z.enum(["repeats", "personas", "twins", "imported"]),
  language: text.optional(),
  sameModelAs: text.optional(),
  finalist: z.boolean().optional(),
  imported: z.boolean().optional(),
  checks: z.boolean().optional(),
  requested: text.optional(),
  days: days.optional(),
  example: z.object({ system: text.nullable(), user: text.nullable(), pictures: whole }).optional(),
  ownTemperature: z.boolean().optional(),
  traits: z
    .object({ reference: z.boolean(), family: text, size: z.number(), base: text, capability: z.number() })
    .partial(),
  ...{ caveats: texts, unchangedItems: texts.optional(), reportedModels: texts, hosts: texts },
  calls: z.record(z.enum(CALL_STATES), whole),
  ratedByAttempt: z.array(whole),
  spent: z.object({ inputTokens: amount, outputTokens: amount, usd: amount }),
} satisfies AllFields<Omit<Setup, "respondents">>);

const codedTexts = z.object({
  codebook: z.object({
    ...{ id: text, version: text, title: text },
    codes: z.array(z.object({ id: text, label: text, group: text.nullable() })),
  }),
  coder: z.object({
    ...{ kind: z.enum(["judge", "person", "settled"]), name: text, origin },
    judge: z.object({ model: text, settings }).optional(),
  }),
  answered: z.object({ days, reportedModels: texts }).optional(),
  rankings: mapOf(mapOf(texts)),
  revisedFrom: mapOf(mapOf(texts)).optional(),
  uncoded: mapOf(z.record(text, whole)),
} satisfies AllFields<CodedTexts>);

const unit = z.object({ setup: text, condition: text, item: text, explanations: whole, similarity: z.number() });
const codebook = z
  .looseObject({ version: text })
  .transform(({ version, ...definition }): unknown => ({ version, definition }))
  .pipe(z.object({ version: text, definition: codebookSchema }))
  .transform(({ version, definition }) => ({ ...definition, version }));

const about = z.object({
  origin,
  explained: texts.optional(),
  surveyed: z.tuple([z.iso.date(), z.iso.date()]).optional(),
  setAside: z.partialRecord(z.enum(UNSTORED_KINDS), whole).optional(),
  spending: z.array(z.object({ model: text, replies: whole, usd: z.number(), unknownCosts: whole })).optional(),
  corrections: z
    .object({
      steps: z.array(
        z.object({ from: text, to: text, changes: z.array(z.object({ place: text, before: text, after: text })) }),
      ),
      replaced: z.array(z.object({ model: text, version: text, setups: whole, repeats: whole })),
    })
    .optional(),
  similarities: z.object({ embedder: text, units: z.array(unit), outdated: texts.optional() }).optional(),
  realOnly: z.boolean().optional(),
  decisions: z.array(decisionSchema).optional(),
  codedTexts: z.array(codedTexts).optional(),
  codebooks: z.array(codebook).optional(),
  subsamples: z
    .array(z.object({ codebook: text, waiting: whole, chances: mapOf(mapOf(z.number().positive().max(1))).nullable() }))
    .optional(),
  /** `source` is an index into `codedTexts`. */
  auditMatches: z
    .array(
      z.object({ finding: text, source: whole.nullable(), respondent: text, item: text, passage: text.nullable() }),
    )
    .optional(),
  explanationWords: mapOf(mapOf(whole)).optional(),
} satisfies AllFields<Omit<Dataset, "study" | "participants" | "setups">>);

/** The dataset file's first line: everything but the participants and the models' runs. */
export const firstLine = z.object({
  /** The folders of the study's revisions whose demographic questions people answered, in order of first use. */
  answered: z.array(text.regex(/^study(-earlier-\d+)?$/)).max(1000),
  about,
});
export const laterLine = z.discriminatedUnion("is", [
  z.object({ is: z.literal("participant"), participant }),
  z.object({ is: z.literal("setup"), setup }),
  z.object({ is: z.literal("respondent"), respondent: modelRespondent }),
]);
