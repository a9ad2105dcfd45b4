// What a conversion left to do, each line linked to its question or page.
import { groupBy } from "../../base/group-by.js";
import type { Layout, Located } from "../layout.js";
import type { Names } from "../references/names.js";
import { listOf, textOf } from "../tree.js";
import { box, button, link, note, row, type Widget } from "../widgets/widget.js";
import { firstWords, pageTitle, settingLabel } from "../words.js";
import { shortId } from "./question.js";
import type { Screen } from "./screen.js";

const HEADINGS = { "to settle": "To settle", changed: "Changed: check that you agree", "left out": "Left out" };
const LINKS_IN_VIEW = 5;

const unsettledIn = ({ questions }: Layout) => questions.filter(({ part }) => part.unsettled !== undefined);

export const todoCount = (layout: Layout) =>
  new Set(unsettledIn(layout).map(({ part }) => part.unsettled)).size + listOf(layout.study.todo).length;

const questionLink = ({ id, part, place }: Located) => link(place.name, `${shortId(id)}: ${firstWords(part.text)}`);

function line(name: string, text: string, links: Widget[], done: Widget): Widget {
  const rest = links.slice(LINKS_IN_VIEW);
  const more = rest.length > 0 && box("fold", rest, { name: `${name}|links`, title: `${rest.length} more` });
  return box("card", [note(text, "plain"), links.slice(0, LINKS_IN_VIEW), more, row(done)]);
}

export function todoScreen({ layout }: Names): Screen {
  const list = layout.root.at("todo");
  const unsettled = [...groupBy(unsettledIn(layout), ({ part }) => textOf(part.unsettled))].map(
    ([text, questions], index) => {
      const settle = () => questions.map(({ part }) => delete part.unsettled);
      const label = questions.length > 1 ? `Mark all ${questions.length} as settled` : "Mark as settled";
      return line(
        `unsettled${index}`,
        text,
        questions.map(questionLink),
        button(`unsettled${index}|done`, label, settle, { about: firstWords(text) }),
      );
    },
  );
  const [questions, pages] = [layout.questions, layout.pages].map((all) => new Map(all.map((one) => [one.id, one])));
  const parts = Object.entries(HEADINGS).flatMap(([kind, title]) => {
    const lines = list.entries
      .filter(({ part }) => part.kind === kind || (kind === "changed" && !Object.hasOwn(HEADINGS, textOf(part.kind))))
      .map((entry) => {
        const { text, about, setting } = entry.part;
        const named = (key: string, among: typeof pages) =>
          listOf(entry.part[key]).flatMap((id) => among?.get(textOf(id)) ?? []);
        const links = [
          ...named("items", questions).map(questionLink),
          ...named("pages", pages).map(({ part, place }) => link(place.name, `Page: ${pageTitle(part)}`)),
          ...(setting === undefined ? [] : [link(textOf(setting), settingLabel([textOf(setting)]))]),
        ];
        const done = button(
          `${entry.name}|done`,
          "Done",
          () => (list.entries.length === 1 ? list : entry).set(undefined),
          { about: firstWords(text) },
        );
        return {
          ...line(entry.name, [textOf(about), textOf(text)].filter(Boolean).join(": "), links, done),
          path: entry.path,
        };
      });
    const all = kind === "to settle" ? [...unsettled, ...lines] : lines;
    const hint =
      kind === "to settle" &&
      unsettled.length > 0 &&
      note("Models are not asked these questions until you mark them as settled.");
    return all.length > 0 ? box("set", [hint, all], { title }) : [];
  });
  return { title: "To do", widgets: parts.length > 0 ? parts : [note("Nothing is left to do.", "plain")] };
}
