import { memoized } from "../../base/memoized.js";
import { directionOf } from "../../base/words/languages.js";
import { ENGLISH_INTERFACE, type InterfaceKey } from "../../instrument/interface-text.js";
import { fill } from "../../instrument/resolving/template.js";
import { interfaceOf } from "../../study/languages/shipped-words.js";
import type { Study } from "../../study/study.js";

function languageFor(tag: string, translated: Partial<Record<InterfaceKey, string>>) {
  const direction = directionOf(tag);
  // Without a left-to-right mark, -50 would be shown as 50- in a sentence, and as -50 on its scale.
  const shown = (value: string) => (direction === "rtl" && /^-\d/.test(value) ? `\u200e${value}` : value);
  return {
    tag,
    direction,
    say(key: InterfaceKey, values: Record<string, string | number> = {}) {
      const text = translated[key] ?? ENGLISH_INTERFACE[key];
      // If the translation lacks the {example} placeholder, append the example in brackets.
      const whole = "example" in values && !text.includes("{example}") ? `${text} ({example})` : text;
      return fill(whole, (name) => shown(String(values[name])));
    },
  };
}

const ENGLISH = languageFor("en", {});
const translated = memoized(({ definition }: Study) => languageFor(definition.language, interfaceOf(definition)));

export const languageOf = (study: Study | null) => (study ? translated(study) : ENGLISH);
