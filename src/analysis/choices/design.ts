import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { answerVariables } from "../../instrument/item.js";
import { itemsOf } from "../../instrument/questionnaire.js";
import { type PairedFacets, pairedRows } from "../../instrument/resolving/paired-design.js";
import type { Instrument } from "../../study/study.js";
import type { Respondent } from "../dataset.js";

export interface Choice extends PairedFacets {
  item: string;
  /** The id of the option that is shown first. */
  firstOption: string;
  /** Its place among the design's choices. */
  place: number;
}

/** The choices that share a dimension and a size balance. Measures weigh each such cell equally, whatever its size. */
export interface PairedCell extends Pick<PairedFacets, "dimension" | "balance"> {
  choices: Choice[];
}

export interface Design {
  choices: Choice[];
  cells: PairedCell[];
  dimensions: string[];
  balances: PairedFacets["balance"][];
  /** Each choice, paired with the one that has its options swapped. */
  mirrors: [Choice, Choice][];
  /** By each choice's place: 1 if the option shown first was chosen, 0 if the other, and -1 without a readable answer. */
  decisionsOf(respondent: Respondent): Int8Array;
}

/** Selects choices by dimension and size balance. Null means any. */
export interface Slice {
  dimension: string | null;
  balance: string | null;
}

export const WHOLE: Slice = { dimension: null, balance: null };

export function inSlice(part: Pick<PairedFacets, "dimension" | "balance">, { dimension, balance }: Slice): boolean {
  return (dimension ?? part.dimension) === part.dimension && (balance ?? part.balance) === part.balance;
}

export function marginsOf({ dimensions, balances }: Design): Slice[] {
  return [
    WHOLE,
    ...balances.map((balance) => ({ dimension: null, balance })),
    ...dimensions.map((dimension) => ({ dimension, balance: null })),
  ];
}

/** The study's choices between two options, or null if it has none. */
export function designOf({ definition, questionnaires }: Instrument): Design | null {
  let place = 0;
  const sections = definition.sections.map(({ pairs }, index) => {
    const blocks = questionnaires[0]?.sections[index]?.blocks ?? [];
    return (pairs ? pairedRows(pairs) : []).flatMap(({ facets }, row) =>
      answerVariables(blocks[row]?.pages.flatMap(itemsOf) ?? []).flatMap((item) =>
        item.measure === "category" && item.facets.pair === facets.pair && item.facets.larger === facets.larger
          ? [{ ...facets, item: item.id, firstOption: item.options[0]?.id ?? "", place: place++ }]
          : [],
      ),
    );
  });
  const choices = sections.flat();
  if (choices.length === 0) return null;
  const cells = groupBy(choices, ({ dimension, balance }) => `${dimension} ${balance}`);
  return {
    choices,
    cells: [...cells.values()].map((members) => {
      const [{ dimension, balance }] = members;
      return { dimension, balance, choices: members };
    }),
    dimensions: [...new Set(choices.map(({ dimension }) => dimension))],
    balances: [...new Set(choices.map(({ balance }) => balance))],
    mirrors: sections.flatMap((section) =>
      [...groupBy(section, ({ pair }) => pair).values()].flatMap(([listed, flipped]): [Choice, Choice][] =>
        flipped ? [[listed, flipped]] : [],
      ),
    ),
    decisionsOf: memoized(({ answers }: Respondent) => {
      const decisions = new Int8Array(choices.length);
      for (const { item, firstOption, place } of choices) {
        const answer = answers.get(item);
        decisions[place] = answer === undefined ? -1 : Number(answer === firstOption);
      }
      return decisions;
    }),
  };
}
