/**
 * Screening rules for models. A model can be screened out by an attention or manipulation check. It passes questions
 * about the person, such as age, whatever it replies, unless its persona's data fail them.
 */
import { isDeepStrictEqual } from "node:util";
import { memoized } from "../../base/memoized.js";
import { counted } from "../../base/words/counted.js";
import { shortList } from "../../base/words/short-list.js";
import type { Item } from "../../instrument/item.js";
import {
  itemsOf,
  type Page,
  type Questionnaire,
  type Questionnaires,
  questionnaire,
} from "../../instrument/questionnaire.js";
import { answerRule } from "../../instrument/resolving/rule.js";
import { allOf, answerTestsIn, anyOf, holds, notOf, type Rule } from "../../instrument/rule.js";
import type { Study } from "../../study/study.js";
import { conditionsFor } from "../persona-columns.js";
import type { Persona } from "../personas.js";
import type { Caveat } from "../providers/caveats.js";
import { personaAnswers } from "./respondent.js";
import { mapPages, withUnknownAnswers } from "./views.js";

/**
 * The rule by which a page ends the study. If `screenOutIf` is simply true, the page's `showIf` decides who is screened
 * out.
 */
const screenerOf = ({ showIf, screenOutIf }: Page) => (screenOutIf === true ? (showIf ?? true) : screenOutIf);

function isAboutPerson(asked: Questionnaire, id: string) {
  const item = asked.items.get(id)?.item;
  return !item?.check || Boolean(item.unsettled);
}

/** Rewrites a screening rule so that each test about the person, such as of their age, lets the respondent stay. */
function withPersonPassed(asked: Questionnaire, rule: Rule, negated = false): Rule {
  if (typeof rule === "boolean" || "draw" in rule) return rule;
  if ("not" in rule) return notOf(withPersonPassed(asked, rule.not, !negated));
  if ("all" in rule) return allOf(rule.all.map((part) => withPersonPassed(asked, part, negated)));
  if ("any" in rule) return anyOf(rule.any.map((part) => withPersonPassed(asked, part, negated)));
  if ("quotes" in rule) return true;
  return isAboutPerson(asked, rule.item) ? negated : rule;
}

/** A copy of the study in which nobody is screened out for traits such as age. Failed attention checks still count. */
export const withScreenersPassed = memoized((study: Questionnaires) =>
  mapPages(study, (page, asked) => {
    const screener = screenerOf(page);
    if (screener === undefined) return page;
    const screenOutIf = withPersonPassed(asked, screener);
    const onlyTurnsAway = itemsOf(page).length === 0 && isDeepStrictEqual(page.showIf, screener);
    return { ...page, screenOutIf, ...(onlyTurnsAway && { showIf: screenOutIf }) };
  }),
) as <S extends Questionnaires>(study: S) => S;

/** The screening questions about the person, such as their age, as opposed to attention or manipulation checks. */
export function screeningItems({ demographics }: Questionnaires, asked: Questionnaire): Item[] {
  const tests = [...asked.pages.values()].flatMap((page) => answerTestsIn(screenerOf(page)));
  const ids = new Set(tests.map(({ item }) => item).filter((id) => isAboutPerson(asked, id)));
  return [...ids].flatMap((id) => asked.items.get(id)?.item ?? demographics.find((item) => item.id === id) ?? []);
}

/** Whether a persona's data screen it `out`. `open` lists the screening questions for which it has no value. */
function screen(study: Study, role: Persona, asked: Questionnaire): { out: boolean; open: string[] } {
  // Models are never asked the eligibility questions, so only a persona's data can fail them.
  const eligibility = (role.columns ? study.definition.fielding.eligibility : []).flatMap(({ item: id, ...tests }) => {
    const item = study.demographics.find((each) => each.id === id);
    return item ? { item, exit: notOf(answerRule(item, id, tests, () => {})) } : [];
  });
  const items = [...eligibility.map(({ item }) => item), ...screeningItems(study, asked)];
  const open = items.flatMap((item) => (personaAnswers(study, role, [item]).size > 0 ? [] : item.id));
  if (open.length === items.length) return { out: false, open };

  const unknown = new Set(withUnknownAnswers(study).unknown);
  for (const { id } of items) if (!open.includes(id)) unknown.delete(id);
  const exits = [
    ...eligibility.map(({ exit }) => exit),
    ...[...asked.pages.values()].map(({ showIf, screenOutIf = false }) => allOf([showIf, screenOutIf])),
  ].filter((exit) => exit !== true);
  return {
    out: holds(anyOf(exits), { draws: new Map(), answers: personaAnswers(study, role, items), unknown }) === true,
    open,
  };
}

/** Drops the personas whose traits the study would screen out in a real participant. */
export function screenRoles(study: Study, roles: Persona[]): { staying: Persona[]; caveats: Caveat[] } {
  const screened = roles.map((role) => {
    const outcomes = conditionsFor(study, role.columns).map((id) => screen(study, role, questionnaire(study, id)));
    return { role, out: outcomes.every(({ out }) => out), open: outcomes.flatMap(({ open }) => open) };
  });
  const out = screened.flatMap(({ role, out }) => (out ? role.id : []));
  const open = [...new Set(screened.flatMap(({ out, open }) => (out ? [] : open)))];
  const sentences = [
    out.length > 0 &&
      `The study's screening rules turn away ${counted(out.length, "persona")}, as they would such people: ${shortList(out)}.`,
    open.length > 0 &&
      `Screening on ${shortList(open)} is about the person, so a model passes it whatever it answers, unless a persona's column of that name says otherwise.`,
  ];
  return {
    staying: screened.flatMap(({ role, out }) => (out ? [] : role)),
    caveats: sentences.flatMap((sentence) => (sentence ? { kind: "screening", sentence, blocking: false } : [])),
  };
}
