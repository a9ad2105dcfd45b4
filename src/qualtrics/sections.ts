import { IdSet } from "../base/words/names.js";
import { isLoop } from "./choices.js";
import type { FoundConjoint } from "./conjoint.js";
import type { Conversion, Where } from "./conversion.js";
import type { BlockPart, FlowPart, ListPart } from "./flow.js";
import { LOOP_NUMBER } from "./loops.js";
import { blockName, blockTopic } from "./notes.js";
import { pageOf, splitAfter } from "./pages.js";
import { type Placement, Placer } from "./placements.js";
import { addUnsettled } from "./repair.js";
import { all, any, keyOf, showIf, type When } from "./when.js";

export interface WrittenSection {
  id: string;
  pages?: object[];
  sections?: WrittenSection[];
  [setting: string]: unknown;
}

const CLOSING_TEXT = "Thank you for your answers.";

/** Writes the flow's lists and blocks as a study's sections. */
export class SectionWriter {
  readonly placer: Placer;
  /** The id of each block's section, by the block's id. */
  readonly sectionIds = new Map<string, string>();
  readonly conjoints = new Set<FoundConjoint>();
  /** The ids of the items that an experiment is likely to be about. */
  readonly outcomes: string[] = [];
  /** The page of each question or text, by Qualtrics's id. */
  readonly placed: { question: string; page: object }[] = [];
  private isManipulated = false;
  private readonly names = new IdSet(["introduction"]);

  constructor(private readonly conversion: Conversion) {
    this.placer = new Placer(conversion);
  }

  /** Null if nothing in the list is ever shown. `known` are the rules of the sections around it. */
  list(list: ListPart, known: When[] = []): WrittenSection | null {
    const written = new Map<FlowPart, WrittenSection>();
    const before = this.placer.losses;
    for (const part of list.shuffle || list.order ? list.parts : withSharedRules(list.parts, known)) {
      // Any part of a shuffled list may come first.
      if (list.shuffle) this.placer.losses = [...new Set([...before, ...this.placer.losses])];
      const shared = "shared" in part ? (part.shared as When) : true;
      const section = "units" in part ? this.block(part, known) : this.list(part, [...known, shared]);
      if (section) written.set(part, { id: section.id, ...showIf(shared), ...(section as object) });
    }
    if (written.size === 0) return null;
    const idsOf = (parts: FlowPart[]) => parts.flatMap((part) => written.get(part)?.id ?? []);
    const order =
      list.order && Object.fromEntries([...list.order].map(([condition, parts]) => [condition, idsOf(parts)]));
    const sample = list.sample && list.sample < written.size ? { size: list.sample } : undefined;
    return {
      id: this.names.claim(list.name, "section"),
      shuffle: list.shuffle,
      sample,
      order,
      sections: [...written.values()],
    };
  }

  private block(part: BlockPart, known: When[]): WrittenSection | null {
    const { conversion, placer } = this;
    const { lotteries, notes } = conversion;
    const [[block], [place]] = [part.blocks, part.places];
    const common = sharedRules(part);
    const rest = lotteries.simplify(
      any(part.places.map(({ path }) => all(path.filter((rule) => !common.includes(rule))))),
    );
    const when = lotteries.simplify(all([...common.filter((rule) => !known.includes(rule)), rest]));
    const id = this.names.claim(part.blocks.length > 1 ? "arms" : (block?.Description ?? "screened_out"), "block", 40);
    if (!block)
      return { id, ...showIf(when), pages: [{ id: `${id}_1`, text: CLOSING_TEXT, screenOutIf: part.screenOut }] };

    const placed = part.units.map((unit) => placer.place(unit, common, rest));
    const conjointOf = ({ question }: Placement) => conversion.conjoints.get(question.QuestionID);
    const shown = placed.filter((unit) => unit.paragraphs.length + unit.items.length > 0 || conjointOf(unit));
    placer.leaveBlock(
      all([...common, rest]),
      shown.some(({ items }) => items.length > 0),
    );
    if (!isLoop(block)) this.noteOutcomes(shown);
    const last = shown.at(-1);
    if (!last) return null;
    last.screenOut = any([last.screenOut, part.screenOut]);
    for (const { ID } of part.blocks) this.sectionIds.set(ID, id);

    const loop = isLoop(block) && !shown.every(conjointOf) ? conversion.piping.loops.section(block, place) : undefined;
    if (loop?.when === null) {
      const note = notes.unsettled(
        blockTopic(block),
        `In Qualtrics, an earlier answer decided which rounds of the ${blockName(block)} people got (Loop & Merge). Here everyone gets all of them. Add a rule for who is shown each round.`,
      );
      for (const item of shown.flatMap(({ items }) => items)) addUnsettled(item, note);
    }
    const head = { id, ...loop?.settings, ...showIf(all([when, loop?.when ?? true])) };
    let count = 0;
    const pageId = () => `${id}_${loop ? `{${LOOP_NUMBER}}_` : ""}${++count}`;
    const runs = splitAfter(shown, (unit) => conjointOf(unit) !== conjointOf(shown[shown.indexOf(unit) + 1] ?? unit));
    const sections = runs.flatMap((run) => {
      const conjoint = run[0] && conjointOf(run[0]);
      return conjoint ? this.conjoint(conjoint, place) : this.laidOut(run, part, id, pageId);
    });
    const [only, second] = sections;
    return second ? { ...head, sections } : { ...head, ...only, id };
  }

  /** Takes for outcomes the items that all arms get, from where they first differ to the end of a block that has any. */
  private noteOutcomes(units: Placement[]) {
    const before = this.outcomes.length;
    for (const { items, isForAllArms, differs } of units) {
      this.isManipulated ||= differs;
      const measured = items.filter(
        ({ type = "likert", options }) =>
          /^(likert|slider|number)$/.test(type) || (type === "choice" && (options as object[]).length > 1),
      );
      if (this.isManipulated && isForAllArms) this.outcomes.push(...measured.map(({ id }) => id));
    }
    if (this.outcomes.length > before) this.isManipulated = false;
  }

  /** A conjoint may run over several blocks, and is written at the first. */
  private conjoint(found: FoundConjoint, where: Where): WrittenSection[] {
    if (this.conjoints.has(found)) return [];
    this.conjoints.add(found);
    const { survey, notes, piping } = this.conversion;
    const about = (id = "") => survey.questions.get(id) ?? id;
    for (const { question, text } of found.notes) notes.changed(about(question), text);
    for (const id of found.questions)
      notes.changed(
        about(id),
        "The tasks' questions and tables are one conjoint here, with a page for each task. Look at it in the preview.",
      );
    const conjoint = piping.filled(found.conjoint, where, (note) => notes.unsettled(about(found.questions[0]), note));
    return [{ id: this.names.claim("conjoint", "conjoint"), conjoint }];
  }

  /** The pages of a block. Shuffled questions share a page if they are single items, and else each has its own. */
  private laidOut(
    units: Placement[],
    { blocks, layout }: BlockPart,
    id: string,
    pageId: () => string,
  ): WrittenSection[] {
    const { perPage, sample } = layout;
    const note = (text: string) => this.conversion.notes.changed(blockTopic(blocks[0]), text);
    const section = (name: string, some: Placement[], alone = false) => {
      const pages = splitAfter(some, (unit) => alone || unit.breaks).map((onPage) => {
        const page = pageOf(pageId(), onPage);
        for (const question of onPage.flatMap(({ sources }) => sources)) this.placed.push({ question, page });
        return page;
      });
      return pages.length > 0 ? [{ id: this.names.claim(`${id}_${name}`, name), pages }] : [];
    };
    const moving = units.filter(({ fixed }) => !fixed);
    const [from, to] = [units.findIndex(({ fixed }) => !fixed), units.findLastIndex(({ fixed }) => !fixed) + 1];
    const span = units.slice(from, to);
    const isOnOnePage = perPage !== 1 && !sample && span.every(({ items, hasRows }) => items.length === 1 && !hasRows);
    if (moving.length < 2 || isOnOnePage) {
      if (moving.length < 2) for (const unit of units) unit.fixed = true;
      else for (const unit of span.slice(0, -1)) unit.breaks = false;
      if (moving.length > 1 && perPage)
        note(
          "Qualtrics spread its shuffled questions over several pages. Here they stand on one. Check that people may see them together.",
        );
      return section("pages", units, perPage === 1);
    }
    if (perPage !== 1 || span.length > moving.length)
      note(
        "Its questions were shuffled. Here each one, from the first shuffled question to the last, has a page of its own, and those pages are shuffled. Check that no question needs a text that is now on another page.",
      );
    if (sample)
      note(
        `Each person gets ${sample} of its shuffled questions, drawn from all of them, also from any that Qualtrics showed to everyone. Check that against your design.`,
      );
    for (const unit of span) unit.fixed = true;
    const size = sample && sample < span.length ? { size: sample } : undefined;
    return [
      ...section("start", units.slice(0, from), perPage === 1),
      ...section("shuffled", span, true).map(({ id, pages }) => ({ id, shuffle: true, sample: size, pages })),
      ...section("end", units.slice(to), perPage === 1),
    ];
  }
}

/** The rules that hold at every place of a part. */
function sharedRules(part: FlowPart): When[] {
  const [first = [], ...others] = "units" in part ? part.places.map(({ path }) => path) : part.parts.map(sharedRules);
  return first.filter((rule) => others.every((path) => path.includes(rule)));
}

/** A rule of this many characters is worth a section of its own, if it saves repeating it. */
const LONG_RULE = 150;
const MOST_NESTED = 20;

/** Puts neighbouring parts that share a long rule into a list, which states it once. */
function withSharedRules(parts: FlowPart[], known: When[]): FlowPart[] {
  const rules = parts.map((part) =>
    sharedRules(part).filter((rule) => !known.includes(rule) && keyOf(rule).length > LONG_RULE),
  );
  const grouped: FlowPart[] = [];
  for (let from = 0; from < parts.length; ) {
    const lengthOf = (rule: When) => [...rules.slice(from), []].findIndex((own) => !own.includes(rule));
    const [shared] = (rules[from] ?? []).toSorted((first, second) => lengthOf(second) - lengthOf(first));
    const length = shared !== undefined && known.length < MOST_NESTED ? lengthOf(shared) : 1;
    const run = parts.slice(from, from + length);
    const list: ListPart & { shared: unknown } = { name: "branch", parts: run, shared };
    grouped.push(...(length > 1 ? [list] : run));
    from += length;
  }
  return grouped;
}
