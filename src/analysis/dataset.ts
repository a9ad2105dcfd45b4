import type { Origin } from "../base/origin.js";
import type { Answers, Value } from "../instrument/variable.js";
import type { Codebook } from "../study/codebook.js";
import type { WordChange } from "../study/differences.js";
import { severalLanguages } from "../study/languages/variable.js";
import type { Unstored } from "../study/set-aside.js";
import type { History } from "../study/standing.js";
import type { Study } from "../study/study.js";
import type { AuditMatch, ByText, CodedSubsample, CodedTexts } from "./coded-texts.js";
import type { Decision } from "./protocol/decision.js";

/**
 * Why a value is missing. `behind_unreadable`: the item or its wording depended on an earlier, unreadable answer.
 * `unknown`: an imported file does not tell whether the item was shown.
 */
export const MISSING_REASONS = [
  "skipped",
  "not_shown",
  "non_answer",
  "unreadable",
  "behind_unreadable",
  "not_reached",
  "unknown",
] as const;
export type MissingReason = (typeof MISSING_REASONS)[number];

/** One pass through the questionnaire, by a participant or by a model. */
export interface Respondent {
  id: string;
  condition: string;
  /** The language in which they were asked. Set only if the study has several. */
  language?: string;
  /** The questionnaire version answered, if it is not `study.version`: another language's, or one before a correction. */
  version?: string;
  /** On the study's scale and never reverse-scored. An item without a readable answer is absent. */
  answers: Answers;
  /** The id of the value drawn for each random placeholder, by the placeholder's id. */
  draws?: ReadonlyMap<string, string>;
  /** Page ids in the order drawn, where that is known. */
  pageOrder?: string[] | null;
  /** Item ids in the order shown, by the id of each page with a shuffled group. */
  itemOrder?: ReadonlyMap<string, string[]>;
  /** Option ids in the order shown, by the id of each item with shuffled options. */
  optionOrder?: ReadonlyMap<string, string[]>;
  /** Why each unanswered item has no value, by item id. Covers only the pages assigned to this respondent. */
  missing?: ReadonlyMap<string, MissingReason>;
}

/** One visit to the survey. A person may have several, so count people with `standingOf`. */
export interface Participant extends Omit<Respondent, "condition">, History {
  /** Null for those who left before assignment. */
  condition: string | null;
  source: "survey" | "import";
  stratum: string | null;
  demographics: Record<string, Value>;
  /** The demographic items that were not put to this participant, or were put in other words. */
  notAsked?: readonly string[];
  /** The quality rules that this participant broke. */
  flags: string[];
  /** Why a finished visit is not analysed: quality rules, the researcher's decision, or being a duplicate. */
  exclusions: string[];
  /** The researcher's decision, if it overrides the exclusion rules. */
  override?: { verdict: "include" | "exclude"; reason: string };
  pageOrder: string[] | null;
  seconds: number | null;
  /** Absent where the participants carry no weights. */
  weight?: number;
  /** In a study with a population: the imported weight, from which `weight` is raked. */
  startingWeight?: number;
}

export interface ModelRespondent extends Respondent {
  /** From 1. */
  repeat: number;
  /** The person that the model answered as, if any. */
  persona?: Persona;
  /** By item: each answer's probability, from log-probabilities or `stated` by the model. `outside` is the rest. */
  distributions: ReadonlyMap<string, { probabilities: number[]; outside: number; stated?: true }>;
}

export interface Persona {
  /** Exported in the column `role`. */
  id: string;
  /** Its row of the persona file. Empty if it imitates a participant, whose demographics apply. */
  columns: Record<string, Value>;
  /** The id of the participant whom it imitates. */
  twinOf?: string;
  /** The id of this persona's own stored model configuration. Those of all personas are analysed as one. */
  setup?: string;
  weight?: number;
}

/** What a model's respondents are. `twins` each answer as one participant, whether asked here or imported. */
export type SetupKind = "repeats" | "personas" | "twins" | "imported";

export const CALL_STATES = ["rated", "refused", "blocked", "cut_off", "unreadable", "failed", "pending"] as const;
export type CallState = (typeof CALL_STATES)[number];

/** The same name for all configurations of a model, for counting models. */
export function modelOf({ model, sameModelAs }: Setup): string {
  return sameModelAs ?? model;
}

export interface Setup {
  id: string;
  /** The model's name, with a suffix if its role, variant, temperature, images, asking and language do not make it unique. */
  model: string;
  /** The model's name in its first configuration, if that differs from `model`. */
  sameModelAs?: string;
  /** Whether it is in the protocol's final comparison. */
  finalist?: boolean;
  /** The id of the role that the model was told to play, or `personas` or `twins` if it played many people. */
  role: string;
  variant: string;
  /** NaN where it is unknown, as for imported answers. */
  temperature: number;
  images: boolean;
  /** How items were put to the model: `item` (one per request), `conversation` and so on; `unknown` if imported. */
  asking: string;
  /** In a study with several languages: the one in which it was asked. Absent if each respondent has its own. */
  language?: string;
  kind: SetupKind;
  /** The run asked the manipulation checks too. */
  checks?: boolean;
  /** The answers were collected elsewhere, so their prompts and settings are unknown. */
  imported?: boolean;
  origin: Origin;
  /** The other requested settings, for the methods paragraph and the manifest. */
  settings: Record<string, unknown>;
  /** From the models file. `size` is in billions of parameters; `base` is the model it was tuned from. */
  traits: { reference?: boolean; family?: string; size?: number; base?: string; capability?: number };
  /** Sentences on how the model was run differently from what was requested. */
  caveats: string[];
  /** The model rejects or ignores the temperature, and so samples at its own. */
  ownTemperature?: boolean;
  /** The items whose prompts this variant leaves the same as the baseline's, in every condition. */
  unchangedItems?: string[];
  /** `PROVIDER:NAME`, with ` @ DEPLOYMENT` if there is one. Absent for imported answers and in older packages. */
  requested?: string;
  /** The days (UTC, in order) on which its replies came. */
  days?: string[];
  example?: ExamplePrompt;
  reportedModels: string[];
  hosts: string[];
  /** The number of planned model calls in each state. */
  calls: Record<CallState, number>;
  /** Element i counts the calls that first gave a readable answer at attempt i + 1. */
  ratedByAttempt: number[];
  /** Null where a price or a count is unknown. */
  spent: { inputTokens: number | null; outputTokens: number | null; usd: number | null };
  respondents: ModelRespondent[];
}

/** The first prompt that a setup was sent, without any participant's answers. */
export interface ExamplePrompt {
  system: string | null;
  /** Null for a twin, if the study's texts may quote its person's answers. */
  user: string | null;
  pictures: number;
}

/** All that a model has cost for the study, in any version. `usd` leaves out the replies whose cost is unknown. */
export interface Spending {
  model: string;
  replies: number;
  usd: number;
  unknownCosts: number;
}

/** How similar a model's explanations of an item are when it is asked repeatedly. */
export interface Similarities {
  /** The embedding model's name. Cosines from different models cannot be compared. */
  embedder: string;
  /** The mean pairwise cosine, for each item and condition with two or more explanations. `setup` is `Setup.id`. */
  units: { setup: string; condition: string; item: string; explanations: number; similarity: number }[];
  /** Ids of the model configurations whose embeddings are missing or out of date. */
  outdated?: string[];
}

/** Changes of wording between questionnaire versions that are analysed together. */
export interface Corrections {
  /** The changes from each answered version to the next, in order of first use. */
  steps: { from: string; to: string; changes: WordChange[] }[];
  /** Models' answers that are left out, so as not to count a model that answered two versions twice. */
  replaced: { model: string; version: string; setups: number; repeats: number }[];
}

/** All answers to one version of the questionnaire. */
export interface Dataset {
  study: Study;
  /** Whether the participants are real, preview or simulated. Each model has its own `origin`. */
  origin: Origin;
  /** Everyone who consented, whether or not they finished. */
  participants: Participant[];
  setups: Setup[];
  /** The first and last day (UTC) on which participants finished the survey here. */
  surveyed?: [string, string];
  /** How many people's rows of the imported files were not stored, by the reason. */
  setAside?: Partial<Record<Unstored, number>>;
  /** For each model that answered or coded, by `Setup.requested`. */
  spending?: Spending[];
  /** The items for which participants' explanations are stored, even if the study no longer asks for them. */
  explained?: string[];
  /** Absent if everyone answered the current wording. */
  corrections?: Corrections;
  /** Absent until explanations have been embedded. */
  similarities?: Similarities;
  /** Simulated models and coders were left out, so the data files leave them out too. */
  realOnly?: boolean;
  /** The model-selection protocol's decisions and the researcher's overrides, the oldest first. */
  decisions?: Decision[];
  /** One entry for each codebook version and coder, the earliest first. Absent if explanations were not loaded. */
  codedTexts?: CodedTexts[];
  /** Every version of a codebook under which something was coded. */
  codebooks?: Codebook[];
  subsamples?: CodedSubsample[];
  auditMatches?: AuditMatch[];
  /** The number of words in each explanation or thinking trace, coded or not. */
  explanationWords?: ByText<number>;
}

export function includedParticipants({ participants }: Pick<Dataset, "participants">): (Participant & Respondent)[] {
  return participants.filter(isIncluded);
}

export function isIncluded(participant: Participant): participant is Participant & Respondent {
  return participant.status === "complete" && participant.condition !== null && participant.exclusions.length === 0;
}

/** Whether a model's respondent is analysed. One that imitates an excluded participant is not. */
export function modelInclusion(dataset: Pick<Dataset, "participants" | "setups">): (one: ModelRespondent) => boolean {
  const hasTwins = dataset.setups.some(({ kind }) => kind === "twins");
  const included = new Set(hasTwins ? includedParticipants(dataset).map(({ id }) => id) : []);
  return ({ persona }) => persona?.twinOf === undefined || included.has(persona.twinOf);
}

/** The languages in which the analysed people or any model answered, in the study's order. */
export function languagesAnswered({ study, participants, setups }: Dataset): string[] {
  const samples = () => [includedParticipants({ participants }), ...setups.map(({ respondents }) => respondents)];
  return severalLanguages(study).filter((tag) => samples().some((all) => all.some(({ language }) => language === tag)));
}

/** Gives a test of whether some people answered in a language in which a setup was not asked. */
export function lacksLanguages(dataset: Dataset): (setup: Setup) => boolean {
  const spoken = languagesAnswered({ ...dataset, setups: [] });
  return ({ respondents }) => spoken.some((tag) => respondents.every(({ language }) => language !== tag));
}

export function hasSimulatedData({ origin, participants, setups, codedTexts = [] }: Dataset): boolean {
  const sources = [
    ...(participants.length > 0 ? [{ origin }] : []),
    ...setups,
    ...codedTexts.map(({ coder }) => coder),
  ];
  return sources.some((source) => source.origin === "simulated");
}
