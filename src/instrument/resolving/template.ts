// Only a name in braces is a placeholder, so a JSON example in a prompt needs no escaping.
// Doubled braces, as in {{name}}, give the literal text {name}.
const PLACEHOLDER = /\{\{([A-Za-z]\w*)\}\}|\{([A-Za-z]\w*)\}/g;

/** Fills placeholders in one pass: braces inside a value are never read as further placeholders. */
export function fill(template: string, lookUp: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (_match, literal: string | undefined, name: string) =>
    literal ? `{${literal}}` : lookUp(name),
  );
}

export function placeholdersOf(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap((match) => match[2] ?? []);
}

/** A template cut before and after each placeholder. */
export function templateParts(template: string): string[] {
  return template.split(/(\{[A-Za-z]\w*\})/).filter(Boolean);
}
