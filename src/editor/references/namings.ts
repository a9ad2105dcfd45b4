// Which settings name something else. Renaming, deleting and the pick lists all go by these tables.
import type { Key } from "../tree.js";
import type { Kind, Named } from "./names.js";

export interface Naming {
  /** The steps to the setting. `*` is any entry, and a last `<>` is any key, where the keys are the names. */
  steps: string[];
  kinds: Kind[];
  /** For an answer or a level: the steps to the name of what it belongs to, or that owner itself. */
  of?: { steps: string[]; kinds: Kind[] } | string;
  /** Set if the rule or entry that holds this setting means something else without it, and so goes with it. */
  isNeeded?: boolean;
  /** Set if an empty list differs from none. */
  staysEmpty?: boolean;
  /** Set if nobody needs to be asked before it is dropped. */
  isQuiet?: boolean;
  /** Set if it stays as it is when what it names is gone. */
  isKept?: boolean;
  /** Narrows the pick list. */
  offers?(named: Named): boolean;
}

type More = Omit<Naming, "steps" | "kinds">;

const stepsOf = (pattern: string) => pattern.split(".");
const of = (pattern: string, ...kinds: Kind[]) => ({ steps: stepsOf(pattern), kinds });
/** Several patterns are separated by spaces. */
const names = (patterns: string, kinds: Kind | Kind[], more: More = {}): Naming[] =>
  patterns.split(/\s+/).map((pattern) => ({ steps: stepsOf(pattern), kinds: [kinds].flat(), ...more }));

const VARIABLE: Kind[] = ["item", "column"];
const OUTCOME: Kind[] = ["score", "series", ...VARIABLE, "share"];
const VARIED: Kind[] = ["factor", "drawn", "draw"];
const isNeeded = true;

const isDemographic = ({ question }: Named) => question?.sections.length === 0;
/** A conjoint is analysed over all its tasks. */
const isOfOneTask = ({ kind, question }: Named) => kind !== "series" && question?.page === null;
const isAsked = (named: Named) =>
  !isDemographic(named) && !isOfOneTask(named) && !named.question?.part.check && named.question?.type !== "text";
const numbers = { offers: (named: Named) => isAsked(named) && (named.kind === "score" || named.isNumeric === true) };
const groups = { offers: (named: Named) => isDemographic(named) && named.question?.type !== "text" };
const hasMargin = (named: Named) =>
  isDemographic(named) && named.kind === "item" && (named.isNumeric === true || named.question?.type === "choice");
const conditions = { of: "conditions" };

const filters = (patterns: string): Naming[] =>
  patterns
    .split(" ")
    .flatMap((pattern) => [
      ...names(`${pattern}.<>`, "facet", { isNeeded }),
      ...names(`${pattern}.*.*`, "level", { isNeeded, of: of(`${pattern}.<>`, "facet") }),
    ]);

export const IN_STUDY: Naming[] = [
  names("scores.*.items.*", VARIABLE, { isNeeded, ...numbers }),
  filters("scores.*.where coding.subsample.items.* coding.audit.rules.*.where"),
  names("todo.*.items.*", "item", { isQuiet: true }),
  names("todo.*.pages.*", "page", { isQuiet: true }),

  names("fielding.strata.*.item", VARIABLE, groups),
  names("fielding.eligibility.*.item", "item", { offers: isDemographic }),
  names("fielding.eligibility.*.oneOf.*", "answer", { isNeeded, of: of("fielding.eligibility.*.item", "item") }),

  names("population.by", "item", { offers: (named) => isDemographic(named) && named.question?.type === "choice" }),
  names("population.groups.<>", "answer", { of: of("population.by", "item") }),
  ["population.margins", "population.groups.*.margins"].flatMap((margins) => [
    // A group without margins still has its share.
    ...names(`${margins}.<>`, VARIABLE, { offers: hasMargin, staysEmpty: true }),
    ...names(`${margins}.*.<>`, "answer", { of: of(`${margins}.<>`, "item") }),
  ]),

  names("analysis.primary.* analysis.effects.within.*.levels.*.of.*", OUTCOME, { offers: isAsked }),
  names("analysis.scoreMargins.<>", ["score", ...VARIABLE], numbers),
  names("analysis.effects.contrasts.*.factor", "factor", { isNeeded }),
  names("analysis.effects.contrasts.*.weights.<>", "level", {
    isNeeded,
    of: of("analysis.effects.contrasts.*.factor", "factor"),
  }),
  names("analysis.effects.by.* analysis.anova.*.factor", VARIABLE, groups),
  names("analysis.effects.draws.*", "drawn"),
  names("analysis.effects.covariates.* simulation.covariates.*.covariate", ["score", ...VARIABLE], {
    offers: ({ question }) => question?.type !== "text",
  }),
  names("analysis.anova.*.levels.*", "answer", { of: of("analysis.anova.*.factor", "item") }),
  names("analysis.contrasts.*.a analysis.contrasts.*.b analysis.published.means.<>", "score"),
  names("analysis.gaps.*.of.scores.* analysis.gaps.*.minus.scores.*", "score"),
  names("analysis.gaps.*.of.items.* analysis.gaps.*.minus.items.*", VARIABLE, numbers),
  names("analysis.published.means.*.<> analysis.published.shares.*.<>", "level", conditions),
  names("analysis.published.shares.<>", VARIABLE, { offers: isAsked }),
  names("analysis.published.shares.*.*.<>", "answer", { of: of("analysis.published.shares.<>", "item") }),
  names("analysis.variableFacet coding.subsample.balanceBy.* coding.balance.by", "facet"),

  names("simulation.effects.*.outcome simulation.covariates.*.outcome", ["score", "series", ...VARIABLE], {
    offers: (named) => named.kind === "series" || numbers.offers(named),
  }),
  names("simulation.effects.*.when.<>", [...VARIED, "design"], { isNeeded }),
  names("simulation.effects.*.when.*", "level", {
    isNeeded,
    of: of("simulation.effects.*.when.<>", ...VARIED, "design"),
  }),

  names("models.twins.demographics.*", "item", { staysEmpty: true, offers: isDemographic }),
  names("models.twins.answers.*", "item", { offers: (named) => !isDemographic(named) }),
  names("models.defaults.role protocol.selection.role protocol.consistency.roles.* coding.subsample.role", "role"),
  names(
    `models.defaults.variant protocol.sensitivity.variants.* coding.subsample.variant analysis.choices.compare.*.a
     analysis.choices.compare.*.b analysis.choices.baseVariants.<> analysis.choices.baseVariants.*
     analysis.choices.paraphrases.*.*`,
    "variant",
  ),
  names("coding.subsample.conditions.*", "level", conditions),
  names("coding.audit.rules.*.conditions.*", "level", { isNeeded, ...conditions }),
].flat();

export const IN_SECTION: Naming[] = [
  names("order.<>", "slot"),
  names("order.*.*", ["page", "section"], { isQuiet: true }),
  names("conjoint.never.*.<>", "draw", { isNeeded }),
  names("conjoint.never.*.*.*", "level", { isNeeded, of: of("conjoint.never.*.<>", "draw") }),
  names("pairs.contrasts.*.among.*.*", "party", { of: of("id", "section") }),
].flat();

export const IN_QUESTION: Naming[] = [
  names("scale", "scale"),
  names("check.pass.*.*", "answer", { of: of("id", "item") }),
].flat();

export const IN_DRAW: Naming[] = [
  names("answer", "item", { isNeeded }),
  names("texts.<>", "answer", { of: of("answer", "item") }),
  names("unlike.*", "draw"),
].flat();

export const IN_RULE: Naming[] = [
  names("item", VARIABLE, { isNeeded }),
  names("factor", "factor", { isNeeded }),
  names("draw", "draw", { isNeeded }),
  names("oneOf.*", "answer", { isNeeded, of: of("item", ...VARIABLE) }),
  names("oneOf.*", "level", { isNeeded, of: of("factor", "factor") }),
  names("oneOf.*", "level", { isNeeded, of: of("draw", "draw") }),
].flat();

export const IN_WORDING: Naming[] = names("<>", "slot");

export const IN_MAP: Naming[] = [
  names("columns.<>", [...VARIABLE, "draw"]),
  names("columns.*.<> condition.shown.<> condition.codes.* condition.always", "level", conditions),
  ["codes", "labels"].flatMap((key) => [
    ...names(`${key}.<>`, [...VARIABLE, "scale"]),
    ...names(`${key}.*.*`, "answer", { of: of(`${key}.<>`, ...VARIABLE) }),
  ]),
  names("levels.<> arms.<>", VARIED),
  names("levels.*.codes.* levels.*.otherwise levels.*.blank", "level", { of: of("levels.<>", ...VARIED) }),
  names("levels.*.#.<>", "level", { of: of("levels.<>", ...VARIED) }),
  names("arms.*.<>", "level", { of: of("arms.<>", ...VARIED) }),
  names("orders.*.*.*", [...VARIABLE, "section"], { isQuiet: true }),
  names("conjoints.<>", "item"),
  names("conjoints.*.rows.*.attribute.* conjoints.*.labels.* conjoints.*.codes.<>", "draw"),
  names("conjoints.*.codes.*.*", "level", { of: of("conjoints.*.codes.<>", "draw") }),
].flat();

/** The settings that are kept for a question after its type has changed, by the question's id. */
export const IN_SET_ASIDE: Naming[] = names("<>", "item", { isQuiet: true });

/** Whether a key is one that a step stands for. `#` is any entry of a list, and only a mapping has `<>`. */
export function fitsStep(step: string, key: Key): boolean {
  if (step === "#" || step === "<>") return (typeof key === "number") === (step === "#");
  return step === "*" || step === key;
}
