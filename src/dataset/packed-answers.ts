import { variablesOf } from "../instrument/item.js";
import type { Answers, Value } from "../instrument/variable.js";
import type { Study } from "../study/study.js";

/** Answers as one array, whose places all respondents share. It takes a fifth of the memory of a Map. */
class PackedAnswers implements Answers {
  constructor(
    private readonly places: ReadonlyMap<string, number>,
    private readonly slots: (Value | undefined)[],
  ) {}

  get(id: string) {
    const place = this.places.get(id);
    return place === undefined ? undefined : this.slots[place];
  }

  has(id: string) {
    return this.get(id) !== undefined;
  }

  private unpacked(): Map<string, Value> {
    const answers = new Map<string, Value>();
    for (const [id, place] of this.places) {
      const value = this.slots[place];
      if (value !== undefined) answers.set(id, value);
    }
    return answers;
  }

  get size() {
    return this.unpacked().size;
  }

  entries() {
    return this.unpacked().entries();
  }

  keys() {
    return this.unpacked().keys();
  }

  values() {
    return this.unpacked().values();
  }

  forEach(visit: (value: Value, id: string, answers: Answers) => void) {
    this.unpacked().forEach(visit);
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

/** Below this many values, or this share of the study's variables, a Map is about as small. */
const FEWEST_VALUES = 12;
const LEAST_SHARE = 0.25;

export function answerPacker({ items }: Pick<Study, "items">): (answers: Answers) => Answers {
  const ids = items.flatMap(variablesOf).map(({ id }) => id);
  const places = new Map(ids.map((id, place) => [id, place]));
  const fewest = Math.max(FEWEST_VALUES, ids.length * LEAST_SHARE);
  return (answers) =>
    answers.size < fewest
      ? answers
      : new PackedAnswers(
          places,
          ids.map((id) => answers.get(id)),
        );
}
