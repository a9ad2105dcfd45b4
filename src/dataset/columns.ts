import { CodedColumns, type Row } from "../analysis/frame/coded-columns.js";
import { remembering } from "../base/remembering.js";
import { type Item, variablesOf } from "../instrument/item.js";
import type { Value } from "../instrument/variable.js";
import type { Study } from "../study/study.js";

export function answerColumns({ items, demographics }: Study): CodedColumns<Value> {
  // In a conversation a model may be asked the demographic questions too.
  return new CodedColumns([...items, ...demographics].flatMap(variablesOf).map(({ id }) => id));
}

/** The number of words in each explanation. */
export class WordCounts {
  readonly byRespondent = new Map<string, Row<number>>();
  private readonly columns: CodedColumns<number>;
  readonly coded = remembering((item: Pick<Item, "id">, words: number) => this.columns.coded([[item.id, words]]));

  constructor({ items }: Study) {
    this.columns = new CodedColumns(items.map(({ id }) => id));
  }

  addRow(respondent: string, condition: string): Row<number> {
    const row = this.columns.addRow(condition);
    this.byRespondent.set(respondent, row);
    return row;
  }
}
