import type { Path } from "../../base/problem.js";
import { type Draw, namesIn, openLayer, placeholdersFilledBy, type Quote, resolveDraw } from "../draws.js";
import type { Condition, Factor } from "../factors.js";
import { type Item, variablesOf } from "../item.js";
import type { ItemGroup, Page } from "../questionnaire.js";
import { allOf, itemsBehind, type Rule } from "../rule.js";
import type { DrawDefinition } from "../schema/design.js";
import type { PageDefinition } from "../schema/instrument.js";
import type { RuleDefinition } from "../schema/rule.js";
import { textsIn } from "../shown-page.js";
import { categoriesOf } from "../variable.js";
import { cutBeforeFollowUps } from "./follow-ups.js";
import { answerRule, resolveRule } from "./rule.js";
import type { Resolver } from "./wording.js";

/** A position among siblings (sections, rows, pages, groups or items), and whether those siblings are shuffled. */
export interface Spot {
  index: number;
  shuffled: boolean;
}

/** The placeholders and display rules in effect at one place of the study file. */
export interface ResolveScope {
  resolver: Resolver;
  /** Appended to random placeholders' ids in each repetition of a section, e.g. `_2`. */
  suffix: string;
  draws: ReadonlyMap<string, Draw>;
  /** The `showIf` rules of the enclosing sections. */
  rules: WrittenRule[];
  spots: Spot[];
}

type PageRules = Pick<PageDefinition, "showIf" | "screenOutIf" | "groups">;

interface WrittenRule {
  written: RuleDefinition | undefined;
  scope: ResolveScope;
  path: Path;
}

/** A position after every item, from which a rule may refer to any of them. */
const END: Spot[] = [{ index: Infinity, shuffled: false }];

/** Whether position `first` comes before position `second` for every respondent, however the shuffles fall. */
function precedes(first: Spot[], second: Spot[]) {
  const parting = first.findIndex(({ index }, depth) => index !== second[depth]?.index);
  const [here, there] = [first[parting], second[parting]];
  return here !== undefined && there !== undefined && !here.shuffled && here.index < there.index;
}

/**
 * Collects one condition's display rules and per-respondent placeholders, and resolves them once every item is known.
 * They may refer only to items that are certain to come earlier.
 */
export class Branching {
  readonly draws: Draw[] = [];
  readonly quotes: Quote[] = [];
  /** By placeholder name: its random values, if any, and the earlier answers that its text may quote. */
  private readonly open = new Map<string, { draw?: Draw; quotes: Quote[] }>();
  private readonly places = new Map<string, { item: Item; spots: Spot[] }>();
  private readonly pages: { page: Page; written: PageRules; scope: ResolveScope; path: Path }[] = [];
  /** The pages, groups and items that some respondents are not shown, or run out of time for. */
  private readonly conditional = new Set<Gated>();
  /** The pages, groups and items that nobody in this condition is shown. */
  private readonly hidden = new Set<Gated | undefined>();
  /** The items that rules test, each with the rule's position. */
  private readonly mustPrecede: { id: string; spots: Spot[]; path: Path }[] = [];
  private readonly writtenQuotes = new Map<Quote, { written: DrawDefinition; scope: ResolveScope; path: Path }>();

  constructor(
    private readonly factors: Factor[],
    private readonly condition: Condition,
    demographics: Item[],
    private readonly root: Resolver,
  ) {
    for (const item of demographics) this.place(item, [{ index: -2, shuffled: false }]);
  }

  drawFilling(name: string): Draw | undefined {
    return this.open.get(name)?.draw;
  }

  withDraws(written: DrawDefinition[] | undefined, outer: ResolveScope, path: Path): ResolveScope {
    if (!written) return outer;
    const { suffix } = outer;
    const resolver = outer.resolver.within(openLayer(written, suffix, path));
    const draws = new Map(outer.draws);
    const local = new Set(written.flatMap(placeholdersFilledBy).map((name) => name + suffix));
    written.forEach((entry, index) => {
      const at = [...path, index];
      const draw = entry.values && resolveDraw(entry, suffix, (name) => draws.get(name), resolver, at);
      const quote = draw ? undefined : this.startQuote(entry, { ...outer, resolver, draws }, at);
      const texts = draw?.values.flatMap(({ words }) => Object.values(words)) ?? [
        quote?.otherwise ?? "",
        ...(quote?.texts ?? []).map(({ text }) => text),
      ];
      const later = texts.flatMap(namesIn).find((name) => local.has(name) && !this.open.has(name));
      if (later) resolver.error(at, `uses {${later}}, which only a later draw may do`);
      const quotes = [...(quote ? [quote] : []), ...this.quotesIn(texts)];
      for (const name of placeholdersFilledBy(entry)) {
        if (this.open.has(name + suffix) || outer.resolver.defines(name))
          resolver.error(at, `{${name}} has a value already`);
        this.open.set(name + suffix, { draw, quotes });
      }
      if (draw) {
        draws.set(entry.id, draw);
        this.draws.push(draw);
      }
    });
    return { ...outer, resolver, draws };
  }

  add(page: Page, written: PageRules, scope: ResolveScope, path: Path): void {
    this.pages.push({ page, written, scope, path });
    page.groups.forEach((group, groupIndex) => {
      group.items.forEach((item, index) => {
        this.place(item, spotsOf(scope, groupIndex, group, index));
      });
    });
  }

  /** Sets `showIf` on every page, group and item. Gives a look-up of the parts into which a page is split. */
  settle(pageIds: ReadonlySet<string>): (page: Page) => Page[] {
    for (const [quote, { written, scope, path }] of this.writtenQuotes) this.finishQuote(quote, written, scope, path);
    const parts = new Map<Page, Page[]>();
    for (const { page, written, scope, path } of this.pages) {
      const local = (written: RuleDefinition | undefined, at: Path) => [{ written, scope, path: [...at, "showIf"] }];
      const start = [...scope.spots, { index: -1, shuffled: false }];
      this.gate(
        page,
        [page.title, page.text, page.image, page.table],
        [...scope.rules, ...local(written.showIf, path)],
        start,
        path,
        [],
      );
      page.groups.forEach((group, groupIndex) => {
        const writtenGroup = written.groups[groupIndex];
        const at = [...path, "groups", groupIndex];
        const head = spotsOf(scope, groupIndex, group, -1);
        this.gate(group, [group.leadIn, group.instruction], local(writtenGroup?.showIf, at), head, at, [page]);
        group.items.forEach((item, index) => {
          const itemAt = [...at, "items", index];
          const spots = spotsOf(scope, groupIndex, group, index);
          this.gate(item, item, local(writtenGroup?.items[index]?.showIf, itemAt), spots, itemAt, [page, group]);
        });
      });
      if (page.maxSeconds) for (const { items } of page.groups) for (const item of items) this.conditional.add(item);
      const end = [...scope.spots, ...END];
      if (written.screenOutIf)
        page.screenOutIf = this.rule(
          [{ written: written.screenOutIf, scope, path: [...path, "screenOutIf"] }],
          end,
          page.showIf === false,
        );

      const cut = cutBeforeFollowUps(page);
      const taken = cut.slice(1).find(({ id }) => pageIds.has(id));
      if (taken)
        this.root.error(
          [...path, "id"],
          `its follow-up questions get a page ${taken.id}, but another page has that id`,
        );
      parts.set(page, cut);
    }
    // An item that nobody here is shown has no answer, wherever it stands.
    for (const { id, spots, path } of this.mustPrecede)
      if (!this.hidden.has(this.places.get(id)?.item)) this.earlier(id, spots, path);
    return (page) => parts.get(page) ?? [page];
  }

  private place(item: Item, spots: Spot[]) {
    for (const { id } of [item, ...variablesOf(item)]) this.places.set(id, { item, spots });
  }

  private quotesIn(texts: string[]): Quote[] {
    return [...new Set(texts.flatMap(namesIn).flatMap((name) => this.open.get(name)?.quotes ?? []))];
  }

  /** Registers a placeholder that earlier answers fill. `finishQuote` adds its rules once every item is known. */
  private startQuote(written: DrawDefinition, scope: ResolveScope, path: Path) {
    const { resolver, suffix } = scope;
    const texts = [
      ...Object.entries(written.texts ?? {}).map(([answer, text]) => resolver.words(text, [...path, "texts", answer])),
      ...(written.cases ?? []).map(({ text }, index) => resolver.words(text, [...path, "cases", index, "text"])),
    ];
    const quote = {
      id: written.id + suffix,
      item: written.answer === undefined ? null : resolver.text(written.answer, [...path, "answer"]),
      texts: texts.map((text) => ({ when: true, text })),
      otherwise: resolver.words(written.otherwise ?? "", [...path, "otherwise"]),
    };
    this.quotes.push(quote);
    this.writtenQuotes.set(quote, { written, scope, path });
    return quote;
  }

  private finishQuote(quote: Quote, written: DrawDefinition, scope: ResolveScope, path: Path) {
    const rules =
      written.cases?.map((each, index) =>
        this.rule([{ written: each.if, scope, path: [...path, "cases", index, "if"] }], END),
      ) ?? this.answerRules(quote.item ?? "", written, path);
    quote.texts = quote.texts.map(({ text }, index) => ({ text, when: rules[index] ?? false }));
  }

  private answerRules(id: string, { texts = {}, otherwise }: DrawDefinition, path: Path): Rule[] {
    const item = this.places.get(id)?.item;
    if (item?.id !== id) {
      this.root.error([...path, "answer"], `there is no item ${id}`);
      return [];
    }
    const answers = Object.keys(texts);
    const covered = variablesOf(item).every((variable) => {
      const possible = variable.option ? [variable.option] : categoriesOf(variable).map(({ value }) => String(value));
      return possible.length > 0 && possible.every((answer) => answers.includes(answer));
    });
    if (answers.length > 0 && !covered && otherwise === undefined)
      this.root.error([...path, "texts"], `has no text for some answers to ${id}; add them, or an otherwise`);
    return answers.map((answer) =>
      answerRule(item, id, { oneOf: [answer] }, (_, message) => this.root.error([...path, "texts", answer], message)),
    );
  }

  private earlier(id: string, spots: Spot[], path: Path): Item | undefined {
    const place = this.places.get(id);
    if (place && precedes(place.spots, spots)) return place.item;
    const inFileOrder = place?.spots.map((spot) => ({ ...spot, shuffled: false }));
    const why = !inFileOrder
      ? `there is no item ${id}`
      : precedes(inFileOrder, spots)
        ? `${id} may come later, because they are shuffled. Put both into one inner section, or shuffle neither`
        : `${id} has not been answered by then. Only an earlier item can be used`;
    return void this.root.error(path, why);
  }

  /**
   * Resolves rules that must all hold. Conditions may order their sections differently, so only the items that a rule
   * still tests in this condition must come earlier, and none if it stands in a part that `isHidden` here.
   */
  private rule(rules: WrittenRule[], spots: Spot[], isHidden = false): Rule {
    const { factors, condition } = this;
    const tested: { id: string; item: Item; at: Path }[] = [];
    const earlierItem = (id: string, at: Path) => {
      const item = this.places.get(id)?.item ?? this.earlier(id, spots, at);
      if (item) tested.push({ id, item, at });
      return item;
    };
    const rule = allOf(
      rules.map(({ written, scope, path }) => {
        const around = {
          resolver: scope.resolver,
          factors,
          condition,
          draw: (name: string) => scope.draws.get(name),
          earlierItem,
        };
        return written ? resolveRule(written, around, path) : true;
      }),
    );
    const live = new Set(isHidden ? [] : itemsBehind(rule));
    for (const { id, item, at } of tested) if (live.has(item.id)) this.mustPrecede.push({ id, spots, path: at });
    return rule;
  }

  /** Sets `part.showIf`: its written rules must hold, and every answer that `texts` quote must be known. */
  private gate(part: Gated, texts: unknown, written: WrittenRule[], spots: Spot[], path: Path, around: Gated[]) {
    const isHidden = around.some(({ showIf }) => showIf === false);
    const rule = this.rule(written, spots, isHidden);
    if (isHidden || rule === false) this.hidden.add(part);
    const found = this.quotes.length > 0 ? textsIn(texts) : [];
    const guarded = allOf([rule, ...around.map(({ showIf }) => showIf)]) !== true;
    const needs = this.quotesIn(found).flatMap((quote) => {
      const ids = new Set(quote.item ? [quote.item] : quote.texts.flatMap(({ when }) => itemsBehind(when)));
      const items = [...ids].flatMap((id) => this.places.get(id)?.item ?? []);
      if (!this.hidden.has(part)) this.mustPrecede.push(...items.map(({ id }) => ({ id, spots, path })));
      // If the quote has `texts`, `answerRules` has checked that they cover "Don't know" and the like.
      const mayLack = (item: Item) =>
        !item.required || this.conditional.has(item) || (item.nonAnswers !== undefined && quote.texts.length === 0);
      const lacking = quote.item && items.find(mayLack);
      if (lacking && !guarded && this.writtenQuotes.get(quote)?.written.otherwise === undefined)
        this.root.error(
          path,
          `quotes ${lacking.id}, which not everyone answers. Give {${quote.id}} an otherwise, or this a showIf`,
        );
      return items.map(({ id }) => ({ quotes: id }));
    });
    const whole = allOf([rule, ...needs]);
    if (whole !== true) part.showIf = whole;
    if (rule !== true || around.some((outer) => this.conditional.has(outer))) this.conditional.add(part);
  }
}

type Gated = Page | ItemGroup | Item;

function spotsOf({ spots }: ResolveScope, groupIndex: number, { shuffle = false }: ItemGroup, index: number): Spot[] {
  return [...spots, { index: groupIndex, shuffled: false }, { index, shuffled: shuffle }];
}
