import { knownTag } from "../../base/words/languages.js";
import { languageTag } from "../schema/languages.js";

/** Qualtrics's codes that are no language tags. Its three-letter ones, such as SQI, are. */
const TAGS = new Map(Object.entries({ "ZH-S": "zh-Hans", "ZH-T": "zh-Hant", TGL: "tl" }));

/** Null for a code that an account made up for itself. */
export function tagOfCode(code: string): string | null {
  const tag = knownTag(TAGS.get(code.toUpperCase()) ?? code);
  return languageTag.safeParse(tag).data ?? null;
}
