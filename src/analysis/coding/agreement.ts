/** Two coders' agreement as counts, since they may have half a million texts in common. */
import { kappaOfCounts, phiOfCounts, type YesNoCounts } from "../../stats/agreement.js";
import { mean, sum } from "../../stats/index.js";
import type { CodeDefinition } from "../../study/schema/codebook.js";
import type { CodedTexts } from "../coded-texts.js";
import { coefficient, integer, number, text } from "../columns.js";
import { present } from "../samples.js";
import { type Entry, tabulate } from "../tabulate.js";
import {
  type Applied,
  byOrigin,
  CODE,
  CODEBOOK,
  type Coded,
  codedByBoth,
  GROUP,
  labelledBy,
  MODEL_LABELLED,
  type Pair,
  TEXTS,
  type Writers,
} from "./context.js";

export interface CrossTable {
  textsByItem: Map<string, number>;
  codes: (YesNoCounts & { code: CodeDefinition })[];
}

export function crossTabulate({ codebook, open }: Applied, pairs: Iterable<Pair>): CrossTable {
  const counts = new Map(codebook.codes.map((code) => [code.id, { code, texts: 0, first: 0, second: 0, both: 0 }]));
  const textsByItem = new Map<string, number>();
  for (const { item, first, second } of pairs) {
    const codes = open.get(item) ?? [];
    if (codes.length > 0) textsByItem.set(item, (textsByItem.get(item) ?? 0) + 1);
    for (const { id } of codes) {
      const tally = counts.get(id);
      if (!tally) continue;
      const [byFirst, bySecond] = [first.includes(id), second.includes(id)];
      tally.texts++;
      tally.first += Number(byFirst);
      tally.second += Number(bySecond);
      tally.both += Number(byFirst && bySecond);
    }
  }
  return { textsByItem, codes: [...counts.values()].filter(({ texts }) => texts > 0) };
}

function percent({ texts, first, second, both }: YesNoCounts): number {
  return (100 * (texts - first - second + 2 * both)) / texts;
}

/** A summary for each group of codes, and last one for all codes, whose group is null. */
export function agreementByGroup({ codebook, open }: Applied, { textsByItem, codes }: CrossTable) {
  return [...codebook.groups.map(({ id }) => id), null].flatMap((group) => {
    const inGroup = (code: CodeDefinition) => group === null || code.group === group;
    const members = codes.filter(({ code }) => inGroup(code));
    if (members.length === 0) return [];
    const used = members.filter(({ first, second }) => first + second > 0);
    const total = (count: keyof YesNoCounts) => sum(used.map((counts) => counts[count])) ?? 0;
    const phis = present(members.map(phiOfCounts));
    return {
      group,
      texts: sum([...textsByItem].map(([item, texts]) => (open.get(item)?.some(inGroup) ? texts : 0))),
      codes: members.length,
      percent_agreement: mean(members.map(percent)),
      phi: mean(phis),
      phi_codes: phis.length,
      kappa: kappaOfCounts({
        texts: total("texts"),
        first: total("first"),
        second: total("second"),
        both: total("both"),
      }),
    };
  });
}

const PAIR = [text("coder_a", "Coder A"), text("coder_b", "Coder B"), text("labelled_by", "Labelled by")];
const MEASURES = [
  number("percent_agreement", "Agreement (%)"),
  coefficient("phi", "Phi"),
  coefficient("kappa", "Cohen's kappa"),
];

export const AGREEMENT_METHOD =
  "Agreement and phi are means over codes, on the texts that both coded; kappa pools all codes that either used.";

/** Undoes codes that were changed after a disagreement could be seen, since they would inflate agreement. */
function asFirstGiven(coded: CodedTexts): CodedTexts {
  if (!coded.revisedFrom?.size) return coded;
  const rankings = new Map(coded.rankings);
  for (const [id, first] of coded.revisedFrom) rankings.set(id, new Map([...(rankings.get(id) ?? []), ...first]));
  return { ...coded, rankings };
}

export function agreementTables(all: Coded[], writers: Writers[]) {
  const compared = all.flatMap((coded) => {
    const coders = coded.coders.filter(({ coder }) => coder.kind !== "settled").map(asFirstGiven);
    const pairs = coders.flatMap((one, index) => coders.slice(index + 1).map((other) => [one, other] as const));
    return pairs.flatMap(([one, other]) =>
      byOrigin(writers, [one, other]).map(([origin, respondents]) => {
        const labelled_by = [...new Set([one.coder, other.coder].map(labelledBy))].join(" and ");
        const cells: Entry = {
          ...coded.cells,
          coder_a: one.coder.name,
          coder_b: other.coder.name,
          labelled_by,
          origin,
        };
        return { coded, cells, table: crossTabulate(coded, codedByBoth(respondents, one, other)) };
      }),
    );
  });
  const empty = "No text has been coded by two coders under one version of a codebook.";
  const notes = [MODEL_LABELLED];
  return [
    tabulate(
      {
        id: "coder_agreement",
        title: "Agreement between coders",
        columns: [
          ...CODEBOOK,
          ...PAIR,
          GROUP,
          TEXTS,
          integer("codes", "Codes"),
          ...MEASURES,
          integer("phi_codes", "Codes in phi"),
        ],
        notes: [AGREEMENT_METHOD, "Codes are as given before settling.", ...notes],
        empty,
      },
      () =>
        compared.flatMap(({ coded, cells, table }) =>
          agreementByGroup(coded, table).map((row) => ({ ...cells, ...row })),
        ),
    ),
    tabulate(
      {
        id: "coder_agreement_by_code",
        title: "Agreement between coders on each code",
        detail: true,
        columns: [
          ...CODEBOOK,
          ...PAIR,
          ...CODE,
          TEXTS,
          integer("by_a", "By A"),
          integer("by_b", "By B"),
          integer("by_both", "By both"),
          ...MEASURES,
        ],
        notes,
        empty,
      },
      () =>
        compared.flatMap(({ cells, table }) =>
          table.codes.map(({ code, ...counts }) => ({
            ...cells,
            code: code.id,
            code_label: code.label,
            texts: counts.texts,
            by_a: counts.first,
            by_b: counts.second,
            by_both: counts.both,
            percent_agreement: percent(counts),
            phi: phiOfCounts(counts),
            kappa: kappaOfCounts(counts),
          })),
        ),
    ),
  ];
}
