const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

/**
 * Letters for each group, such that two groups share a letter unless they are among the pairs that differ. This is the
 * insert-and-absorb method of Piepho (2004, Journal of Computational and Graphical Statistics 13, 456-466).
 */
export function sharedLetters(groups: string[], differing: [string, string][]): Map<string, string> {
  let sets = [groups];
  for (const pair of differing) {
    const split = sets.flatMap((set) =>
      pair.every((group) => set.includes(group)) ? pair.map((group) => set.filter((one) => one !== group)) : [set],
    );
    sets = [];
    for (const set of split.sort((first, second) => second.length - first.length)) {
      if (!sets.some((larger) => set.every((group) => larger.includes(group)))) sets.push(set);
    }
  }
  const place = ([first = ""]: string[]) => groups.indexOf(first);
  sets.sort((first, second) => place(first) - place(second));
  const letter = (index: number) =>
    ALPHABET.charAt(index % ALPHABET.length) + "′".repeat(Math.floor(index / ALPHABET.length));
  return new Map(
    groups.map((group) => [group, sets.flatMap((set, index) => (set.includes(group) ? letter(index) : [])).join("")]),
  );
}
