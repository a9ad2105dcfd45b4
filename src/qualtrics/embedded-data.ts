import type { Names } from "../base/words/names.js";
import { PIPE } from "./markdown.js";
import type { Lotteries } from "./randomisers.js";
import { all, any, given, not, type When } from "./when.js";

/** One "set embedded data" of the flow, with the ones before it. */
export interface Setting {
  field: string;
  value: string;
  /** The branches and randomisers that lead to it. */
  path: When[];
  earlier: Setting | null;
}

/** Where in the flow something is read. */
export interface Place {
  path: When[];
  settings: Setting | null;
}

interface Case {
  when: When;
  setting: Setting;
}

/** Turns embedded data into what a study file has in their place: levels' vars, cases, and tests of factors. */
export class EmbeddedData {
  /** The placeholders that rules fill, each after those that it uses. */
  readonly cases: object[] = [];
  private readonly known = new Map<string, string>();

  constructor(
    private readonly lotteries: Lotteries,
    private readonly names: Names,
  ) {}

  /** Holds where the field's value passes. A field that nothing has set is empty. */
  test(field: string, place: Place, passes: (value: string) => boolean): When | null {
    const cases = this.casesOf(field, place);
    if (cases.some(({ setting }) => setting.value.match(PIPE))) return null;
    const rule = cases.reduceRight<When>(
      (otherwise, { when, setting }) => (passes(setting.value) ? any([when, otherwise]) : all([not(when), otherwise])),
      passes(""),
    );
    return this.lotteries.plain(rule);
  }

  /** The field's value, or a placeholder for it. Null if the survey never sets it. */
  text(field: string, place: Place, textOf: (setting: Setting) => string): string | null {
    const cases = this.casesOf(field, place).map(({ when, setting }) => ({ if: when, text: textOf(setting) }));
    const [first] = cases;
    if (!first) return null;
    if (first.if === true) return first.text;
    const key = JSON.stringify([field, cases]);
    const known = this.known.get(key);
    if (known) return known;

    const lottery = this.lotteries.soleSubject(cases.map((each) => each.if));
    const name = this.names.claimPlaceholder(lottery?.id === field ? `${field}_text` : field);
    for (const level of lottery?.levels ?? []) {
      const levels = new Map([[lottery?.id ?? "", level.id]]);
      level.vars[name] = cases.find((each) => given(each.if, levels) === true)?.text ?? "";
    }
    const otherwise = cases.find((each) => each.if === true)?.text;
    if (!lottery) this.cases.push({ id: name, cases: cases.filter((each) => each.if !== true), otherwise });
    this.known.set(key, `{${name}}`);
    return `{${name}}`;
  }

  /** The settings that may be the last before `place`, the latest first. */
  private casesOf(field: string, { path, settings }: Place): Case[] {
    const cases: Case[] = [];
    for (let setting = settings; setting; setting = setting.earlier) {
      if (setting.field !== field) continue;
      const when = this.lotteries.plain(all(setting.path.filter((step) => !path.includes(step))));
      if (when === false) continue;
      cases.push({ when, setting });
      const uncovered = not(any(cases.map((each) => each.when)));
      if ([uncovered, all([...path, uncovered])].some((rest) => this.lotteries.plain(rest) === false)) break;
    }
    return cases;
  }
}
