import type { Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import type { AskingWay } from "../asking/ways.js";
import { conditionsFor } from "../persona-columns.js";
import type { Persona } from "../personas.js";
import type { Caveat } from "../providers/caveats.js";
import type { ModelSpec } from "../providers/model-spec.js";
import type { Settings } from "../providers/provider.js";
import { TWINS_ROLE } from "../twin.js";

export interface PlannedSetup {
  /** A hash of the prompts and settings. Exported data use it as `Setup.id`. */
  id: string;
  model: ModelSpec;
  role: Persona;
  /** The language of the edition that is asked. Absent if the study has only one. */
  language?: string;
  asking: AskingWay;
  /** The experimental condition that this respondent is assigned to, or null if it answers several. */
  assigned: string | null;
  /**
   * Groups the twins (models that each answer as one participant) that have the same model, settings and given items.
   */
  sample?: string;
  /** Hashed into call ids if an earlier persona has the same text, so that each gets its own replies. */
  salt: string | null;
  variant: Variant;
  images: boolean;
  settings: Settings;
  repeats: number;
  /** The most calls needed to answer once in each condition. Branching may make it fewer. */
  callsPerRepeat: number;
  /** Whether the manipulation checks are asked too. */
  checks: boolean;
  /** The calls for checks that are asked separately, over all repeats. They come on top of `callsPerRepeat`. */
  checkCalls: number;
  maxAttempts: number;
  caveats: Caveat[];
}

export function isSendable(setup: PlannedSetup) {
  return !setup.caveats.some(({ blocking }) => blocking);
}

/** With `amongPersonas`, it names no persona, so that one message serves them all. */
export function describeSetup(setup: PlannedSetup, amongPersonas = false) {
  const { role, variant, settings, images, asking, language } = setup;
  const marks = `${images ? ", with images" : ""}${asking === "item" ? "" : `, by ${asking}`}${language ? `, language ${language}` : ""}`;
  return `${role.twin ? TWINS_ROLE : amongPersonas ? "personas" : `role ${role.id}`}, variant ${variant.id}, temperature ${settings.temperature}${marks}`;
}

export function conditionsOf(study: Study, { assigned, role }: Pick<PlannedSetup, "assigned" | "role">): string[] {
  return assigned === null ? conditionsFor(study, role.columns) : [assigned];
}
