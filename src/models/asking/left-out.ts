import type { Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { lengthProblem, lostDifferences } from "../prompts/lost-differences.js";
import type { AskingWay } from "./ways.js";

const NONE: ReadonlySet<string> = new Set();
const knownItems = new WeakMap<Study, Map<string, ReadonlySet<string>>>();

/**
 * The items that follow a question that differs between people, such as an anchor. By item their prompts would
 * be the same for all, so they are never sent. What a conversation would lose too is not among them: that is refused.
 */
export function itemsAfterDifference(
  study: Study,
  { asking, variant, images }: { asking: AskingWay; variant: Variant; images: boolean },
): ReadonlySet<string> {
  if (asking !== "item") return NONE;
  const known = knownItems.get(study) ?? new Map<string, ReadonlySet<string>>();
  knownItems.set(study, known);
  const key = `${images} ${variant.id}`;
  const lostBy = (way: AskingWay) =>
    lostDifferences(study, { variant, images, asking: way }).flatMap(({ item, picturesOnly }) =>
      picturesOnly ? [] : item,
    );
  const find = () => {
    const items = new Set(lengthProblem(study) ? [] : lostBy("item"));
    if (items.size > 0) for (const item of lostBy("conversation")) items.delete(item);
    return items;
  };
  const items = known.get(key) ?? find();
  known.set(key, items);
  return items;
}
