import { digest } from "../../base/digest.js";
import { isManipulationCheck } from "../../instrument/answer.js";
import type { Item } from "../../instrument/item.js";
import type { Page, PageSection, Questionnaire, SectionBlock } from "../../instrument/questionnaire.js";
import { withTexts } from "../../instrument/shown-page.js";
import { blockRunsOf, passageOf } from "../../instrument/story.js";
import { picturesIn } from "../../instrument/text-pictures.js";
import type { Study } from "../../study/study.js";
import { hasTextPictures, inWordsOnly } from "./placed-pictures.js";

/** One thing on a page. The `kind` of a text is the name of its placeholder in prompt templates. Texts hold no pictures. */
export type PageElement =
  | { kind: "introduction" | "title" | "story" | "leadIn" | "picture"; value: string }
  | { kind: "question"; value: string; item: Item; instruction: string | null; pictures: string };

interface Observer {
  see(shown: PageElement): void;
  /** Returns a function that undoes every `see` from this point on. */
  mark(): () => void;
}

/**
 * Walks a questionnaire in reading order, passing each element to `observer` and calling `reach` at each item. In a
 * repeated or shuffled section, the observer forgets one part before it reads the next. Attention or manipulation
 * checks and items marked as unfinished are skipped, except that with `checks` each manipulation check is reached.
 */
export function readThrough(
  study: Study,
  asked: Questionnaire,
  observer: Observer,
  reach: (question: Extract<PageElement, { kind: "question" }>) => void,
  checks = false,
) {
  const readPage = (page: Page, reaching: boolean) => {
    for (const shown of shownOn(study, page, page === asked.introduction, checks)) {
      if (shown.kind !== "question" || !shown.item.check) observer.see(shown);
      if (reaching && shown.kind === "question") reach(shown);
    }
  };
  const readRun = (blocks: SectionBlock[], reaching: boolean) => {
    for (const { sections, pages } of blocks) {
      if (sections) for (const section of sections) readSection(section, reaching);
      else for (const page of pages) readPage(page, reaching);
    }
  };
  const readSection = (section: PageSection, reaching: boolean) => {
    const runs = blockRunsOf(section);
    const separate = runs.length > 1;
    for (const run of reaching && separate ? runs : []) {
      const forget = observer.mark();
      readRun(run, true);
      forget();
    }
    // Sort shuffled blocks by content, so that two conditions do not differ merely by their order in the file.
    const contentOf = (run: SectionBlock[]) =>
      run
        .flatMap(({ pages }) =>
          pages.flatMap((page) =>
            shownOn(study, page, false).map((shown) => shown.value + ("pictures" in shown ? shown.pictures : "")),
          ),
        )
        .join();
    const ordered = section.shuffle
      ? runs.map((run) => ({ run, content: contentOf(run) })).sort((a, b) => (a.content < b.content ? -1 : 1))
      : runs.map((run) => ({ run }));
    for (const { run } of ordered) readRun(run, reaching && !separate);
  };
  if (asked.introduction) readPage(asked.introduction, true);
  for (const section of asked.sections) readSection(section, true);
}

/**
 * A page's elements in order. A picture is given by its digest, or by its file name while that holds an unfilled
 * placeholder.
 */
function shownOn(study: Study, page: Page, isIntroduction: boolean, checks = false): PageElement[] {
  const { title, text, image } = passageOf(page);
  const shown: PageElement[] = [];
  const identity = (file: string) => study.pictures.get(file)?.digest ?? file;
  const picturesOf = (part: unknown) =>
    (hasTextPictures(study) ? picturesIn(part) : []).map(({ file }) => identity(file)).join(" ");
  const read = (kind: "introduction" | "title" | "story" | "leadIn", written: string | null) => {
    const [words, pictures] = [comparable(study, written), picturesOf(written)];
    if (words) shown.push({ kind, value: words });
    if (pictures) shown.push({ kind: "picture", value: pictures });
  };
  read("title", title);
  read(isIntroduction ? "introduction" : "story", text);
  if (image) shown.push({ kind: "picture", value: identity(image.file) });
  for (const { leadIn, instruction, items } of page.groups) {
    read("leadIn", leadIn);
    for (const item of items.filter((one) => !one.unsettled && (!one.check || (checks && isManipulationCheck(one))))) {
      const words = { item: comparable(study, item), instruction: comparable(study, instruction) || null };
      const value = JSON.stringify([words.instruction, words.item.text, ...optionLabels(words.item)]);
      shown.push({ kind: "question", value, ...words, pictures: picturesOf([instruction, item]) });
    }
  }
  return shown;
}

/** A part's words alone, whatever space its pictures took between them. */
export function comparable<Part>(study: Study, part: Part): Part {
  return hasTextPictures(study) ? withTexts(inWordsOnly(study, part), (text) => text.replace(/\s+/g, " ")) : part;
}

export function optionLabels(item: Item): string[] {
  return "options" in item ? item.options.map(({ label }) => label) : [];
}

/** For each item, digests of all the words and of all the pictures that people have been shown on reaching it. */
export function shownUpTo(
  study: Study,
  asked: Questionnaire,
  checks = false,
): Map<string, { words: string; pictures: string }> {
  const shownAt = new Map<string, { words: string; pictures: string }>();
  let soFar = { words: "", pictures: "" };
  const add = (part: keyof typeof soFar, value: string) => {
    soFar = { ...soFar, [part]: digest(JSON.stringify([soFar[part], value])) };
  };
  const observer: Observer = {
    see(shown) {
      add(shown.kind === "picture" ? "pictures" : "words", shown.value);
      if (shown.kind === "question" && shown.pictures) add("pictures", shown.pictures);
    },
    mark() {
      const before = soFar;
      return () => {
        soFar = before;
      };
    },
  };
  readThrough(study, asked, observer, ({ item }) => shownAt.set(item.id, soFar), checks);
  return shownAt;
}
