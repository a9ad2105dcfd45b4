import { IdSet } from "../base/words/names.js";
import { RESERVED_COLUMNS } from "../study/checks/cross-references.js";
import { writeOutCarriedChoices } from "./carried-forward.js";
import { withRandomisers } from "./chance.js";
import { isLoop } from "./choices.js";
import { type FoundConjoint, findConjoints } from "./conjoint.js";
import { type ConsentQuestions, findConsent, whyLeftOut } from "./consent.js";
import { type Answers, Decisions } from "./decisions.js";
import { EmbeddedData, type FlowPosition } from "./embedded-data.js";
import { fieldUses } from "./field-uses.js";
import { findLaterConsent } from "./later-consent.js";
import { type LogicLookup, ruleOf } from "./logic.js";
import { LOOP_NUMBER } from "./loops.js";
import { ConversionNotes } from "./notes.js";
import { isOutside, outsideFields } from "./outside-fields.js";
import type { GatheredPictures } from "./pictures.js";
import { Piping } from "./piping.js";
import { type CarriedQuestion, type ItemRow, QuestionConverter } from "./questions.js";
import { Lotteries } from "./randomisers.js";
import { unfitNote } from "./remarks.js";
import type { FieldValues } from "./responses.js";
import { ScaleFinder } from "./scales.js";
import {
  type FlowStep,
  type Logic,
  type QsfBlock,
  type QsfQuestion,
  type QsfSurvey,
  questionsOf,
  readsAsEnglish,
} from "./survey-file.js";
import { all, any, isPossible, keyOf, unlessTooLong, type When, withItems } from "./when.js";

/** A position in the Qualtrics survey flow, with the block that it is in. */
export type Where = FlowPosition & { block?: QsfBlock; isSampled?: boolean };

export interface ConversionInput extends Answers {
  /** The embedded data in the survey's export. */
  values?: FieldValues | null;
  pictures?: GatheredPictures;
  /** Makes draws of all randomisers, for a survey that would be too large with a questionnaire for each condition. */
  withoutFactors?: boolean;
  /** Saves converting each further language, where only the decisions or the pictures are wanted. */
  withoutTranslations?: boolean;
}

/** The state of one survey's conversion. All questions get their ids first, so that any logic can refer to any. */
export class Conversion {
  readonly notes = new ConversionNotes();
  readonly names = new IdSet([...RESERVED_COLUMNS, LOOP_NUMBER]);
  readonly decisions: Decisions;
  /** Whether the survey's export was given. */
  readonly hasValues: boolean;
  /** The survey's flow, in which every kind of lot is a randomiser. */
  readonly flow: FlowStep[];
  readonly lotteries: Lotteries;
  readonly embedded: EmbeddedData;
  readonly piping: Piping;
  readonly converter: QuestionConverter;
  readonly consent: ConsentQuestions;
  readonly laterConsent: ReturnType<typeof findLaterConsent>;
  /** By the Qualtrics id of each question that they replace. */
  readonly conjoints = new Map<string, FoundConjoint>();
  /** The converted questions and texts, by Qualtrics id. */
  readonly carried = new Map<string, CarriedQuestion>();
  /**
   * By Qualtrics id, the rule under which a question is shown, as far as the flow has been followed. Null for one that
   * is in a random sample, which no rule can test.
   */
  readonly shown = new Map<string, When | null>();
  private readonly meetings = new Map<string, boolean>();
  private readonly loops = new Map<string, QsfBlock>();
  /** The answers of the items that have exactly one of them. */
  private readonly singleAnswers = new Map<string, string[]>();

  constructor(
    readonly survey: QsfSurvey,
    input: ConversionInput,
  ) {
    const { names, notes } = this;
    const { values = null } = input;
    this.hasValues = values !== null;
    this.decisions = new Decisions(input);
    this.consent = findConsent(survey, this.decisions);
    this.laterConsent = findLaterConsent(survey, this.consent, this.decisions);
    for (const [question] of this.laterConsent)
      notes.changed(
        question,
        "It asks whether you may use people's data. When you import your Qualtrics responses, those who refused are set aside. New participants who refuse are not: erase their data yourself.",
      );
    writeOutCarriedChoices(survey);
    const uses = fieldUses(survey, this.consent.questions);
    for (const found of findConjoints(survey, values, (field) => isOutside(uses.get(field)), names))
      for (const id of found.questions) this.conjoints.set(id, found);

    this.converter = new QuestionConverter(
      names,
      notes,
      new ScaleFinder(survey.questions.values(), this.decisions, readsAsEnglish(survey)),
    );
    for (const block of survey.blocks.values())
      for (const { QuestionID } of isLoop(block) ? questionsOf(survey, block) : []) this.loops.set(QuestionID, block);
    for (const question of survey.questions.values())
      if (!question.partOf && !this.consent.questions.has(question) && !this.conjoints.has(question.QuestionID))
        this.carry(question);

    // A conjoint's fields have no value outside its tasks.
    const inConjoints = new Set([...this.conjoints.values()].flatMap(({ fields }) => fields));
    const context = { values, language: survey.language, decisions: this.decisions, notes };
    const outside = outsideFields(new Map([...uses].filter(([field]) => !inConjoints.has(field))), context);
    for (const field of inConjoints) outside.unknown.add(field);
    const forEveryone: LogicLookup = {
      question: () => null,
      consented: (id, choice) => this.consented(id, choice),
      field: (name, test) => (outside.assumed.has(name) ? test(outside.assumed.get(name) ?? "") : null),
    };
    // A branch that everyone takes, such as that of consent, must not keep a randomiser inside from being a factor.
    const opened = (flow: FlowStep[]): FlowStep[] =>
      flow.map((step) => {
        const isTaken = step.Type === "Branch" ? ruleOf(step.BranchLogic, forEveryone) : null;
        const EmbeddedData = step.EmbeddedData.filter(({ Field = "" }) => !isOutside(uses.get(Field)));
        return {
          ...step,
          Type: isTaken === true ? "Group" : step.Type,
          EmbeddedData,
          Flow: isTaken === false ? [] : opened(step.Flow),
        };
      });
    this.flow = [...outside.steps, ...withRandomisers(opened(survey.flow), survey, uses)];
    this.lotteries = new Lotteries(survey, this.flow, names, input.withoutFactors);
    this.embedded = new EmbeddedData(this.lotteries, names, outside);
    this.piping = new Piping(this, input.pictures);
  }

  private carry(question: QsfQuestion) {
    const why = whyLeftOut(question);
    const carried = why ? null : this.converter.convert(question);
    const kind = [question.QuestionType, question.Selector].filter(Boolean).join(" ") || "no type";
    if (carried) this.carried.set(question.QuestionID, carried);
    else if (why) this.notes.leftOut(question, why);
    else this.notes.leftOut(question, unfitNote(question), `${kind}, with ${question.Choices.size} choices`);
    for (const { item, answers } of carried?.rows ?? [])
      if (answers.size > 0 && item.type !== "multiple") this.singleAnswers.set(item.id, [...answers.values(), ""]);
  }

  private consented(id: string, choice: string): boolean | null {
    const asked = this.survey.questions.get(id);
    return (asked && this.consent.agreeing.get(asked))?.some(({ key }) => key === choice) ?? null;
  }

  addShown(question: string, when: When | null): void {
    const before = this.shown.has(question) ? (this.shown.get(question) ?? null) : false;
    this.shown.set(question, before === null || when === null ? null : this.lotteries.simplify(any([before, when])));
  }

  asks({ QuestionID }: QsfQuestion): boolean {
    return this.conjoints.has(QuestionID) || Boolean(this.carried.get(QuestionID)?.rows.length);
  }

  isPossible(when: When): boolean {
    return isPossible(when, (subject) => this.lotteries.levelsOf(subject) ?? this.singleAnswers.get(subject) ?? null);
  }

  /** Whether one respondent can meet both rules. In doubt they can, which only keeps more questions apart. */
  meet(first: When, second: When): boolean {
    if (typeof first === "boolean" || typeof second === "boolean") return first !== false && second !== false;
    const key = `${keyOf(first)}\n${keyOf(second)}`;
    const meets =
      this.meetings.get(key) ?? (this.meetings.size > MAX_MEETINGS || this.isPossible(all([first, second])));
    if (this.meetings.size <= MAX_MEETINGS) this.meetings.set(key, meets);
    return meets;
  }

  /** A question's items, with the ids that apply at `where`. Null if it was left out, or is in another loop. */
  rowsOf(question: string, where: Where): ItemRow[] | null {
    const rows = this.carried.get(question)?.rows;
    const loop = this.loops.get(question);
    if (!rows || (loop && loop !== where.block)) return null;
    if (!loop) return rows;
    const inRound = (id: string) => `{${LOOP_NUMBER}}_${id}`;
    return rows.map((row) => ({
      ...row,
      item: {
        ...row.item,
        id: inRound(row.item.id),
        validIf: withItems(row.item.validIf as When | undefined, inRound),
      },
      columns: Object.fromEntries(Object.entries(row.columns).map(([id, column]) => [inRound(id), column])),
    }));
  }

  subjects(where: Where): LogicLookup {
    return {
      question: (id) => {
        const whole = this.survey.questions.get(id)?.partOf ?? id;
        const rows = this.rowsOf(whole, where)?.filter(({ question }) => question === id);
        const shown = this.shown.get(whole);
        // Logic may name a question that was deleted, that comes later, or of another arm. Nobody has answered that.
        if (shown === undefined || !this.meet(shown ?? true, this.lotteries.simplify(all(where.path))))
          return this.survey.questions.has(whole) && !rows ? null : NOT_YET_ASKED;
        if (!rows) return null;
        const isRequired = rows.length > 0 && rows.every(({ item }) => item.required !== false);
        return { rows, shown: shown ?? (isRequired ? { item: rows[0]?.item.id, answered: true } : null) };
      },
      consented: (id, choice) => this.consented(id, choice),
      field: (name, test) => this.embedded.test(name, where, test),
    };
  }

  rule(logic: Logic, where: Where, unknown: boolean | null = null): When | null {
    const rule = ruleOf(logic, this.subjects(where), unknown);
    return rule === null ? null : unlessTooLong(this.lotteries.simplify(rule));
  }
}

/** Bounds the time for a flow with thousands of arms, whose pairs grow with the square. */
const MAX_MEETINGS = 50_000;
const NOT_YET_ASKED = { rows: [], shown: false };
