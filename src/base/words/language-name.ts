const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** A language's English name, such as "Brazilian Portuguese", or its tag if it has none. */
export function languageName(tag: string): string {
  try {
    return NAMES.of(tag) ?? tag;
  } catch {
    return tag;
  }
}
