// Puts a draft's errors where they can be mended.
import { groupBy } from "../base/group-by.js";
import type { Problem } from "../base/problem.js";
import type { Layout } from "./layout.js";
import type { Names } from "./references/names.js";
import { addressOf } from "./screens/index.js";
import { shownScreen } from "./submit.js";
import type { Key } from "./tree.js";
import { eachWidget, type Widget } from "./widgets/widget.js";
import { placeInWords, settingLabel } from "./words.js";

const MOST_LISTED = 20;
const MOST_SCREENS = 8;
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

/** Errors as links to their screens, each in the words that it has there. Only the first screens are listed. */
export function errorLinks(names: Names, errors: Problem[]) {
  const { layout } = names;
  const byScreen = [...groupBy(distinctErrors(errors), ({ path }) => addressOf(layout, path))].slice(0, MOST_SCREENS);
  const links = byScreen.flatMap(([at, own]) => {
    const said = placeErrors(layout, shownScreen(names, at)?.widgets ?? [], own, () => true);
    return own.map((error) => ({
      ...{ at, label: placeInWords(layout.study, keysOf(error)) },
      message: said.get(error) ?? sentence(error.message),
    }));
  });
  return [...new Map(links.map((link) => [link.label + link.message, link])).values()].slice(0, MOST_LISTED);
}

/**
 * Shows each error at the widget whose setting is nearest to it, and opens the folds around that. Returns what is said
 * for each, without those that belong to another screen.
 */
export function placeErrors(layout: Layout, widgets: Widget[], errors: Problem[], isHere: (at: string) => boolean) {
  const byPath = new Map<string, [Widget, Widget[]]>();
  const show = (widget: Widget, around: Widget[], message: string | undefined) => {
    if ("path" in widget && message) widget.errors = [...new Set([...(widget.errors ?? []), message])];
    for (const outer of [widget, ...around]) if (outer.kind === "box" && outer.style === "fold") outer.isOpen = true;
  };
  for (const [widget, around] of eachWidget(widgets)) {
    if (!("path" in widget) || !widget.path) continue;
    if (widget.missing) show(widget, around, widget.missing);
    if (errors.length > 0) byPath.set(widget.path.join(" "), [widget, around]);
  }
  const said = new Map<Problem, string>();
  for (const error of errors) {
    const keys = keysOf(error);
    const depth = keys.findLastIndex((_, last) => byPath.has(keys.slice(0, last + 1).join(" "))) + 1;
    const [widget, around = []] = byPath.get(keys.slice(0, depth).join(" ")) ?? [];
    // A block's screen has a widget for the whole block, but not the fields of the pages in it.
    const isWhole = widget?.kind === "box" && widget.style !== "entry" && depth < keys.length;
    if (!widget || (isWhole && !isHere(addressOf(layout, keys)))) continue;
    const outer = around.findLast((one) => "path" in one && one.path);
    const [missing] = [widget, outer].flatMap((one) => (one && "missing" in one && one.missing) || []);
    const inner = keys.slice(depth).findIndex((key) => typeof key === "string");
    const setting = inner < 0 ? "" : `${settingLabel(keys.slice(0, depth + inner + 1))}: `;
    show(widget, around, missing ? undefined : setting + sentence(error.message));
    said.set(error, missing ?? sentence(error.message));
  }
  return said;
}
