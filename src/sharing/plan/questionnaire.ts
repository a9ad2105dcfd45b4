import { listOf, paragraph, spoken } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { IMPLICIT_FACTOR } from "../../instrument/factors.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import type { ProfileTable } from "../../instrument/profile-table.js";
import type { ItemGroup, Page, PageSection } from "../../instrument/questionnaire.js";
import { questionnaire } from "../../instrument/questionnaire.js";
import { possiblePictures } from "../../instrument/text-pictures.js";
import { heading, notes, type PlanBlock, paragraphs, subheading, table } from "../../report/document/blocks.js";
import { longConjoints } from "../../study/long-format.js";
import { describingProse, withPicturesDescribed } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { formatWords, plainRule, remarksOn } from "./item-words.js";
import { stretchesOf } from "./shared-wording.js";

/** One page, group or item as each condition shows it, by condition id. */
type ByCondition<Part> = Map<string, Part>;

function partsOf<Whole, Part>(wholes: ByCondition<Whole>, pick: (whole: Whole) => Part | undefined) {
  const parts = [...wholes].map(([condition, whole]) => [condition, pick(whole)] as const);
  const isShown = (part: unknown) => part !== undefined && (part as Partial<Page>).showIf !== false;
  return new Map(parts.filter((entry): entry is [string, Part] => isShown(entry[1])));
}

/** Names conditions briefly: as "All", by the factor levels that define them, or else one by one. */
export function conditionsInWords({ conditions, factors }: Study, ids: string[]): string {
  const chosen = conditions.filter(({ id }) => ids.includes(id));
  if (chosen.length === conditions.length) return "All";
  for (const { id, label, levels } of factors.filter(({ id }) => id !== IMPLICIT_FACTOR)) {
    const used = levels.filter((level) => chosen.some((condition) => condition.levels[id] === level.id));
    const all = conditions.filter((condition) => used.some((level) => condition.levels[id] === level.id));
    if (all.length === chosen.length) return `${label}: ${listOf(used.map((level) => level.label))}`;
  }
  return chosen.map(({ label }) => label).join("; ");
}

/**
 * Writes out the questionnaire once for all conditions. Words that differ appear as "[1: the first condition's words]",
 * and a table after the page gives each condition's words under that number.
 */
class Transcript {
  readonly blocks: PlanBlock[] = [];
  private readonly numbers = new Map<string, number>();
  private unexplained: string[][] = [];
  private readonly prose;
  private readonly variables;

  constructor(private readonly study: Study) {
    this.prose = describingProse(study);
    this.variables = [...study.demographics, ...study.items].flatMap(variablesOf);
  }

  private merged<Part>(parts: ByCondition<Part>, words: (part: Part) => string | false | null | undefined) {
    const conditions = [...parts.keys()];
    const marked = (wordings: string[]) => {
      const key = JSON.stringify([conditions, wordings]);
      if (!this.numbers.has(key)) {
        this.numbers.set(key, this.numbers.size + 1);
        for (const [wording, ids] of groupBy(conditions, (id) => wordings[conditions.indexOf(id)] ?? "")) {
          const text = this.prose.words(wording).trim() || "(nothing)";
          this.unexplained.push([String(this.numbers.size), conditionsInWords(this.study, ids), text]);
        }
      }
      const [first = ""] = wordings;
      const [before, after] = [/^\s/, /\s$/].map((space) => space.exec(first)?.[0] ?? "");
      return `${before}[${this.numbers.get(key)}: ${first.trim() || "(nothing)"}]${after}`;
    };
    return stretchesOf([...parts.values()].map((part) => withPicturesDescribed(this.study, words(part) || "")))
      .map((stretch) => (typeof stretch === "string" ? stretch : marked(stretch)))
      .join("");
  }

  show(text: string, label?: string): void {
    if (text) this.blocks.push({ kind: "shown", html: this.prose.blocks(text), label });
  }

  private onlyIn(parts: ByCondition<unknown>, among: number): string | false {
    return parts.size < among && `Only in these conditions: ${conditionsInWords(this.study, [...parts.keys()])}.`;
  }

  private ruleNote(parts: ByCondition<Pick<Page, "showIf">>) {
    return this.merged(parts, ({ showIf }) => {
      const rule = plainRule(showIf, this.variables);
      return rule && `Shown only if ${rule}.`;
    });
  }

  /** Writes items. The answer format is described once, after each run of items that share it. */
  items(all: ByCondition<Item>[], among: number): void {
    const shown = all.filter(({ size }) => size > 0);
    const formatOf = (items?: ByCondition<Item>) => JSON.stringify([...(items?.values() ?? [])].map(formatWords));
    let run = 0;
    for (const [index, items] of shown.entries()) {
      this.show(
        this.merged(items, ({ text }) => text),
        [...items.values()][0]?.id,
      );
      const remarks = this.merged(items, (item) => remarksOn(item, this.variables));
      this.blocks.push(...notes(paragraph(this.onlyIn(items, among), remarks)));
      run++;
      if (formatOf(items) === formatOf(shown[index + 1])) continue;
      const format = this.merged(items, (item) => this.prose.words(formatWords(item)));
      this.blocks.push(...notes(run > 1 ? `For each of these ${run} items. ${format}` : format));
      run = 0;
    }
  }

  private group(groups: ByCondition<ItemGroup>, among: number): void {
    const order = this.merged(groups, ({ shuffle }) => shuffle && "The next items come in a random order.");
    this.blocks.push(...notes(paragraph(this.onlyIn(groups, among), this.ruleNote(groups), order)));
    this.show(this.merged(groups, ({ leadIn }) => leadIn));
    this.show(this.merged(groups, ({ instruction }) => instruction));
    const ids = new Set([...groups.values()].flatMap(({ items }) => items.map(({ id }) => id)));
    const items = [...ids].map((id) => partsOf(groups, (group) => group.items.find((item) => item.id === id)));
    this.items(items, groups.size);
  }

  private pictures(pages: ByCondition<Page>): void {
    const uses = [...pages].flatMap(([condition, page]) => {
      const { image } = page;
      const above = image ? (image.files ?? [image.file]).map((file) => ({ file, drawn: !!image.files })) : [];
      const inTexts = this.study.definition.markdown
        ? possiblePictures(questionnaire(this.study, condition), page)
        : [];
      return [...above, ...inTexts].map((use) => ({ description: "", ...use, condition }));
    });
    const pictures = [...groupBy(uses, ({ file, description }) => `${file}\n${description}`).values()].flatMap(
      (used) => {
        const [{ file, drawn, description }] = used;
        const picture = this.study.pictures.get(file);
        const who = conditionsInWords(
          this.study,
          used.map(({ condition }) => condition),
        );
        const caption = `${who === "All" ? "All conditions" : who}${drawn ? `, as drawn: ${file}` : ""}`;
        return picture
          ? { picture, caption: description ? `${caption} (${this.prose.words(description)})` : caption }
          : [];
      },
    );
    if (pictures.length === 0) return;
    const alt = this.merged(pages, ({ image }) => image?.alt);
    this.blocks.push({ kind: "pictures", pictures }, ...notes(alt && `Description for screen readers: ${alt}`));
  }

  private profiles(tables: ByCondition<ProfileTable>): void {
    const [first] = tables.values();
    if (!first) return;
    const cell = (words: (one: ProfileTable) => string | undefined) => this.prose.words(this.merged(tables, words));
    const heads = first.columns.map((_, place) => cell(({ columns }) => columns[place]) || "Value");
    const rows = first.rows.map(({ cells }, index) => [cell(({ rows }) => rows[index]?.label), ...cells]);
    this.blocks.push(...table("The profiles", ["Attribute", ...heads], rows));
  }

  page(id: string, pages: ByCondition<Page>): void {
    const title = this.prose.words(this.merged(pages, (page) => page.title));
    const wait = this.merged(pages, ({ minSeconds, maxSeconds }) =>
      paragraph(
        !!minSeconds && `People can go on after ${minSeconds} seconds.`,
        !!maxSeconds && `The page moves on by itself after ${maxSeconds} seconds. Models are not timed.`,
      ),
    );
    this.blocks.push(
      ...subheading(`Page “${id}”${title && `: ${title}`}`),
      ...notes(paragraph(this.onlyIn(pages, this.study.conditions.length), this.ruleNote(pages), wait)),
    );
    this.pictures(pages);
    this.show(this.merged(pages, ({ text }) => text));
    this.profiles(partsOf(pages, (page) => page.table));
    const most = Math.max(...[...pages.values()].map(({ groups }) => groups.length));
    for (let index = 0; index < most; index++) {
      const groups = partsOf(pages, (page) => page.groups[index]);
      if (groups.size > 0) this.group(groups, pages.size);
    }
    const ending = this.merged(pages, ({ screenOutIf }) => {
      const rule = plainRule(screenOutIf, this.variables);
      return !!screenOutIf && `The study ends here${rule ? ` if ${rule}` : ""}.`;
    });
    this.blocks.push(
      ...notes(ending),
      ...table("Words that differ", ["Number", "Conditions", "Words"], this.unexplained),
    );
    this.unexplained = [];
  }
}

function orderSentences({ id, shuffle, sample, blocks }: PageSection): string[] {
  const parts = blocks.map(({ pages }) => pages.map((page) => page.id).join(" + "));
  const balance = sample?.balanceBy.length ? `, balanced by ${listOf(sample.balanceBy.map(spoken))}` : "";
  const how = `${sample ? `a random ${sample.size} of ` : ""}these ${blocks.length} parts${balance}${shuffle ? ", in a random order" : ""}`;
  return [
    ...(sample || shuffle ? [`In section “${id}” each participant gets ${how}: ${listOf(parts, 12)}.`] : []),
    ...blocks.flatMap(({ sections = [] }) => sections.flatMap(orderSentences)),
  ];
}

export function questionnaireBlocks(study: Study): PlanBlock[] {
  const { definition, questionnaires, demographics } = study;
  const asked = new Map(questionnaires.map((one) => [one.condition, one]));
  const transcript = new Transcript(study);
  transcript.blocks.push(...subheading("Consent"));
  transcript.show(definition.consent);
  transcript.blocks.push(...subheading(demographics.length > 0 && "Demographic questions"));
  transcript.items(
    demographics.map((item) => new Map([["", item]])),
    1,
  );
  const tasks = new Map(
    longConjoints(study).flatMap(({ profiles, written }) =>
      profiles.map(({ page, task }) => [page, { task, of: written.tasks }]),
    ),
  );
  for (const id of new Set(questionnaires.flatMap(({ pages }) => [...pages.keys()]))) {
    const pages = partsOf(asked, (one) => one.pages.get(id));
    const { task = 1, of = 1 } = tasks.get(id) ?? {};
    if (pages.size === 0 || task > 1) continue;
    transcript.page(id, pages);
    transcript.blocks.push(
      ...notes(
        of > 1 && `This is the first of ${of} tasks. The others differ only in their numbers and in what is drawn.`,
      ),
    );
  }
  transcript.blocks.push(...subheading("Debriefing"));
  transcript.show(definition.debriefing);
  return [
    ...heading("The questionnaire"),
    ...paragraphs(
      paragraph(
        "What participants read is indented. Remarks in small print, and the ids of pages and items, are not shown to them.",
        asked.size > 1 &&
          "Where conditions differ, the first one's words stand in square brackets with a number. A table gives every condition's words below the page on which the number first appears.",
        questionnaires.some(({ draws, quotes }) => draws.length + quotes.length > 0) &&
          "A name in braces is filled in for each participant, as set out under Design.",
      ),
      ...new Set(questionnaires.flatMap(({ sections }) => sections.flatMap(orderSentences))),
    ),
    ...transcript.blocks,
  ];
}
