import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import { withUnit } from "../../instrument/items/allocation.js";
import type { ItemOption } from "../../instrument/items/item-type.js";
import { labelledPoints } from "../../instrument/items/slider.js";
import { allOf, type Rule } from "../../instrument/rule.js";
import { categoriesOf, isReversed, type Value, type Variable } from "../../instrument/variable.js";
import { valuesOf } from "../../report/data/codebook.js";
import { ruleInWords } from "../../report/data/codebook-design.js";

function answerLabel(variable: Variable | undefined, value: Value): Value {
  const found = variable?.measure === "category" && categoriesOf(variable).find((one) => one.value === value);
  return found ? `“${found.label}”` : value;
}

/** A display rule in words, with options' labels in place of their ids. Null if it always holds. */
export function plainRule(rule: Rule | undefined, variables: Variable[]): string | null {
  const labelled = (part: Rule): Rule => {
    if (typeof part === "boolean") return part;
    // `quotes` requires that a quoted answer be readable, which people's answers always are.
    if ("quotes" in part) return true;
    if ("not" in part) return { not: labelled(part.not) };
    if ("all" in part) return allOf(part.all.map(labelled));
    if ("any" in part) return { any: part.any.map(labelled) };
    if ("draw" in part) return { ...part, draw: `the value drawn for {${part.draw}}` };
    const tested = variables.find(({ id }) => id === part.variable);
    return { ...part, variable: `item ${part.variable}`, oneOf: part.oneOf?.map((one) => answerLabel(tested, one)) };
  };
  return rule === undefined ? null : ruleInWords(labelled(rule));
}

function optionWords({ label, specify, textRequired, exclusive, fixed }: ItemOption, shuffled: boolean) {
  const marks = [
    specify && (textRequired ? "with a box that must be filled in" : "with a box to type in"),
    exclusive && "only by itself",
    shuffled && fixed && "keeps its place",
  ];
  return `“${label}”${marks.some(Boolean) ? ` (${marks.filter(Boolean).join(", ")})` : ""}`;
}

function sliderWords(item: Item<"slider">) {
  const { min, max, step, start } = item;
  const named = labelledPoints(item).filter(({ label }) => label);
  const labels =
    named.length === 2 && item.labels?.length === 2
      ? `, from “${named[0]?.label}” to “${named[1]?.label}”`
      : named.map(({ point, label }) => `, ${point} = “${label}”`).join("");
  return paragraph(
    `Slider from ${min} to ${max} in steps of ${step}${labels}.`,
    start !== undefined && `The handle starts at ${start}, which is no answer until it is touched.`,
  );
}

function answerWords(item: Item, variable: Variable) {
  if (variable.measure === "rating") {
    const points = categoriesOf(variable).map(({ value, label }) => (label ? `${value} = ${label}` : value));
    return `Scale: ${(variable.scale.descending ? points.reverse() : points).join(", ")}.`;
  }
  if ("options" in item) {
    const most = "max" in item ? item.max : null;
    const ticks =
      item.options.length === 1
        ? "A box to tick"
        : `Tick ${"min" in item ? item.min : 1} ${most === null ? "or more" : `to ${most}`}`;
    const task =
      item.type === "allocation"
        ? `Divide ${withUnit(item.total, item.unit)}${item.integer ? " in whole numbers" : ""} among`
        : !variable.option
          ? "Choose one"
          : variable.measure === "category"
            ? ticks
            : "Put in order";
    const options = item.options.map((option) => optionWords(option, !!item.shuffle)).join("; ");
    return `${task}${item.shuffle ? " (shown in a random order)" : ""}: ${options}.`;
  }
  if (item.type === "slider") return sliderWords(item);
  const least = "minLength" in item && item.minLength ? ` and at least ${item.minLength}` : "";
  return `Typed answer: ${valuesOf(variable)}${least}.`;
}

/** Describes how an item is answered: its scale or options, and whether it may be skipped. */
export function formatWords(item: Item): string {
  const [first] = variablesOf(item);
  return paragraph(
    first && answerWords(item, first),
    item.nonAnswers && `Or: ${item.nonAnswers.map(({ label }) => `“${label}”`).join("; ")}.`,
    !item.required && "May be skipped.",
    item.explain !== "no" && `Reasons ${item.explain === "required" ? "must" : "may"} be typed in a box.`,
  );
}

/** Describes an item's other settings, such as its display rule and reverse scoring. */
export function remarksOn(item: Item, variables: Variable[]): string {
  const [first] = variablesOf(item);
  const rule = plainRule(item.showIf, variables);
  const passing = item.check?.pass.map((value) => String(answerLabel(first, value))) ?? [];
  return paragraph(
    rule && `Shown only if ${rule}.`,
    item.validIf !== undefined &&
      `People can go on only if ${plainRule(item.validIf, variablesOf(item)) ?? "they answer"}.`,
    item.invalidText && `Otherwise they are told: “${item.invalidText}”`,
    item.fixed && "Keeps its place.",
    first && isReversed(first) && "Reverse-scored.",
    item.check &&
      `A check of ${item.check.kind === "attention" ? "attention" : "the manipulation"}, passed by ${listOf(passing)}.`,
    item.unsettled && `Not yet settled: ${item.unsettled}`,
  );
}
