/** Words that all wordings share, or what each of them says in one place. */
export type Stretch = string | string[];

const TOKEN = /[\p{L}\p{N}]+|\s+|./gu;
const WORD = /[\p{L}\p{N}]/u;
/** Comparing takes time in the square of a text's length. */
const MOST_TOKENS = 2000;
/** So few words between two differences are alike by chance, and would cut a phrase to pieces. */
const CHANCE_WORDS = 2;

/** The places in `one` and `other` of a longest common subsequence. */
function matches(one: string[], other: string[]): [number, number][] {
  const width = other.length + 1;
  const longest = new Uint16Array((one.length + 1) * width);
  const from = (i: number, j: number) => longest[i * width + j] ?? 0;
  for (let i = one.length - 1; i >= 0; i--)
    for (let j = other.length - 1; j >= 0; j--)
      longest[i * width + j] = one[i] === other[j] ? from(i + 1, j + 1) + 1 : Math.max(from(i + 1, j), from(i, j + 1));
  const pairs: [number, number][] = [];
  for (let [i, j] = [0, 0]; i < one.length && j < other.length; ) {
    if (one[i] === other[j]) pairs.push([i++, j++]);
    else if (from(i + 1, j) >= from(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

/** Cuts several wordings of a text into what they share and where they differ. Each can be put together again whole. */
export function stretchesOf(wordings: string[]): Stretch[] {
  const tokens = new Map(wordings.map((wording): [string, string[]] => [wording, wording.match(TOKEN) ?? []]));
  const all = [...tokens.values()];
  if (all.length === 1) return wordings.slice(0, 1);
  if (all.some(({ length }) => length > MOST_TOKENS)) return [wordings];
  const common = all.reduce((shared, own) => matches(shared, own).map(([at]) => shared[at] ?? ""));
  // What each wording has before each common token, and after the last.
  const gaps = new Map(
    [...tokens].map(([wording, own]) => {
      const places = [...matches(common, own).map(([, at]) => at), own.length];
      return [wording, places.map((at, index) => own.slice((places[index - 1] ?? -1) + 1, at).join(""))];
    }),
  );
  const stretches: Stretch[] = [];
  let run: string[] = [];
  for (const [index, token] of [...common, ""].entries()) {
    const own = wordings.map((wording) => gaps.get(wording)?.[index] ?? "");
    if (own.some(Boolean)) {
      const [last, between] = [stretches.at(-1), run.join("")];
      const isChance = run.filter((one) => WORD.test(one)).length <= CHANCE_WORDS && !/[\n*_|.?!]/.test(between);
      if (Array.isArray(last) && isChance)
        stretches.splice(
          -1,
          1,
          last.map((text, at) => text + between + own[at]),
        );
      else stretches.push(between, own);
      run = [];
    }
    run.push(token);
  }
  return [...stretches, run.join("")].filter((stretch) => stretch !== "");
}
