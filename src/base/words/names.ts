/** Leaves room in an id for a loop's number or a repeat's count. */
const MAX_LENGTH = 56;

/** Gives out ids that are valid in a study file, each once. */
export class Names {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken);
  }

  has(name: string): boolean {
    return this.taken.has(slug(name));
  }

  /** `wanted` itself where that is valid and free. */
  claim(wanted: string | undefined, fallback: string, maxLength = MAX_LENGTH): string {
    const name = (slug(wanted ?? "") || slug(fallback)).slice(0, maxLength);
    let free = name;
    for (let count = this.counts.get(name) ?? 2; this.taken.has(free); count++) {
      free = `${name}_${count}`;
      this.counts.set(name, count);
    }
    this.taken.add(free);
    return free;
  }

  /** A placeholder's name takes no hyphen, and starts with a letter. */
  claimPlaceholder(wanted: string): string {
    return this.claim(slug(wanted).replaceAll("-", "_").replace(/^\d/, "v$&"), "value");
  }
}

function slug(text: string): string {
  const words = text.slice(0, 200).normalize("NFKD").replace(/\p{M}/gu, "").trim();
  return /^[A-Za-z0-9][\w-]*$/.test(words)
    ? words
    : words
        .split(/[^A-Za-z0-9]+/)
        .filter(Boolean)
        .join("_");
}
