import type { CallState, Dataset, Setup } from "../../analysis/dataset.js";
import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph, spoken } from "../../analysis/prose/prose.js";
import { setupKey, setupNamer } from "../../analysis/prose/setup-names.js";
import { groupBy } from "../../base/group-by.js";
import { sumOf } from "../../base/sum-of.js";
import { counted } from "../../base/words/counted.js";
import { languageName } from "../../base/words/language-name.js";
import type { Variant } from "../../study/prompt-variants.js";
import { promptVariants } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import type { Written } from "./methods-section.js";
import { fillIn } from "./methods-section.js";

const MOST_SYSTEM_MESSAGES = 4;
const MOST_TRANSLATIONS = 3;

/** One real prompt in full, the other roles' system messages, and where the remaining prompts are. */
export function promptMethods({ setups, study }: Dataset): Written[] {
  const asked = setups.filter(({ imported }) => !imported);
  if (asked.length === 0) return [];
  // The best example is whole, short, and of the usual prompt. A role shows more than none, but a persona may be real.
  const ranks = ({ example, asking, kind, variant, images }: Setup) =>
    [
      !example?.user,
      kind !== "repeats",
      asking === "questionnaire",
      variant !== asked[0]?.variant,
      images,
      !example?.system,
    ]
      .map(Number)
      .join("");
  const [first, ...others] = asked
    .filter(({ example }) => example)
    .sort((left, right) => ranks(left).localeCompare(ranks(right)));
  const hasTwins = asked.some(({ kind }) => kind === "twins");
  const where = `The prompts were built from the texts that participants read. The replication package holds every prompt word for word${hasTwins ? ", except those of twins, which contain participants' answers" : ""}.`;
  if (!first?.example) return [where];

  const { system, user, pictures } = first.example;
  const roles = [
    ...groupBy(
      others.filter(({ language }) => !language || language === first.language),
      ({ role }) => role,
    ),
  ].flatMap(([role, [{ example, kind }]]) => {
    const whose = kind === "twins" ? "a twin" : kind === "personas" ? "one persona" : `the role “${spoken(role)}”`;
    return role !== first.role && example?.system && example.system !== system
      ? { caption: `System message for ${whose}`, verbatim: example.system }
      : [];
  });
  const name = asked.length > 1 ? ` to ${setupNamer(setups)(first)}` : "";
  return [
    paragraph(
      where,
      user === null
        ? "A twin's system message had the following form."
        : `The following is ${first.asking === "item" ? "one prompt" : "the first prompt of one respondent"}, as it was sent${name}${pictures > 0 ? ` with ${counted(pictures, "picture")}` : ""}.`,
      system === null && "It had no system message.",
    ),
    system !== null && {
      caption: `System message${first.kind === "repeats" && roles.length > 0 ? ` for the role “${spoken(first.role)}”` : ""}`,
      verbatim: system,
    },
    user !== null && { caption: "User message", verbatim: user },
    ...roles.slice(0, MOST_SYSTEM_MESSAGES),
    ...translatedExamples(first, others),
    variantSentence(study, asked),
  ];
}

/** The example in the other languages in which the same model was asked alike. */
function translatedExamples(first: Setup, others: Setup[]): Written[] {
  const keyOf = (setup: Setup) => setupKey({ ...setup, language: null });
  const alike = others.filter((setup) => setup.language !== first.language && keyOf(setup) === keyOf(first));
  return alike.slice(0, MOST_TRANSLATIONS).flatMap(({ language, example }) => {
    const shown = (message: string, verbatim?: string | null) =>
      language && verbatim && { caption: `${message} in ${languageName(language)}`, verbatim };
    return [shown("System message", example?.system), shown("User message", example?.user)];
  });
}

const SCALES = {
  reversed: "reversed the scale",
  words: "gave the scale in words alone",
  numbered: "numbered the scale",
};

const EXPLANATIONS: Record<Variant["explanation"], string> = {
  before: "asked for the explanation before the answer",
  after: "asked for the answer before the explanation",
  thinking: "took the model's thinking trace as its explanation",
};

/** How the prompts that were used differ from the first of them. */
function variantSentence(study: Study, asked: Setup[]): string | false {
  const used = new Set(asked.map(({ variant }) => variant));
  const [usual, ...others] = promptVariants(study.definition.models).filter(({ id }) => used.has(id));
  if (!usual || others.length === 0) return false;
  const differenceOf = ({ scale, format, explanation, instruction }: Variant) =>
    listOf([
      ...(scale === usual.scale ? [] : [SCALES[scale]]),
      ...(format === usual.format ? [] : [`asked for the reply in ${format === "json" ? "JSON" : "another layout"}`]),
      ...(explanation === usual.explanation ? [] : [EXPLANATIONS[explanation]]),
      ...(instruction && instruction !== usual.instruction && !instruction.includes("{")
        ? [`gave the instruction “${instruction.trim().replace(/[.:]$/, "")}”`]
        : []),
    ]) || "worded the request differently";
  const parts = [...groupBy(others, differenceOf)].map(
    ([difference, group]) => `${listOf(group.map(({ id }) => `“${spoken(id)}”`))} ${difference}`,
  );
  return `Compared with the “${spoken(usual.id)}” prompt, ${parts.join("; ")}.`;
}

const LOSSES = {
  refused: "refused by the model",
  blocked: "blocked by the provider",
  cut_off: "cut off at the token limit",
  unreadable: "without one clear answer",
  failed: "rejected by the server",
  pending: "not yet answered",
};

/** How replies became answers, and what was asked again or lost. */
export function replyMethods({ setups }: Dataset): string | false {
  const asked = setups.filter(({ imported }) => !imported);
  if (asked.length === 0) return false;
  const calls = (state: CallState) => sumOf(asked, (setup) => setup.calls[state]);
  const lost = (Object.keys(LOSSES) as (keyof typeof LOSSES)[]).filter(calls);
  const attempts = asked.map(({ settings }) => Number(settings.attempts ?? 1));
  const most = attempts.reduce((highest, times) => Math.max(highest, times));
  const again = sumOf(
    asked.flatMap(({ ratedByAttempt }) => ratedByAttempt.slice(1)),
    (size) => size,
  );
  return paragraph(
    "A program read each answer from its reply by fixed rules, and took it only if the reply held one clear answer of the kind asked for.",
    most > 1
      ? `${attempts.includes(1) ? "In some setups, a" : "A"} question without such an answer was asked up to ${most} times in all, and the first readable reply counted; ${again > 0 ? `${counted(again, "answer")} came from a later attempt` : "no answer came from a later attempt"}.`
      : "A question without such an answer was not asked again.",
    "Requests that failed for technical reasons, such as a rate limit, were sent again.",
    lost.length > 0
      ? `Calls that gave no answer were treated as missing (${listOf(lost.map((state) => `${count(calls(state))} ${LOSSES[state]}`))}).`
      : `Every call gave an answer${again > 0 ? " in the end" : ""}.`,
    fillIn("whether a person checked the replies against the answers read from them"),
  );
}
