// Rules are worked out in terms of Qualtrics's questions. Here they are restated in terms of the study's items, after
// the arms' questions have been merged and moved.
import { namesIn } from "../instrument/draws.js";
import { textsIn } from "../instrument/shown-page.js";
import type { Conversion } from "./conversion.js";
import type { Placer } from "./placements.js";
import { SHOWN_TO_NOBODY } from "./remarks.js";
import { childrenOf, itemsIn, LISTS, pruned, type Written } from "./repair.js";
import { all, any, assuming, not, showIf, testsOf, type When } from "./when.js";

/** A rule for having been shown a question can test another, and so on. Deeper tests rarely tell the arms apart. */
const MAX_DEPTH = 2;

export function restateRules(study: Written, placer: Placer, conversion: Conversion): void {
  const { shown, carried, lotteries } = conversion;
  const sharedAs = placer.sharedAs();
  /** By each name that a rule can test: its question, and its item and name in the study. */
  const variables = new Map<string, { question: string; item: string; name: string; isShared: boolean }>();
  for (const [question, { rows }] of carried)
    for (const { item: own, columns } of rows)
      for (const name of [own.id, ...Object.keys(columns)]) {
        const item = sharedAs.get(own.id) ?? own.id;
        variables.set(name, { question, item, name: item + name.slice(own.id.length), isShared: sharedAs.has(own.id) });
      }
  const passed = new Set<string>();

  /** Leaves out the tests of questions that now stand later, or nowhere, which nobody who gets here has been asked. */
  function withoutLater(rule: When, around: When): When {
    let rest = rule;
    for (const { item = "" } of testsOf(rule)) {
      const found = variables.get(item);
      if (!found || passed.has(found.item)) continue;
      const unasked = assuming(rest, (test) => (test.item === item ? test.answered === false : test));
      if (!conversion.meet(all([around, any([rest, unasked])]), shown.get(found.question) ?? true)) rest = unasked;
    }
    return rest;
  }

  /** A test of one arm's question becomes a test of the item that the arms share, in that arm. */
  function withSharedItems(rule: When, around: When, depth = 0): When {
    return assuming(withoutLater(rule, around), (test): When => {
      const found = variables.get(test.item ?? "");
      if (!found?.isShared) return test;
      const arm = depth < MAX_DEPTH ? withSharedItems(shown.get(found.question) ?? true, around, depth + 1) : true;
      const own = { ...test, item: found.name };
      return test.answered === false ? any([not(arm), own]) : all([arm, own]);
    });
  }
  const restated = (rule: unknown, around: When) => lotteries.simplify(withSharedItems(rule as When, around));

  const unused = new Map(((study.draws ?? []) as Written[]).map((draw) => [draw.id, draw]));
  /** A placeholder's cases are restated where it is first used. */
  function restateCases(texts: unknown) {
    for (const name of textsIn(texts).flatMap(namesIn)) {
      const draw = unused.get(name);
      if (!draw) continue;
      unused.delete(name);
      restateCases([draw.cases, draw.otherwise]);
      const cases = ((draw.cases ?? []) as Written[]).map((one) => ({ if: restated(one.if, true), text: one.text }));
      const last = cases.find((one) => one.if === true);
      const open = cases.slice(0, last && cases.indexOf(last)).filter((one) => one.if !== false);
      if (open.length > 0) Object.assign(draw, { cases: open, otherwise: last?.text ?? draw.otherwise });
    }
  }

  const unreached = new Set<Written>();
  function walk(part: Written, around: When) {
    const inside = all([around, (part.showIf ?? true) as When]);
    const rule = restated(part.showIf ?? true, around);
    if (rule === false) return void unreached.add(part);
    if (part.showIf) part.showIf = showIf(rule).showIf;
    restateCases({ ...part, ...Object.fromEntries(LISTS.map((key) => [key, null])), draws: null });
    for (const child of childrenOf(part)) {
      walk(child, inside);
      if (part.items && !unreached.has(child)) passed.add(String(child.id));
    }
    const out = part.screenOutIf === undefined ? false : restated(part.screenOutIf, inside);
    if (out !== true) part.screenOutIf = out || undefined;
  }
  walk(study, true);
  restateCases([...unused.keys()].map((name) => `{${name}}`));
  for (const { id } of [...unreached].flatMap((part) => [part, ...itemsIn(part)])) {
    for (const question of placer.questions.get(String(id)) ?? []) conversion.notes.leftOut(question, SHOWN_TO_NOBODY);
  }
  if (unreached.size > 0) pruned(study, unreached);
}
