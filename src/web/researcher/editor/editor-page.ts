import type { Draft } from "../../../editor/drafts.js";
import { distinctErrors, errorLinks, placeErrors } from "../../../editor/errors.js";
import { stateOf } from "../../../editor/extras.js";
import { addressOf, outlineOf } from "../../../editor/screens/index.js";
import { todoCount } from "../../../editor/screens/todo.js";
import { insertions, shownScreen } from "../../../editor/submit.js";
import { type Key, textOf } from "../../../editor/tree.js";
import { placeInWords } from "../../../editor/words.js";
import { changeInWords, type WorkingCopy } from "../../../editor/working-copy.js";
import { queryString } from "../pages.js";
import { type Look, liveView } from "./live-view.js";

/** What a change has to say on the page that follows it. */
export interface AfterChange {
  at?: string;
  focus?: string;
  /** What it would lose. The page asks whether to go on. */
  losses?: string[];
  remarks?: string[];
  /** Why it was refused, and the name of its field or button. */
  refusal?: string;
  refused?: string;
}

/** The view data of the editor, at the screen `at` or else the nearest that the draft has. */
export async function editorPage(
  draft: Draft,
  copy: WorkingCopy,
  editor: string,
  wanted: AfterChange & { look: Look },
) {
  const review = await copy.review;
  const { study, errors: found } = review;
  const { names } = copy;
  const { layout } = names;
  const addresses = [
    wanted.at ?? "",
    ...(wanted.at ? [addressOf(layout, wanted.at.split("."))] : []),
    todoCount(layout) > 0 ? "todo" : "basics",
  ];
  let [at, screen] = ["", undefined as ReturnType<typeof shownScreen>];
  for (const address of addresses) if (!screen) [at, screen] = [address, shownScreen(names, address, review)];
  if (!screen) throw new Error("Every draft has a screen for its title.");

  // That a new study has no question yet is no mistake. Publishing says it.
  const errors = layout.questions.some(({ sections }) => sections.length > 0)
    ? found
    : found.filter(({ path }) => path.join() !== "sections");
  const current = screen.within ?? at;
  const distinct = distinctErrors(errors);
  const said = placeErrors(layout, screen.widgets, distinct, (address) => address === at || address === current);
  const elsewhere = errorLinks(
    names,
    distinct.filter((error) => !said.has(error)),
  );
  const here = new Set([...said].map(([{ path }, words]) => placeInWords(layout.study, path as Key[]) + words));
  return {
    ...{ losses: [], remarks: [], refusal: "", refused: "", focus: "", ...wanted },
    ...{ draft, editor, at, current, screen },
    studyTitle: textOf(layout.study.title) || draft.id,
    shown: stateOf(draft),
    undo: draft.step > 0 && changeInWords(draft),
    elsewhere,
    errorCount: here.size + elsewhere.length,
    outline: outlineOf(layout),
    insertions: insertions(names, screen),
    view: screen.shown && study && liveView(study, names, screen.shown, wanted.look, errors.length > 0),
    link: (address: string) => editor + queryString({ at: address }),
    pictureAt(file: string) {
      const picture = study?.pictures.get(file);
      return picture && `${editor}/pictures/${picture.digest}`;
    },
  };
}
