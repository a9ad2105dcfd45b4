import { entryOf } from "../base/record.js";
import { UserError } from "../base/user-error.js";

/** A question for the researcher, where the survey does not say what is meant. */
export interface Decision {
  /** The same for each conversion of one survey. */
  id: string;
  question: string;
  /** Qualtrics's ids of the survey's questions that it is about. */
  about?: string[];
  options: { id: string; label: string }[];
  /** The id of the option that seems likeliest. */
  proposal: string;
  /** The option that the researcher chose. Null while it is open. */
  answer: string | null;
  /** The option by which the study was written. */
  applied: string;
  /**
   * Set if it decides who is analysed, so that an import waits for it. `column` is the export's column whose values
   * would then matter. Without one, those who are screened out do.
   */
  holdsImport?: { column?: string };
}

export interface Answers {
  /** Options by their decision's id. */
  decided?: Record<string, string>;
  /** Takes the proposal wherever nothing was decided. */
  accept?: boolean;
}

type Asked<Option extends string> = Pick<Decision, "id" | "question" | "about" | "holdsImport"> & {
  options: Record<Option, string>;
  proposal: NoInfer<Option>;
  /** The option to go by until it is answered, if the proposal would be rash. */
  meanwhile?: NoInfer<Option>;
};

export class Decisions {
  private readonly byId = new Map<string, Decision>();

  constructor(private readonly answers: Answers) {}

  /** Records a decision, and gives the option to go by. */
  ask<Option extends string>({ options, meanwhile, ...asked }: Asked<Option>): Option {
    const given = entryOf(this.answers.decided, asked.id) ?? (this.answers.accept ? asked.proposal : null);
    if (given !== null && !Object.hasOwn(options, given))
      throw new UserError(`"${given}" is no answer to ${asked.id}, which takes ${Object.keys(options).join(" or ")}.`);
    const applied = given ?? meanwhile ?? asked.proposal;
    const listed = Object.entries<string>(options).map(([id, label]) => ({ id, label }));
    this.byId.set(asked.id, { ...asked, options: listed, answer: given, applied });
    return applied as Option;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** Those about who is analysed come first. */
  get all(): Decision[] {
    return [...this.byId.values()].sort((first, second) => Number(!first.holdsImport) - Number(!second.holdsImport));
  }
}

export function describeDecision({ id, question, options, proposal, applied }: Decision): string {
  const marks = (option: string) =>
    option === proposal ? " (proposed)" : option === applied ? " (until you decide)" : "";
  return [`- ${id}: ${question}`, ...options.map(({ id, label }) => `    ${id}: ${label}${marks(id)}`)].join("\n");
}
