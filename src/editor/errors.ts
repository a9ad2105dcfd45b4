// Puts a draft's errors where they can be mended.
import { groupBy } from "../base/group-by.js";
import type { Problem } from "../base/problem.js";
import type { Layout } from "./layout.js";
import { addressOf } from "./screens/index.js";
import type { Key } from "./tree.js";
import { eachWidget, type Widget } from "./widgets/widget.js";
import { placeInWords, settingLabel } from "./words.js";

const MOST_LISTED = 20;
/** A text's error is reported once for each condition, and a few of those say it all. */
const MOST_AT_ONE_PLACE = 2;

const keysOf = ({ path }: Problem) => path.map((key): Key => (typeof key === "number" ? key : String(key)));
const sentence = (message: string) =>
  /^(is|has|must|needs|cannot|takes|names|quotes|uses|may|goes|gives|does|sets|leaves) /.test(message)
    ? `This ${message}.`
    : `${message.replace(/^(?=\p{L}+ )./u, (first) => first.toUpperCase()).replace(/\.$/, "")}.`;

export function distinctErrors(errors: Problem[]): Problem[] {
  return [...groupBy(errors, (error) => keysOf(error).join(" ")).values()].flatMap((here) =>
    [...new Map(here.map((error) => [error.message, error])).values()].slice(0, MOST_AT_ONE_PLACE),
  );
}

/** The first errors, each with its place in words and the address of its screen. */
export function errorLinks(layout: Layout, errors: Problem[]) {
  return distinctErrors(errors)
    .slice(0, MOST_LISTED)
    .map((error) => ({
      at: addressOf(layout, error.path),
      label: placeInWords(layout.study, keysOf(error)),
      message: sentence(error.message),
    }));
}

/**
 * Shows each error at the widget whose setting is nearest to it, and opens the folds around that. Returns the errors
 * that belong to another screen.
 */
export function placeErrors(
  layout: Layout,
  widgets: Widget[],
  errors: Problem[],
  isHere: (at: string) => boolean,
): Problem[] {
  const byPath = new Map<string, [Widget, Widget[]]>();
  const show = (widget: Widget, around: Widget[], message: string | undefined) => {
    if ("path" in widget && message) widget.errors = [...new Set([...(widget.errors ?? []), message])];
    for (const outer of [widget, ...around]) if (outer.kind === "box" && outer.style === "fold") outer.isOpen = true;
  };
  for (const [widget, around] of eachWidget(widgets)) {
    if (!("path" in widget) || !widget.path) continue;
    if (widget.missing) show(widget, around, widget.missing);
    if (errors.length === 0) continue;
    if (!byPath.has(widget.path.join(" ")) || widget.kind !== "box")
      byPath.set(widget.path.join(" "), [widget, around]);
  }
  return errors.filter((error) => {
    const keys = keysOf(error);
    const depth = keys.findLastIndex((_, last) => byPath.has(keys.slice(0, last + 1).join(" "))) + 1;
    const [widget, around = []] = byPath.get(keys.slice(0, depth).join(" ")) ?? [];
    // A block's screen has a widget for the whole block, but not the fields of the pages in it.
    const isCard = widget?.kind === "box" && widget.style === "entry";
    if (!widget || (widget.kind === "box" && !isCard && depth < keys.length && !isHere(addressOf(layout, keys))))
      return true;
    const isBlank = [widget, around.findLast((outer) => "path" in outer && outer.path)].some(
      (one) => one && "missing" in one && one.missing,
    );
    const inner = keys.slice(depth).findIndex((key) => typeof key === "string");
    const setting = inner < 0 ? "" : `${settingLabel(keys.slice(0, depth + inner + 1))}: `;
    show(widget, around, isBlank ? undefined : setting + sentence(error.message));
    return false;
  });
}
