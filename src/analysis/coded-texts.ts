import type { Origin } from "../base/origin.js";

/** A value for each text: by the id of the participant or model respondent who wrote it, then by item. */
export type ByText<T> = ReadonlyMap<string, ReadonlyMap<string, T>>;

interface Code {
  id: string;
  label: string;
  /** The group of codes that it belongs to, such as a theory. */
  group: string | null;
}

export interface Coder {
  /** A `judge` is a model. `settled` stands for the codes that the human coders agreed on. */
  kind: "judge" | "person" | "settled";
  /** A model's name or a person's label, unique within a codebook version. */
  name: string;
  origin: Origin;
  /** For a coder that is a model: which one, with any deployment, and the settings requested. */
  judge?: { model: string; settings: Record<string, unknown> };
}

/** The codes that one coder gave under one version of a codebook. */
export interface CodedTexts {
  codebook: { id: string; version: string; title: string; codes: Code[] };
  coder: Coder;
  /** For a judge: the days (UTC) on which its replies came, and the names that its server gave it. */
  answered?: { days: string[]; reportedModels: string[] };
  /**
   * Each text's code ids, the most relevant first and none twice. To save memory, equal rankings share one array and
   * item ids share the study's strings.
   */
  rankings: ByText<readonly string[]>;
  /** A person's codes as first given, for the texts that they changed after someone else had coded them too. */
  revisedFrom?: ByText<readonly string[]>;
  /** By respondent: how many texts this coder was given and left without codes, for each reason. */
  uncoded: ReadonlyMap<string, Readonly<Record<string, number>>>;
}

/** The random subsample that people coded under one version of a codebook. */
export interface CodedSubsample {
  /** The codebook's version. */
  codebook: string;
  /** How many drawn texts nobody has coded yet. */
  waiting: number;
  /** Each text's chance of being coded by people, if above 0. Null if the draw is too old to have recorded them. */
  chances: ByText<number> | null;
}

/** An explanation flagged by one of the study file's rules, for containing a phrase or having a code. */
export interface AuditMatch {
  finding: string;
  /** The coder who gave the code. Null if a phrase matched instead. */
  source: CodedTexts | null;
  respondent: string;
  item: string;
  passage: string | null;
}
