// Finds where each part of a Qualtrics survey stands in the finished study, after merging and repair.
import { groupBy } from "../base/group-by.js";
import { memoized } from "../base/memoized.js";
import { namesIn } from "../instrument/draws.js";
import { textsIn } from "../instrument/shown-page.js";
import type { Conversion } from "./conversion.js";
import { isQuestion, type Subject } from "./notes.js";
import type { Lottery } from "./randomisers.js";
import { childrenOf, itemsIn, LISTS, partsIn, type Written } from "./repair.js";
import type { SectionWriter } from "./sections.js";
import type { QsfBlock } from "./survey-file.js";
import { testsOf, type When } from "./when.js";

/** An item or a page of the study. A conjoint has no written pages, so its choice and rating stand for them. */
export interface Link {
  list: "items" | "pages";
  part: Written;
}

export class StudyLinks {
  /** For each part that is in the study: itself if it is an item, else its page, or a section's first. */
  private readonly ofPart = new Map<object, Link[]>();
  private readonly items: Map<unknown, Written>;
  /** The sections, pages and groups. */
  private readonly parts: Written[];
  /** By Qualtrics's id, the pages that show each question or text. */
  private readonly pages: Map<string, Link[]>;
  /** By Qualtrics's id, where each question that is not in the study would have stood. */
  private readonly gaps = new Map<string, Link[]>();

  constructor(
    study: Written,
    private readonly writer: SectionWriter,
    private readonly conversion: Conversion,
  ) {
    this.index(study);
    this.items = new Map(itemsIn(study).map((item) => [item.id, item]));
    this.parts = partsIn(study).filter((part) => part !== study && this.items.get(part.id) !== part);
    const placed = [...groupBy(writer.placed, ({ question }) => question)];
    this.pages = new Map(placed.map(([id, own]) => [id, own.flatMap(({ page }) => this.ofPart.get(page) ?? [])]));
    const conjoints = this.parts.filter(({ conjoint }) => conjoint);
    for (const [id, found] of conversion.conjoints) {
      const section = conjoints.find((one) => idOfConjoint(one.conjoint) === idOfConjoint(found.conjoint));
      if (section) this.pages.set(id, this.ofPart.get(section) ?? []);
    }
    this.findGaps();
  }

  private index(part: Written, page?: Link): Link[] {
    const own: Link[] = [];
    if (part.conjoint) own.push(...askedIn(part.conjoint).map((item): Link => ({ list: "items", part: item })));
    if (page) own.push(page);
    for (const item of (part.items ?? []) as Written[]) this.ofPart.set(item, [{ list: "items", part: item }]);
    const inner = (part.items ? [] : childrenOf(part)).map((child) =>
      this.index(child, page ?? (part.pages ? { list: "pages", part: child } : undefined)),
    );
    const links = own.length > 0 ? own : (inner[0] ?? []);
    this.ofPart.set(part, links);
    return links;
  }

  /** A gap is on the page of a neighbour: of the same Qualtrics page, else the next in the survey, else the last. */
  private findGaps() {
    const { survey, consent } = this.conversion;
    const agreed = new Set([...consent.questions].map(({ QuestionID }) => QuestionID));
    const pagesOf = (id: string) => this.pages.get(id) ?? [];
    const screens = [...survey.blocks.values()].flatMap(screensOf);
    let next = pagesOf(screens.flat().findLast((id) => pagesOf(id).length > 0) ?? "");
    for (const screen of screens.toReversed()) {
      const [first] = screen.filter((id) => pagesOf(id).length > 0);
      next = first ? pagesOf(first) : next;
      let nearest = first || !screen.some((id) => agreed.has(id)) ? next : [];
      for (const id of screen) {
        if (pagesOf(id).length > 0) nearest = pagesOf(id);
        else if (!agreed.has(id)) this.gaps.set(id, nearest);
      }
    }
  }

  /** The items that a Qualtrics question has become. */
  itemsOf(question: string): Written[] {
    if (this.conversion.conjoints.has(question)) return (this.pages.get(question) ?? []).map(({ part }) => part);
    return [...(this.writer.placer.itemIds.get(question) ?? [])]
      .map((id) => this.items.get(id))
      .filter((item) => item !== undefined);
  }

  private ofQuestion(id: string): Link[] {
    const items = this.itemsOf(id).map((part): Link => ({ list: "items", part }));
    return items.length > 0 ? items : this.around(id);
  }

  private around(id: string): Link[] {
    return this.gaps.get(id) ?? this.pages.get(id) ?? [];
  }

  to(subject: Subject): Link[] {
    if (isQuestion(subject)) return this.ofQuestion(subject.QuestionID);
    const { questions = [], pagesOf = [], parts = [], randomiser } = subject;
    const lottery = this.conversion.lotteries.all.find(({ step }) => step === randomiser);
    const shown = pagesOf.flatMap((id) => this.pages.get(id) ?? []);
    return [
      ...questions.flatMap((id) => this.ofQuestion(id)),
      ...(shown.length > 0 ? shown : pagesOf.flatMap((id) => this.around(id))),
      ...[...parts, ...(lottery ? this.dependingOn(lottery) : [])].flatMap((part) => this.ofPart.get(part) ?? []),
    ];
  }

  /** The sections, pages and groups in which a factor or draw shows, hides or words something. */
  private dependingOn({ id, levels }: Lottery): Written[] {
    const names = new Set([id, ...levels.flatMap(({ vars }) => Object.keys(vars))]);
    for (const draw of this.conversion.embedded.cases as Written[])
      if (namesUsedBy(draw).some((name) => names.has(name))) names.add(String(draw.id));
    return this.parts.filter((part) => namesUsedBy(part).some((name) => names.has(name)));
  }
}

/** The placeholders in a part's own texts, and the factors and draws that its rules test. A group has its items' too. */
const namesUsedBy = memoized((part: Written): string[] => {
  const rules = [part.showIf, ...((part.cases ?? []) as Written[]).map((one) => one.if)];
  const own = Object.fromEntries(Object.entries(part).filter(([key]) => !LISTS.includes(key)));
  return [
    ...rules.flatMap((rule) => testsOf((rule ?? true) as When)).flatMap(({ factor, draw }) => factor ?? draw ?? []),
    ...textsIn(own).flatMap(namesIn),
    ...((part.items ?? []) as Written[]).flatMap((item) => namesUsedBy(item)),
  ];
});

function askedIn(conjoint: unknown): Written[] {
  const { choice, rating } = conjoint as { choice?: Written; rating?: Written };
  return [choice, rating].filter((item) => item !== undefined);
}

const idOfConjoint = (conjoint: unknown) => askedIn(conjoint)[0]?.id;

/** The ids of a block's questions, for each of its pages in Qualtrics. */
function screensOf({ BlockElements }: QsfBlock): string[][] {
  const screens: string[][] = [[]];
  for (const { Type, QuestionID } of BlockElements) {
    if (Type === "Page Break") screens.push([]);
    else if (QuestionID) screens.at(-1)?.push(QuestionID);
  }
  return screens;
}
