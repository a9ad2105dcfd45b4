import * as Plot from "@observablehq/plot";
import { groupBy } from "../../base/group-by.js";
import { isReversed, type Scale, type Variable } from "../../instrument/variable.js";
import { conjointColumns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { type Chart, defineFigure, WIDTH } from "../drawing/figure.js";
import { axisBelow, boxKey, caption, heading, LABEL, labelledRows, legend } from "../drawing/parts.js";
import { itemRows } from "../items/tables.js";
import { questionLabel } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import { withNumbers } from "../results.js";
import type { Row } from "../table.js";

export { sharesFigure } from "./shares-figure.js";

const MAX_MODELS = 3;
const MAX_SINGLE_ITEMS = 20;
/** The most legend entries. A longer scale skips points. */
const MAX_KEYS = 11;

/** Items on one scale whose answers are counted together. */
interface Pool {
  label: string;
  scale: Scale;
  items: Variable[];
  keyed: boolean;
}

/** The study's scores or, if it has none, its first items one by one. */
function poolsOf(study: Study): Pool[] {
  const singles = study.variables
    .filter(({ id, measure, check }) => measure === "rating" && !check && !conjointColumns(study).has(id))
    .slice(0, MAX_SINGLE_ITEMS);
  const keyed = study.scores.length > 0;
  const pools = keyed ? study.scores : singles.map((item) => ({ label: questionLabel(study, item.id), items: [item] }));
  return pools.flatMap(({ label, items }) =>
    items[0]?.measure === "rating" ? { label, items, keyed, scale: items[0].scale } : [],
  );
}

/** The segments of a stacked bar from 0 to 1, one for each scale point. */
function segments(byItem: Map<string, (Row & { n: number })[]>, pool: Pool, condition: string) {
  const { min, max } = pool.scale;
  const counts = new Array<number>(max - min + 1).fill(0);
  for (const item of pool.items) {
    const reversed = pool.keyed && isReversed(item);
    for (const { value, n } of byItem.get(`${condition} ${item.id}`) ?? []) {
      const point = reversed ? max - Number(value) : Number(value) - min;
      counts[point] = (counts[point] ?? 0) + n;
    }
  }
  const total = counts.reduce((sum, n) => sum + n);
  let before = 0;
  return counts.flatMap((n, point) => {
    before += n;
    return n > 0 ? { value: min + point, from: (before - n) / total, to: before / total } : [];
  });
}

function scaleBlock(
  pools: [Pool, ...Pool[]],
  sources: { name: string; rows: Row[] }[],
  { conditions }: Study,
): Chart[][] {
  const { min, max, labels: anchors } = pools[0].scale;
  const colour = Plot.scale({ color: { type: "linear", scheme: "RdBu", domain: [min, max], range: [0.1, 0.9] } });
  // The scheme's middle is nearly white, which would read as a hole in the bar.
  const fill = (value: number): string => (value * 2 === min + max ? "#dcdcdc" : colour.apply(value));
  const lines = pools.flatMap((pool) => [
    { pool, condition: null },
    ...conditions.map((condition) => ({ pool, condition })),
  ]);
  const labels = labelledRows(
    lines.map(({ pool, condition }) => condition?.label ?? pool.label),
    { widest: 150, least: 13, gap: 0 },
  );
  const placed = lines.map((line, index) => ({ ...line, ...labels.y[index] }));
  const width = Math.floor((WIDTH - labels.width - 12) / sources.length);
  const top = Math.max(...sources.map(({ name }) => heading(name, width - 14).height)) - 8;

  const names = (bold: boolean) =>
    Plot.text(
      placed.filter(({ condition }) => !condition === bold),
      { ...LABEL, y: "middle", text: "text", frameAnchor: "right", fontWeight: bold ? "bold" : undefined },
    );
  const plots = sources.map(({ name, rows }): Chart => {
    const byItem = groupBy(withNumbers(rows, "n"), ({ condition, item }) => `${condition} ${item}`);
    const bars = placed.flatMap(({ pool, condition, middle = 0 }) =>
      condition
        ? segments(byItem, pool, condition.id).map((part) => ({ ...part, y1: middle - 5.5, y2: middle + 5.5 }))
        : [],
    );
    return {
      ...labels.frame(top + 8, 22),
      width,
      marginLeft: 8,
      marginRight: 12,
      x: { domain: [0, 1] },
      color: { type: "identity" },
      marks: [
        Plot.rect(bars, { x1: "from", x2: "to", y1: "y1", y2: "y2", fill: ({ value }) => fill(value) }),
        axisBelow({ ticks: [0, 0.5, 1], tickFormat: (share) => String(share * 100) }),
        heading(name, width - 14).mark,
      ],
    };
  });
  const step = Math.ceil((max - min) / (MAX_KEYS - 1));
  const keys = anchors.flatMap((anchor, point) =>
    point % step === 0 || min + point === max ? boxKey(`${min + point} ${anchor}`, fill(min + point)) : [],
  );
  return [
    legend(keys),
    [{ ...labels.frame(top + 8, 0), width: labels.width + 12, marks: [names(true), names(false)] }, ...plots],
    caption("Share of answers (%)", { dx: labels.width / 2 }),
  ];
}

export const distributionsFigure = defineFigure({
  id: "distributions",
  title: "Distributions of the ratings",
  rows: (results) => [...itemRows(results, "item_distributions"), ...itemRows(results, "model_item_distributions")],
  draw(_, results) {
    const people = itemRows(results, "item_distributions");
    const { study } = results.dataset;
    const models = itemRows(results, "model_item_distributions");
    const { featured, why } = featuredSetups(models, results, MAX_MODELS);
    const bySetup = groupBy(models, setupKey);
    const sources = [
      ...(people.some(({ n }) => n !== 0) ? [{ name: "People", rows: people }] : []),
      ...featured.map(({ key, name }) => ({ name, rows: bySetup.get(key) ?? [] })),
    ];
    const pools = poolsOf(study);
    if (sources.length === 0 || pools.length === 0) return null;
    return {
      rows: [...groupBy(pools, ({ scale }) => scale.id).values()].flatMap((group) => scaleBlock(group, sources, study)),
      caption: paragraph(
        study.scores.length > 0
          ? "A bar pools the answers to a score's items, with reverse-scored items turned round."
          : `A bar holds the answers to one item, for the first ${pools.length} rated items.`,
        featured.length > 0 && "A model's bar pools its repeats.",
        results.dataset.participants.some(({ weight }) => weight !== undefined) && "No weights are applied here.",
        why,
      ),
    };
  },
});
