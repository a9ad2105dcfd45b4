import { type Draw, drawValues, namesIn } from "../../instrument/draws.js";
import type { Questionnaire } from "../../instrument/questionnaire.js";
import { allOf, drawTestsIn, holds, type Rule } from "../../instrument/rule.js";
import { drawsByPlaceholder, textsIn } from "../../instrument/shown-page.js";
import { picturesIn } from "../../instrument/text-pictures.js";

type Drawn = ReadonlyMap<string, string>;

/** The suffix that numbers an id in a section which is repeated for each row of a table, as in `price_2`. */
const ROW_SUFFIX = /(_\d+)+\b/g;

/**
 * Combinations of the questionnaire's random values that together show every difference they can make. Each is varied
 * alone, and again under each rule or other random value that decides whether it is shown.
 */
export function drawCases(asked: Questionnaire): Drawn[] {
  const usual = drawValues(asked.draws, () => 0);
  const found = new Map<string, Drawn>([[JSON.stringify([...usual]), usual]]);
  const parts = [...asked.pages.values()].flatMap(({ groups, showIf, ...page }) => [
    { rule: allOf([showIf]), part: page },
    ...groups.flatMap(({ items, ...group }) => [
      { rule: allOf([showIf, group.showIf]), part: group },
      ...items.map((item) => ({ rule: allOf([showIf, group.showIf, item.showIf]), part: item })),
    ]),
  ]);
  const quoteRules = asked.quotes.flatMap(({ texts }) => texts.map(({ when }) => when));
  const tested = new Set([...parts.map(({ rule }) => rule), ...quoteRules].flatMap(drawTestsIn));
  const byName = drawsByPlaceholder(asked.draws);
  const byId = new Map(asked.draws.map((draw) => [draw.id, draw]));
  const drawsIn = (part: unknown) =>
    textsIn(part)
      .flatMap(namesIn)
      .flatMap((name) => byName.get(name) ?? []);

  const done = new Set<string>();
  const vary = (from: Drawn, draw: Draw, where: string) => {
    const key = `${draw.id} ${where}`.replace(ROW_SUFFIX, "");
    if (done.has(key)) return;
    done.add(key);
    for (const { id, words } of valuesThatDiffer(draw, tested.has(draw.id))) {
      const drawn = new Map(from).set(draw.id, id);
      found.set(JSON.stringify([...drawn]), drawn);
      for (const inner of drawsIn(words)) if (inner !== draw) vary(drawn, inner, `${draw.id}=${id} ${where}`);
    }
  };
  for (const draw of asked.draws) vary(usual, draw, "true");
  for (const { rule, part } of parts) {
    const deciding = [...new Set(drawTestsIn(rule))].flatMap((id) => byId.get(id) ?? []);
    const chosen = deciding.length > 0 && allowing(rule, deciding, new Map());
    if (!chosen) continue;
    const from = new Map([...usual, ...chosen]);
    for (const draw of [...deciding, ...drawsIn(part)]) vary(from, draw, JSON.stringify(rule));
  }
  return [...found.values()];
}

/** The values of a random placeholder worth testing. For plain text, two show whether it reaches the prompt. */
function valuesThatDiffer({ values }: Draw, tested: boolean): Draw["values"] {
  const isSimple = ({ words }: Draw["values"][number]) =>
    Object.keys(words).length === 1 && textsIn(words).flatMap(namesIn).length === 0 && picturesIn(words).length === 0;
  if (tested || !values.every(isSimple)) return values;
  return [...new Map(values.map((value) => [JSON.stringify(value.words), value])).values()].slice(0, 2);
}

/** Finds values of these random placeholders that make the rule true, or null. */
function allowing(rule: Rule, [draw, ...rest]: Draw[], draws: Drawn): Drawn | null {
  const outcome = holds(rule, { draws, answers: new Map() });
  if (outcome !== null || !draw) return outcome ? draws : null;
  for (const { id } of draw.values) {
    const found = allowing(rule, rest, new Map(draws).set(draw.id, id));
    if (found) return found;
  }
  return null;
}
