import type { IdSet } from "../base/words/names.js";
import { PIPE } from "./markdown.js";
import type { OutsideFields } from "./outside-fields.js";
import type { Lotteries } from "./randomisers.js";
import { all, any, given, not, testsChance, type When } from "./when.js";

/** A step that sets a Qualtrics embedded data field (a variable). `earlier` is the previous such step. */
export interface FieldSetting {
  field: string;
  value: string;
  /** The rules under which a respondent reaches this step. */
  path: When[];
  /** Set where it is not known who reaches the step. */
  isUnknown?: boolean;
  /** Set where its value serves for tests, but only stands for the text that people saw. */
  isUnworded?: boolean;
  earlier: FieldSetting | null;
}

/** A position in the survey flow: the rules for reaching it, and the last embedded data set before it. */
export interface FlowPosition {
  path: When[];
  settings: FieldSetting | null;
}

/** A value that is just another field's. */
const COPY = /^\s*\$\{e:\/\/Field\/([^}]+)\}\s*$/;
/** Each copy of a copy can multiply the cases. */
const MAX_COPIES = 3;

/** Converts Qualtrics's embedded data (variables set in the survey flow) into placeholders and display rules. */
export class EmbeddedData {
  /** Placeholders whose text is chosen by rules. Each comes after any placeholder that it uses. */
  readonly cases: object[] = [];
  /** The placeholders whose text depends on a randomiser. */
  readonly byChance = new Set<string>();
  private readonly known = new Map<string, string>();

  constructor(
    private readonly lotteries: Lotteries,
    private readonly names: IdSet,
    private readonly outside: Pick<OutsideFields, "assumed" | "unknown">,
  ) {}

  isUnknown(field: string): boolean {
    return this.outside.unknown.has(field);
  }

  /** A rule that holds when a field's value `passes`. An unset field is "". Null if a value is not known. */
  test(field: string, place: FlowPosition, passes: (value: string) => boolean, depth = 0): When | null {
    const assumed = this.outside.assumed.get(field);
    if (assumed !== undefined) return passes(assumed);
    const cases = this.casesOf(field, place);
    if (this.isUnknown(field)) return null;
    let rule: When = passes("");
    for (const { when, setting } of cases.toReversed()) {
      const { value, path, earlier, isUnknown } = setting;
      const [, copied] = COPY.exec(value) ?? [];
      const own =
        copied && depth < MAX_COPIES
          ? this.test(copied, { path, settings: earlier }, passes, depth + 1)
          : value.match(PIPE)
            ? null
            : passes(value);
      if (isUnknown || own === null) return null;
      rule = this.lotteries.simplify(
        own === true ? any([when, rule]) : any([all([when, own]), all([not(when), rule])]),
      );
    }
    return rule;
  }

  /** The field's value, or a placeholder for it. Null if it is not known. */
  text(field: string, place: FlowPosition, textOf: (setting: FieldSetting) => string): string | null {
    const cases = this.casesOf(field, place);
    if (this.isUnknown(field) || cases.some(({ setting }) => setting.isUnknown || setting.isUnworded)) return null;
    return this.placeholder(
      field,
      cases.map(({ when, setting }) => ({ if: when, text: textOf(setting) })),
    );
  }

  /** A placeholder that says the text of the first case whose rule holds, or else nothing. */
  placeholder(wanted: string, cases: { if: When; text: string }[]): string {
    const [first] = cases;
    if (!first || first.if === true) return first?.text ?? "";
    const key = JSON.stringify([wanted, cases]);
    const known = this.known.get(key);
    if (known) return known;

    const sole = this.lotteries.soleSubject(cases.map((each) => each.if));
    // A draw's values may use only earlier draws, whereas cases come after all of them.
    const lottery = sole?.kind === "factor" || cases.every(({ text }) => !text.includes("{")) ? sole : undefined;
    const name = this.names.claimPlaceholder(this.names.has(wanted) ? `${wanted}_text` : wanted);
    for (const level of lottery?.levels ?? []) {
      const levels = new Map([[lottery?.id ?? "", level.id]]);
      level.vars[name] = cases.find((each) => given(each.if, levels) === true)?.text ?? "";
    }
    const otherwise = cases.find((each) => each.if === true)?.text;
    if (!lottery) this.cases.push({ id: name, cases: cases.filter((each) => each.if !== true), otherwise });
    if (cases.some((each) => testsChance(each.if))) this.byChance.add(name);
    this.known.set(key, `{${name}}`);
    return `{${name}}`;
  }

  /** The steps that may have set a field by this position, latest first, each with the rule for when it applies. */
  private casesOf(field: string, { path, settings }: FlowPosition) {
    const cases: { when: When; setting: FieldSetting }[] = [];
    let uncovered: When = true;
    const here = this.lotteries.simplify(all(path));
    for (let setting = settings; setting; setting = setting.earlier) {
      if (setting.field !== field) continue;
      const when = this.lotteries.simplify(all(setting.path.filter((step) => !path.includes(step))));
      if (when === false) continue;
      cases.push({ when, setting });
      uncovered = this.lotteries.simplify(all([uncovered, not(when)]));
      if (this.lotteries.simplify(all([here, uncovered])) === false) break;
    }
    return cases;
  }
}
