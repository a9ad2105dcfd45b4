import { groupBy } from "../../base/group-by.js";
import type { Printed } from "../prose/apa.js";
import { listOf } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { ComparedRow } from "./rows.js";

/** One effect in the people and in one or more models. */
export interface NamedEffect {
  /** To follow "the". */
  name: string;
  /** Lets a list of like effects say their shared words once: the [effects of] A and B, the A–B and A–C [differences]. */
  inList?: { before: string; item: string; after: string };
  printed: Printed;
  /** It stands for several effects, so the numbers of its one row would mislead. */
  isSummary?: boolean;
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
  const items = listOf(
    effects.map(({ inList }) => inList?.item ?? ""),
    MOST_NAMED,
  );
  return `the ${first.before}${first.after ? items.replace(/ others$/, " other") : items}${first.after}`;
}

/** Each model with its rows for these effects, in the order of the setups. */
export function byModel<Effect extends NamedEffect>(effects: Effect[]): [Judged<Effect>, ...Judged<Effect>[]][] {
  const judged = effects.flatMap((effect) => effect.models.map((row) => ({ effect, row })));
  return [...groupBy(judged, ({ row }) => setupKey(row)).values()];
}

export const wasCompared = ({ row }: Judged) => row.verdict !== null;
