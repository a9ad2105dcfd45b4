const NAMES = new Intl.DisplayNames("en", { type: "language", languageDisplay: "standard", fallback: "none" });
const RIGHT_TO_LEFT_SCRIPTS = new Set(["Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"]);

/** A tag as it is usually written, such as pt-BR for PT-br, or sq for sqi. Null if it names no known language. */
export function knownTag(typed: string): string | null {
  try {
    const [tag = ""] = Intl.getCanonicalLocales(typed);
    return NAMES.of(tag) ? tag : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

/** A language's English name as lists give it, such as "Portuguese (Brazil)", or its tag if it has none. */
export const listedName = (tag: string) => (knownTag(tag) && NAMES.of(tag)) || tag;

export const directionOf = (tag: string) =>
  RIGHT_TO_LEFT_SCRIPTS.has(new Intl.Locale(tag).maximize().script ?? "") ? "rtl" : "ltr";
