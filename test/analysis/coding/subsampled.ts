import { analyse } from "../../../src/analysis/analyse.js";
import type { Dataset } from "../../../src/analysis/dataset.js";
import { groupBy } from "../../../src/base/group-by.js";
import { chooseCodebook } from "../../../src/study/codebook.js";

/** A made-up text with the codes that the judge and, if it was drawn, a person gave. */
export interface MadeUpText {
  respondent: string;
  item: string;
  chance: number;
  /** `null`: the verdict was unreadable. Absent: the judge has not been given the text. */
  judge?: string[] | null;
  person?: string[];
}

function byText<T>(texts: MadeUpText[], read: (text: MadeUpText) => T | null | undefined) {
  const known = texts.filter((text) => read(text));
  return new Map(
    [...groupBy(known, (text) => text.respondent)].map(([id, own]) => [
      id,
      new Map(own.map((text) => [text.item, read(text)!])),
    ]),
  );
}

export function withSubsample(base: Dataset, texts: MadeUpText[]): Dataset {
  const codebook = chooseCodebook(base.study);
  const failed = groupBy(
    texts.filter(({ judge }) => judge === null),
    (text) => text.respondent,
  );
  const coder = (kind: "judge" | "person", uncoded = new Map()): any => ({
    ...{ codebook, uncoded, rankings: byText(texts, (text) => text[kind]) },
    coder: { kind, name: kind, origin: "real" },
  });
  return {
    ...base,
    codebooks: [codebook],
    codedTexts: [
      coder("judge", new Map([...failed].map(([id, own]) => [id, { unreadable: own.length }]))),
      coder("person"),
    ],
    subsamples: [{ codebook: codebook.version, waiting: 0, chances: byText(texts, (text) => text.chance) }],
    explanationWords: byText(texts, () => 5),
  };
}

export const codingTablesOf = (base: Dataset, texts: MadeUpText[]) => analyse(withSubsample(base, texts), ["coding"]);
