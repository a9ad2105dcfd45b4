import { z } from "zod";
import { ASKING_WAYS } from "../models/asking/ways.js";
import { modelEntrySchema, providerNames } from "../models/providers/model-spec.js";
import { PHASES } from "../study/protocol-phases.js";

const model = modelEntrySchema.extend({ provider: z.enum(providerNames), name: z.string() });
const names = z.array(z.string()).optional();
const choice = z.boolean().optional();
const repeats = z.int().positive().optional();
const budgetUsd = z.number().nonnegative().optional();

/** The options of every job that sends prompts, as documented in `RunOptions`. */
const sending = z.strictObject({
  models: z.array(model).min(1),
  budgetUsd,
  concurrency: z.int().positive().optional(),
  limit: z.int().nonnegative().optional(),
  patienceSeconds: z.number().nonnegative().optional(),
  pilot: choice,
  retryFailed: choice,
  acceptModelChange: choice,
});

const run = sending.extend({
  command: z.literal("run"),
  /** The study's language tags, or `all`. By default its own language. */
  languages: names,
  roles: names,
  variants: names,
  /** A file whose rows describe people for the model to play: its path, or its name and content. */
  personas: z.union([z.string(), z.strictObject({ name: z.string(), base64: z.string() })]).optional(),
  asking: z.enum(ASKING_WAYS).optional(),
  assign: choice,
  twins: choice,
  /** The researcher confirms that imported participants agreed to a model being given their answers. */
  confirmConsent: choice,
  temperatures: z.array(z.number().nonnegative()).optional(),
  repeats,
  images: choice,
  manipulationChecks: choice,
});

const protocol = sending.extend({
  command: z.literal("protocol"),
  phase: z.enum(PHASES).optional(),
  images: choice,
  /** The embedding model that measures how similar a model's repeated explanations are. */
  embedder: model.optional(),
});

const judge = sending.extend({
  command: z.literal("judge"),
  codebooks: names,
  of: names,
  roles: names,
  variants: names,
  repeats,
  final: choice,
  subsample: choice,
});

const embed = z.strictObject({ command: z.literal("embed"), embedder: model, budgetUsd });

/** What a job is to do, in plain values that can be handed to another process. */
export const jobSpecSchema = z.discriminatedUnion("command", [run, protocol, judge, embed]);

export type JobSpec = z.output<typeof jobSpecSchema>;
export type SpecOf<Command extends JobSpec["command"]> = Extract<JobSpec, { command: Command }>;
/** A job that sends prompts, and so can be estimated. */
export type CallingSpec = SpecOf<"run" | "protocol" | "judge">;
export type Sending = z.output<typeof sending>;

/** Whether a job needs stored answers. If so, a missing database is an error instead of being created. */
export function needsAnswers(spec: JobSpec) {
  return spec.command === "run" ? spec.twins === true : spec.command !== "protocol";
}
