// Adding factors, also one that counterbalances an order.
import { UserError } from "../../base/user-error.js";
import type { Edit } from "../edit.js";
import { Names } from "../references/names.js";
import type { Part } from "../tree.js";
import { pageTitle } from "../words.js";
import { eachStep, enclose, findStep, orderId, restructure, stepsIn } from "./blocks.js";
import { labelledEntries } from "./questions.js";
import { slotsOf } from "./variants.js";

export function addFactor(edit: Edit, label: string, levels: string[]): void {
  const { root } = edit.names.layout;
  const [conditions, factors] = [root.at("conditions"), root.at("factors").list()];
  // A plain list of conditions becomes the first factor. It stays the same list, so all that names them follows.
  if (conditions.entries.length > 1 && factors.length === 0)
    factors.push({ id: edit.freshId("group", "group"), label: "Group", levels: conditions.value });
  else for (const { key, value } of conditions.at(0).at("vars").entries) root.at("vars").at(key).set(value);
  conditions.set(undefined);
  const id = edit.freshId(label, "factor");
  factors.push({ id, label, levels: labelledEntries(edit, levels, id, "level") });
}

/** Makes a block of pages or blocks, and a factor with a level for each of them coming first: a Latin square. */
export function counterbalance(edit: Edit, parts: Part[]): void {
  if (parts.length < 2) throw new UserError("Tick at least two pages or blocks.");
  const block: Part = enclose(edit, parts, {});
  restructure(edit, () => Object.assign(block, { order: {} }));
  const { inner } = findStep(stepsIn(edit.study), block).step;
  const firstPages = inner.map((step) => [...eachStep([step])].find((found) => found.step.isPage)?.step.part);
  addFactor(
    edit,
    "Order",
    firstPages.map((page) => `${page ? pageTitle(page) : "Conjoint"} first`),
  );
  const names = new Names(edit.layout());
  const ids = inner.map(orderId);
  const slots = slotsOf(names, names.layout.factors.at(-1) ?? null);
  block.order = Object.fromEntries(slots.map(({ key }, turn) => [key, [...ids.slice(turn), ...ids.slice(0, turn)]]));
  edit.show = block;
  edit.remarks.push("The factor “Order” is added under Conditions.");
}
