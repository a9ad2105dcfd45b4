import type { Layer } from "./resolving/wording.js";
import type { InstrumentDefinition } from "./schema/instrument.js";

export interface Factor {
  id: string;
  label: string;
  levels: { id: string; label: string }[];
}

export interface Condition {
  id: string;
  label: string;
  /** Its level of each factor, by the factor's id. */
  levels: Record<string, string>;
}

type Design = Pick<InstrumentDefinition, "factors" | "conditions">;

/** Plain `conditions` are the levels of one factor with this id. */
export const PLAIN_FACTOR = "condition";

function writtenFactors({ factors, conditions }: Design) {
  const crossed = factors?.map((factor, index) => ({ ...factor, path: ["factors", index, "levels"] }));
  return crossed ?? [{ id: PLAIN_FACTOR, label: "Condition", levels: conditions, path: ["conditions"] }];
}

export function factorsOf(design: Design): Factor[] {
  const named = ({ id, label }: { id: string; label?: string }) => ({ id, label: label ?? id });
  return writtenFactors(design).map((factor) => ({ ...named(factor), levels: factor.levels.map(named) }));
}

/** Known without crossing anything, so that an oversized design can be refused at once. */
export function conditionCount(design: Design): number {
  return writtenFactors(design).reduce((count, { levels }) => count * levels.length, 1);
}

/** Every combination of levels, the last factor changing fastest. */
export function conditionsOf(design: Design): Condition[] {
  let cells: [factor: string, level: Factor["levels"][number]][][] = [[]];
  for (const { id, levels } of factorsOf(design))
    cells = cells.flatMap((cell) => levels.map((level): (typeof cells)[number] => [...cell, [id, level]]));
  return cells.map((cell) => ({
    id: cell.map(([, level]) => level.id).join("_"),
    label: cell.map(([, level]) => level.label).join(", "),
    levels: Object.fromEntries(cell.map(([factor, level]) => [factor, level.id])),
  }));
}

/** The placeholders that a condition's levels fill. */
export function levelLayers(design: Design, condition: Condition): Layer[] {
  return writtenFactors(design).map(({ id, levels, path }) => {
    const index = levels.findIndex((level) => level.id === condition.levels[id]);
    return { variables: levels[index]?.vars ?? {}, path: [...path, index, "vars"] };
  });
}

/** Where nothing else gives it a value, a factor's own id stands for the label of the condition's level. */
export function labelLayer(design: Design, condition: Condition): Layer {
  const labels = design.factors?.map(({ id, levels }) => {
    const level = levels.find((each) => each.id === condition.levels[id]);
    return [id, level?.label ?? level?.id ?? ""];
  });
  return { variables: Object.fromEntries(labels ?? []), path: ["factors"] };
}
