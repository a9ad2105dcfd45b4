import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { sum } from "../../stats/moments.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import type { Printed } from "../prose/apa.js";
import { capitalised, withInterval } from "../prose/apa.js";
import { count } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { ComparedRow } from "./rows.js";
import { showsEffect } from "./rows.js";
import type { Verdict } from "./verdict.js";

/** A verdict for a table's cell or a figure's margin. */
export const VERDICT_WORDS: Record<Verdict, string> = {
  matched: "matches people",
  undecided: "cannot tell",
  invented: "only the model shows it",
  missed: "only people show it",
  reversed: "opposite direction",
  larger: "larger in the model",
  smaller: "smaller in the model",
};

export const verdictWords = (verdict: string | null) => entryOf(VERDICT_WORDS, verdict ?? "") ?? "";

export const VERDICT_NOTE =
  "The words rest on the 95% CI of the model's effect minus the people's: “matches people” if it lies within the margin, and “cannot tell” if it neither does so nor shows which effect is larger.";

/** One effect in the people and in one or more models. */
export interface NamedEffect {
  /** To follow "the". */
  name: string;
  /** Lets a list of like effects say their shared words once: the [effects of] A and B, the A–B and A–C [differences]. */
  inList?: { before: string; item: string; after: string };
  printed: Printed;
  people: ComparedRow | undefined;
  models: ComparedRow[];
}

export interface Judged<Effect extends NamedEffect = NamedEffect> {
  effect: Effect;
  row: ComparedRow;
}

const MOST_NAMED = 4;

export function listEffects(effects: NamedEffect[]): string {
  const [first, second] = effects.map(({ inList }) => inList);
  const isAlike =
    first && second && effects.every(({ inList }) => inList?.before === first.before && inList.after === first.after);
  if (!isAlike)
    return listOf(
      effects.map(({ name }) => `the ${name}`),
      MOST_NAMED,
    );
  return `the ${first.before}${listOf(
    effects.map(({ inList }) => inList?.item ?? ""),
    MOST_NAMED,
  )}${first.after}`;
}

/**
 * What a reader is told of a model's effect, in the order in which they should hear it: the verdict or, where that is
 * undecided, who showed the effect. Each is worded with the model as its subject, and with the effect.
 */
const STANDINGS = {
  reversed: {
    did: (effects: string) => `showed ${effects} in the opposite direction to people`,
    was: (models: string) => `was reversed in ${models}`,
  },
  missed: {
    did: (effects: string) => `did not show ${effects}, although people did`,
    was: (models: string) => `was shown by people but not by ${models}`,
  },
  invented: {
    did: (effects: string) => `showed ${effects}, although people did not`,
    was: (models: string) => `was shown by ${models} but not by people`,
  },
  larger: {
    did: (effects: string) => `showed ${effects} more strongly than people`,
    was: (models: string) => `was larger than people's in ${models}`,
  },
  smaller: {
    did: (effects: string) => `showed ${effects} more weakly than people`,
    was: (models: string) => `was smaller than people's in ${models}`,
  },
  matched: {
    did: (effects: string) => `matched people on ${effects}`,
    was: (models: string) => `matched people's in ${models}`,
  },
  both: {
    did: (effects: string) => `also showed ${effects}, though the data cannot tell whether as strongly as people`,
    was: (models: string) => `was also shown by ${models}, though the data cannot tell whether at the people's size`,
  },
  onlyPeople: {
    did: (effects: string) => `did not clearly show ${effects}, but did not clearly differ from people either`,
    was: (models: string) => `was not clear in ${models}, but not clearly unlike people's either`,
  },
  onlyModel: {
    did: (effects: string) => `showed ${effects} clearly where people did not, but did not clearly differ from them`,
    was: (models: string) => `was clear in ${models} and not among people, but not clearly unlike people's`,
  },
  neither: {
    did: (effects: string) => `did not clearly show ${effects}, and nor did people`,
    was: (models: string) => `was not clear in ${models}, nor among people`,
  },
};

type Standing = keyof typeof STANDINGS;
const ORDER = Object.keys(STANDINGS) as Standing[];

function standingIn({ effect: { people }, row }: Judged): Standing | null {
  if (!people || row.verdict === null) return null;
  if (row.verdict !== "undecided") return row.verdict as Standing;
  if (showsEffect(people)) return showsEffect(row) ? "both" : "onlyPeople";
  return showsEffect(row) ? "onlyModel" : "neither";
}

export const differsFromPeople = ({ verdict }: ComparedRow) =>
  verdict !== null && verdict !== "undecided" && verdict !== "matched";

function byStanding<One extends Judged>(judged: One[]): [Standing, One[]][] {
  const groups = groupBy(judged, standingIn);
  return ORDER.flatMap((standing): [Standing, One[]][] =>
    groups.has(standing) ? [[standing, groups.get(standing) ?? []]] : [],
  );
}

/** How one model stands to people on some effects, as the rest of a sentence that starts with its name. */
export function modelInBrief(judged: Judged[]): string {
  const parts = byStanding(judged).map(([standing, own]) =>
    STANDINGS[standing].did(listEffects(own.map(({ effect }) => effect))),
  );
  return parts.join("; it ") || "gave too few answers to be compared with people";
}

/** How many models stand to people on one effect, as a sentence without its full stop. `hasAll`: no setup is left out. */
export function effectInBrief(effect: NamedEffect, nameOf: (row: ComparedRow) => string, hasAll = true): string | null {
  const parts = byStanding(effect.models.map((row) => ({ effect, row }))).map(([standing, own], place, all) => {
    const isNegative = ["missed", "onlyPeople", "neither"].includes(standing);
    const isRest =
      own.length > MOST_NAMED &&
      all.every(([, other], at) => at === place || (at < place && other.length <= MOST_NAMED));
    const isWhole = hasAll && isRest && sum(all.map(([, { length }]) => length)) === effect.models.length;
    const every = `${isNegative ? "any" : "every"} ${place > 0 ? "other " : ""}setup`;
    return STANDINGS[standing].was(
      isWhole
        ? every
        : listOf(
            own.map(({ row }) => nameOf(row)),
            MOST_NAMED - 1,
          ),
    );
  });
  return parts.length > 0 ? `the ${effect.name} ${parts.join("; it ")}` : null;
}

/** Each model with its rows for these effects, in the order of the setups. */
export function byModel<Effect extends NamedEffect>(effects: Effect[]): [Judged<Effect>, ...Judged<Effect>[]][] {
  const judged = effects.flatMap((effect) => effect.models.map((row) => ({ effect, row })));
  return [...groupBy(judged, ({ row }) => setupKey(row)).values()];
}

const MOST_WITH_NUMBERS = 6;

/**
 * Sentences on one model, the first starting with `subject`. Differences from people come first, with the numbers of
 * both. If there are few effects, all have their numbers.
 */
export function modelInFull(subject: string, judged: Judged[]): string {
  const sorted = byStanding(judged).flatMap(([standing, own]) => own.map((one) => ({ ...one, standing })));
  const told = sorted
    .filter(({ row }) => differsFromPeople(row) || judged.length < MOST_NAMED)
    .slice(0, MOST_WITH_NUMBERS);
  const claims = [
    ...told.map(({ effect, row, standing }) => {
      const { printed, people, name } = effect;
      return `${STANDINGS[standing].did(`the ${name}`)}: ${withInterval(printed, row)}, against ${withInterval(printed, people)} among people${printed.isShare ? ", in percentage points" : ""}`;
    }),
    ...byStanding(sorted.filter((one) => !told.includes(one))).map(([, own]) => modelInBrief(own)),
  ];
  return paragraph(
    ...(claims.length > 0 ? claims : [modelInBrief([])]).map(
      (claim, place) => `${place === 0 ? subject : "It"} ${claim}.`,
    ),
    told.some(({ row }) => row.se === 0) && "Where its answers did not vary, its effect has no interval.",
  );
}

/** The columns of a table of effects: the people, and then each featured model with its verdict. */
export function effectColumns(effects: NamedEffect[], results: Results, most = 3) {
  const { featured, others } = featuredSetups(
    effects.flatMap(({ models }) => models),
    results,
    most,
  );
  const hasPeople = effects.some(({ people }) => people);
  const hasVerdicts = effects.some(({ models }) => models.some(({ verdict }) => verdict));
  const isApart = hasVerdicts && featured.length === 1;
  return {
    head: [...(hasPeople ? ["People"] : []), ...featured.map(({ name }) => name), ...(isApart ? ["Comparison"] : [])],
    /** Whether the verdicts have a last column of their own. */
    isApart,
    cellsOf: ({ printed, people, models }: NamedEffect) => [
      ...(hasPeople ? [withInterval(printed, people)] : []),
      ...featured.flatMap(({ key }) => {
        const row = models.find((one) => setupKey(one) === key);
        const parts = [withInterval(printed, row), verdictWords(row?.verdict ?? null)];
        return isApart ? parts : parts.filter(Boolean).join("\n");
      }),
    ],
    note: paragraph(hasVerdicts && VERDICT_NOTE, others > 0 && "The supplement has the other setups."),
  };
}

/** Two sentences on many models: which of them differ from people at all, and the effect on which most do. */
export function manyModelsInBrief(effects: NamedEffect[], nameOf: (row: ComparedRow) => string): string[] {
  const models = byModel(effects).filter((judged) => judged.some(({ row }) => row.verdict));
  const named = (own: typeof models) =>
    listOf(
      own.map(([{ row }]) => nameOf(row)),
      MOST_NAMED - 1,
    );
  const differing = models.filter((judged) => judged.some(({ row }) => differsFromPeople(row)));
  const alike = models.filter((judged) => !differing.includes(judged));
  const matching = alike.filter((judged) => judged.every(({ row }) => row.verdict === "matched"));
  const all = `the ${count(models.length)} model setups`;
  const matched = matching.length > 0 ? `; ${named(matching)} matched them throughout` : "";
  if (models.length === 0) return [];
  if (matching.length === models.length) return [`All of ${all} matched people throughout.`];
  if (differing.length === 0)
    return [
      `None of ${all} clearly differed from people${matched || ", but the data cannot show that any matches them throughout"}.`,
    ];
  const who =
    alike.length === 0
      ? `All of ${all}`
      : alike.length < differing.length
        ? `All of ${all} except ${named(alike)}`
        : `Of ${all}, ${named(differing)}`;
  const size = ({ models: rows }: NamedEffect) => rows.filter(differsFromPeople).length;
  const [most] = effects.toSorted((first, second) => size(second) - size(first));
  const claim = most && effectInBrief({ ...most, models: most.models.filter(differsFromPeople) }, nameOf, false);
  const where = effects.length > 1 ? " in at least one effect" : "";
  return [
    `${who} clearly differed from people${where}${matched}.`,
    ...(claim ? [`${effects.length > 1 ? `Most often, ${claim}` : capitalised(claim)}.`] : []),
  ];
}
