/** Shorter than the limit on an id, which leaves room for a suffix such as `_2`. */
const MAX_LENGTH = 56;

/** Makes unique ids that are valid in a study file. */
export class IdSet {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken);
  }

  has(name: string): boolean {
    return this.taken.has(slug(name));
  }

  /** Reserves an id made from `wanted`, or else from `fallback`. One that is taken gets a suffix: `age`, `age_2`. */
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

  /** Like `claim`, for a placeholder, whose name must start with a letter and have no hyphen. */
  claimPlaceholder(wanted: string): string {
    return this.claim(slug(wanted).replaceAll("-", "_").replace(/^\d/, "v$&"), "value");
  }
}

function slug(text: string) {
  const words = text.slice(0, 200).normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ß", "ss").trim();
  return /^[A-Za-z0-9][\w-]*$/.test(words)
    ? words
    : words
        .split(/[^A-Za-z0-9]+/)
        .filter(Boolean)
        .join("_");
}
