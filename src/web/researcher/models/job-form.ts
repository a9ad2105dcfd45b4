import { UserError } from "../../../base/user-error.js";
import type { CallingSpec, SpecOf } from "../../../jobs/spec.js";
import { ASKING_WAYS } from "../../../models/asking/ways.js";
import type { ModelSpec } from "../../../models/providers/model-spec.js";
import type { JobCommand } from "../../../store/dashboard/tables.js";
import { codebooksOf } from "../../../study/codebook.js";
import { offeredEditions } from "../../../study/languages/editions.js";
import { promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import { PHASES } from "../../../study/protocol-phases.js";
import type { Study } from "../../../study/study.js";
import { choiceIn, field, fields, typedNumber } from "../forms.js";
import { FIELD_LABELS } from "../remedies.js";
import type { FormChoices } from "./form-view.js";
import { chosenModels } from "./model-choice.js";
import { chosenPersonas } from "./persona-choice.js";

/** Keeps the cost estimate fast, since it loops over every planned model call. */
const MAX_REPEATS = 1000;
const MAX_TEMPERATURES = 12;

const ids = (named: { id: string }[]) => named.map(({ id }) => id);

function readerOf(form: unknown) {
  const ticked = (name: string) => field(form, name) === "yes";
  const among = (name: string, known: string[]) => {
    const chosen = fields(form, name);
    const unknown = chosen.find((id) => !known.includes(id));
    if (unknown !== undefined) throw new UserError(`There is no ${name} "${unknown}".`);
    if (chosen.length === 0) throw new UserError(`Choose at least one ${name}.`);
    return chosen;
  };
  const repeats = typedNumber(field(form, "repeats"), "Repeats", { min: 1, max: MAX_REPEATS, whole: true });
  return { ticked, among, repeats };
}

/** Parses the form into job settings, used both to estimate the cost and to run the job. */
export function specOf(command: JobCommand, study: Study, form: unknown, choices: FormChoices): CallingSpec {
  const models = chosenModels(form, choices);
  const { ticked, among, repeats } = readerOf(form);
  const common = {
    models,
    limit: typedNumber(field(form, "limit"), "The number of calls", { min: 1, whole: true }),
    patienceSeconds: typedNumber(field(form, "patience"), FIELD_LABELS.patience, { max: 86_400 }),
    pilot: !ticked("noPilot"),
    retryFailed: ticked("retryFailed"),
    acceptModelChange: ticked("acceptModelChange"),
  };

  if (command === "protocol")
    return { ...common, command, phase: choiceIn(form, "phase", PHASES), images: ticked("images") };
  if (command === "judge") {
    const codebooks = among("codebook", ids(codebooksOf(study)));
    return {
      ...common,
      command,
      codebooks,
      of: among("writer", choices.writers),
      repeats,
      subsample: ticked("subsample"),
      final: ticked("final"),
    };
  }
  return { ...common, ...runOf(study, form, choices, models) };
}

export function runOf(study: Study, form: unknown, choices: FormChoices, models: ModelSpec[]): SpecOf<"run"> {
  const { ticked, among, repeats } = readerOf(form);
  const personas = chosenPersonas(choices.personas);
  const languages = offeredEditions(study).map(({ definition }) => definition.language);
  return {
    command: "run",
    models,
    // A job that was started before a language was added has none ticked.
    ...(fields(form, "language").length > 0 && !ticked("twins") && { languages: among("language", languages) }),
    asking: choiceIn(form, "asking", ASKING_WAYS),
    personas,
    assign: ticked("assign"),
    ...(ticked("manipulationChecks") && { manipulationChecks: true }),
    ...(ticked("twins") && { twins: true }),
    ...(ticked("confirmConsent") && { confirmConsent: true }),
    roles:
      ticked("twins") || (personas && fields(form, "role").length === 0)
        ? undefined
        : among("role", ids(promptRoles(study.definition.models))),
    variants: among("variant", ids(promptVariants(study.definition.models))),
    temperatures: temperaturesOf(field(form, "temperatures")),
    repeats: ticked("twins") ? undefined : repeats,
    images: ticked("images"),
  };
}

/** Parses temperatures separated by spaces or ", ". A bare comma is refused: 0,7 could be one value or two. */
function temperaturesOf(text: string): number[] | undefined {
  const values = text.split(/,?\s+/).flatMap((part) => typedNumber(part, "A temperature", { max: 2 }) ?? []);
  if (values.length > MAX_TEMPERATURES) throw new UserError(`Give at most ${MAX_TEMPERATURES} temperatures.`);
  return values.length > 0 ? values : undefined;
}
