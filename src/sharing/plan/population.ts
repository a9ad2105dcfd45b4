import { marginsPhrase, questionPhrase } from "../../analysis/population/words.js";
import { paragraph } from "../../analysis/prose/prose.js";
import { percent } from "../../base/words/percent.js";
import { heading, type PlanBlock, paragraphs, table } from "../../report/document/blocks.js";
import { populationOf } from "../../study/population.js";
import type { Study } from "../../study/study.js";

export function populationBlocks(study: Study): PlanBlock[] {
  const population = populationOf(study);
  if (!population) return [];
  const { source, by, groups, maxWeight, quotas } = population;
  const rows = groups.flatMap(({ label, share, margins }) => [
    ...(by ? [[label, "(the whole group)", "", percent(share, 1)]] : []),
    ...margins.flatMap(({ variable, categories }) =>
      categories.map((one) => [
        ...(by ? [label] : []),
        ...[questionPhrase(study, variable.id), one.label, percent(one.share, 1)],
      ]),
    ),
  ]);
  return [
    ...heading("Population"),
    ...paragraphs(
      paragraph(
        `Those who are analysed are weighted by raking to the population's margins of ${marginsPhrase(study, population)} (${source}).`,
        maxWeight !== null && `No weight is more than ${maxWeight} times the mean.`,
        quotas &&
          "The margins are also quotas: someone whose category has its share of the target is turned away before they get a condition.",
        "Unequal weights cost precision, which the sample sizes in this plan do not allow for.",
      ),
    ),
    ...table("The population's margins", [...(by ? ["Group"] : []), "Question", "Category", "Share"], rows),
  ];
}
