import { UserError } from "../../../base/user-error.js";
import type { ModelSpec } from "../../../models/providers/model-spec.js";
import type { JobCommand } from "../../../store/dashboard/tables.js";
import { codebooksOf } from "../../../study/codebook.js";
import { promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import { PHASES, type Phase } from "../../../study/protocol-phases.js";
import type { Study } from "../../../study/study.js";
import { field, fields, typedNumber } from "../forms.js";

/** Keeps an estimate, which goes through every call, within a page's wait. */
const MAX_REPEATS = 1000;
const MAX_TEMPERATURES = 12;

/** What a form asks for, checked. Both the estimate and the command are made from this. */
export interface Order {
  command: JobCommand;
  models: ModelSpec[];
  limit?: number;
  retryFailed: boolean;
  acceptModelChange: boolean;
  roles?: string[];
  variants?: string[];
  temperatures?: number[];
  repeats?: number;
  images?: boolean;
  phase?: Phase;
  codebooks?: string[];
  of?: string[];
  subsample?: boolean;
  final?: boolean;
}

/** `writers` names those whose explanations can be judged. */
export function orderOf(
  command: JobCommand,
  study: Study,
  models: ModelSpec[],
  form: unknown,
  writers: string[],
): Order {
  const ticked = (name: string) => field(form, name) === "yes";
  const among = (name: string, known: string[]) => {
    const chosen = fields(form, name);
    const unknown = chosen.find((id) => !known.includes(id));
    if (unknown !== undefined) throw new UserError(`There is no ${name} "${unknown}".`);
    if (chosen.length === 0) throw new UserError(`Choose at least one ${name}.`);
    return chosen;
  };
  const ids = (named: { id: string }[]) => named.map(({ id }) => id);
  const repeats = typedNumber(field(form, "repeats"), "Repeats", { min: 1, max: MAX_REPEATS, whole: true });
  const common = {
    command,
    models,
    limit: typedNumber(field(form, "limit"), "The number of calls", { min: 1, whole: true }),
    retryFailed: ticked("retryFailed"),
    acceptModelChange: ticked("acceptModelChange"),
  };

  if (command === "protocol")
    return { ...common, phase: PHASES.find((phase) => phase === field(form, "phase")), images: ticked("images") };
  if (command === "judge") {
    const codebooks = among("codebook", ids(codebooksOf(study)));
    return {
      ...common,
      codebooks,
      of: among("writer", writers),
      repeats,
      subsample: ticked("subsample"),
      final: ticked("final"),
    };
  }
  return {
    ...common,
    roles: among("role", ids(promptRoles(study.definition.models))),
    variants: among("variant", ids(promptVariants(study.definition.models))),
    temperatures: temperaturesOf(field(form, "temperatures")),
    repeats,
    images: ticked("images"),
  };
}

/** Only spaces part them, or a comma with a space, since 0,7 could be one temperature or two. */
function temperaturesOf(text: string): number[] | undefined {
  const values = text.split(/,?\s+/).flatMap((part) => typedNumber(part, "A temperature", { max: 2 }) ?? []);
  if (values.length > MAX_TEMPERATURES) throw new UserError(`Give at most ${MAX_TEMPERATURES} temperatures.`);
  return values.length > 0 ? values : undefined;
}

/** Each value is joined to its flag, so that none can be read as a flag of its own. */
export function flagsOf(order: Order, budgetUsd: number | undefined): string[] {
  const { command, images } = order;
  const flags = {
    role: order.roles,
    variant: order.variants,
    temperature: order.temperatures,
    repeats: order.repeats,
    phase: order.phase,
    codebook: order.codebooks,
    of: order.of,
    limit: order.limit,
    budget: budgetUsd,
    images: command === "run" && images,
    "no-images": command === "protocol" && !images,
    subsample: order.subsample,
    final: order.final,
    "retry-failed": order.retryFailed,
    "accept-model-change": order.acceptModelChange,
  };
  return Object.entries(flags).flatMap(([name, given]) => {
    if (given === undefined || given === false) return [];
    return given === true ? `--${name}` : [given].flat().map((value) => `--${name}=${value}`);
  });
}
