import { roundsTo } from "./numbers.js";
import { rowsIn, type toldIn } from "./told.js";

// Reads the sentences of a generated study from left to right, as a reader would, keeping in mind whom and what they
// are about. It shares no code with the sentences: each claim is looked up in the tables by the names that it gives.

/** Leaves each label's own word, with @ before an outcome and # before an effect. */
function shortened(text: string): string {
  return text
    .replace(/\?”(?= [A-Z]|$)/g, "?”.")
    .replace(
      /, with a fault and no excuse| <b>.*?模型| \(7\.5 kg\)|-like| of the kind .*? needlessly( careful)?( letter| …)/g,
      "",
    )
    .replace(/Profile … /g, "")
    .replace(/Sum (?=Drawn)/g, "")
    .replace(/“(Lev..(?:, Lev..)+)”/g, (_, levels) => levels.replaceAll(", ", "+"))
    .replace(/[“”?]|(?<=\()for example /g, "")
    .replace(/[Tt]he (?:share who \w+|rank number of) (Opt..)(?: for Quest.)?/g, "@$1")
    .replace(/(?:[Tt]he (?:rating of|answer to) |(?<= on |, | and ))(Quest.)\b(?! \[)/g, "@$1")
    .replace(/a profile's chance of being chosen/g, "@Questa")
    .replace(/\b(Rep|Trait)(.)\b/g, "@$1$2")
    .replace(/(?:[Tt]he )?(?:difference between (\w+) and (\w+)|(\w+)–(\w+)(?: differences?)?)/g, "#$1$3-$2$4")
    .replace(/[Tt]he (\w+) × (\w+) interaction(?: \((\w+) against \w+(?: and (\w+) against \w+)?\))?/g, "#$1*$2*$3*$4")
    .replace(/(?:[Tt]he effects? of )?(Att.)(?: \((Val..)\))?/g, "#$1=$2");
}

const list = (item: string) =>
  String.raw`((?:${item})(?:(?:, | and )(?:${item}))*(?: and \d+ other(?:s| differences))?)`;
const PARTS = {
  MODELS: list("Mod.|(?:every|any) (?:other )?setup|all \\d+ setups"),
  EFFECTS: list(String.raw`#[\w*=-]+(?: in @\w+)?`),
  OUTCOMES: list(String.raw`@\w+(?: \([^)]*\))?`),
  OPTIONS: list(String.raw`Opt..(?: \([^)]*\))?`),
  CELLS: list(String.raw`(?:Lev..|Drawn.)(?:\+Lev..)*`),
  SIDE: "(Lev..|Drawn.)",
};
const othersIn = (listed: string) => Number(listed.match(/(\d+) other/)?.[1] ?? 0);
const idOf = (word: string) => word.toLowerCase();

/** The side of 0 on which an interval lies: 1, −1, or 0 if it holds 0. A value that cannot vary is its own interval. */
const sideOf = (low: number | null, high: number | null) => (low > 0 ? 1 : high < 0 ? -1 : 0);
const shows = (row: any) => (row.se === 0 ? Math.sign(row.estimate) : sideOf(row.ci_low, row.ci_high));
const gapSide = (row: any) => sideOf(row.gap_ci_low, row.gap_ci_high);
const differs = (row: any) => row.verdict === "reversed" || (row.verdict !== "matched" && gapSide(row) !== 0);
const isUnsure = (row: any) => row.verdict === "undecided" && gapSide(row) === 0;
const size = (row: any) => Math.abs(row.estimate);
const UP = { higher: 1, above: 1, raised: 1, better: 1, lower: -1, below: -1, lowered: -1, worse: -1 };

/** The words for a model and for an effect, and what must then hold of the model's row and the people's. */
const STANDINGS: [string, string, (model: any, people: any) => boolean][] = [
  [
    "showed EFFECTS in the opposite direction to people",
    "was reversed in MODELS",
    (model, people) => model.verdict === "reversed" && shows(model) * shows(people) === -1,
  ],
  [
    "did not show EFFECTS, although people did",
    "was shown by people but not by MODELS",
    (model, people) => model.verdict === "missed" && !shows(model) && !!shows(people) && differs(model),
  ],
  [
    "showed EFFECTS, although people did not",
    "was shown by MODELS but not by people",
    (model, people) => model.verdict === "invented" && !!shows(model) && !shows(people) && differs(model),
  ],
  [
    "showed EFFECTS more strongly than people",
    "was larger in MODELS than among people",
    (model, people) => model.verdict === "larger" && shows(model) === shows(people) && gapSide(model) === shows(people),
  ],
  [
    "showed EFFECTS more weakly than people",
    "was smaller in MODELS than among people",
    (model, people) =>
      model.verdict === "smaller" && shows(model) === shows(people) && gapSide(model) === -shows(people),
  ],
  [
    "clearly differed from people on EFFECTS",
    "clearly differed between people and MODELS",
    (model) => model.verdict === "undecided" && differs(model),
  ],
  [
    "matched people on EFFECTS, which neither clearly showed",
    "was equivalent among people and in MODELS, and significant in neither",
    (model, people) => model.verdict === "matched" && !shows(model) && !shows(people),
  ],
  [
    "matched people on EFFECTS",
    "was equivalent among people and in MODELS",
    (model) => model.verdict === "matched" && Math.max(-model.gap_ci_low, model.gap_ci_high) < model.margin,
  ],
  [
    "showed EFFECTS in the same direction as people, but the data are too imprecise to say whether the sizes are equal",
    "was significant and in the people's direction in MODELS, but the data are too imprecise to say whether the sizes are equal",
    (model, people) => isUnsure(model) && shows(model) * shows(people) === 1,
  ],
  [
    "did not clearly show EFFECTS, but its estimate did not clearly differ from the people's either",
    "did not clearly differ either from zero or from the people's in MODELS",
    (model, people) => isUnsure(model) && !shows(model) && !!shows(people),
  ],
  [
    "showed EFFECTS significantly and people did not, but the two estimates did not clearly differ",
    "was significant in MODELS and not among people, but the estimates did not clearly differ",
    (model, people) => isUnsure(model) && !!shows(model) && !shows(people),
  ],
  [
    "gave no clear evidence of EFFECTS, and nor did people",
    "was significant neither among people nor in MODELS",
    (model, people) => isUnsure(model) && !shows(model) && !shows(people),
  ],
];

/** No word of a claim may be left once the rules have read a paragraph, or a new wording would go unchecked. */
const CLAIM_WORDS =
  /higher|lower|raised|clear|strongly|weakly|opposite|matched|every|except|better|worse|closest|larger|smaller|\bshow|chance|significant|differed|often|further (from|back|forward)/;

type Rule = [source: string, holds: (...parts: string[]) => boolean];

/** Gives the claims in a paragraph that its tables contradict, and adds to `used` the rules that were applied. */
export function falseClaims({ text, analysis }: ReturnType<typeof toldIn>[number], results: any, used: Set<string>) {
  const all: string[] = results.dataset.setups.map(({ model }) => model);
  const { conditions, definition } = results.dataset.study;
  const isOverall = (row: any) =>
    analysis === "means" && conditions.length === 1 && definition.draws?.length && !row.level;
  const table = rowsIn(results, analysis).filter(
    (row) => row.primary !== false && row.estimate !== null && !isOverall(row),
  );
  const about = { who: null as string | null, outcome: null as string | null, effect: "", named: [] as string[] };
  let following = "";

  const isOf = (row: any, who = about.who) => (row.model ?? null) === who;
  const isOn = (row: any, outcome = about.outcome) =>
    outcome ? row.outcome.includes(idOf(outcome)) : analysis !== "amce" || row.outcome === table[0].outcome;
  const own = (who = about.who, outcome = about.outcome) => table.filter((row) => isOf(row, who) && isOn(row, outcome));
  const outcomesIn = (listed: string) => [...listed.matchAll(/@(\w+)/g)].map(([, word]) => word);

  /** An attribute without a value stands for all its values. Any other name must fit exactly one row. */
  function rowsOf(effect: string, who = about.who, outcome = about.outcome): any[] {
    const [, name, on = outcome] = effect.match(/#(\S+)(?: in @(\w+))?/);
    const words = idOf(name).split(/[-*=]/).filter(Boolean);
    const found = own(who, on).filter(({ contrast, attribute, level }) =>
      name.includes("-")
        ? contrast.endsWith(`zz${words[0]} - zz${words[1]}`)
        : words.every((word) => (contrast ?? attribute + level).includes(word)) && contrast?.includes(" x ") !== false,
    );
    const values = rowsIn(results, "amce").filter((row) => row.attribute === found[0]?.attribute && isOn(row, on));
    const wanted = name.endsWith("=") ? new Set(values.map(({ level }) => level)).size - 1 : 1;
    if (found.length !== wanted) throw new Error(`${effect} fits ${found.length} rows of ${who} in: ${text}`);
    return found;
  }
  const effectsIn = (listed: string) => listed.match(/#[\w*=-]+(?: in @\w+)?/g);
  const peopleRow = (row: any) =>
    table.find(
      (one) => isOf(one, null) && ["outcome", "contrast", "attribute", "level"].every((key) => one[key] === row[key]),
    );

  /** Whether a list names exactly those who pass `holds`, apart from the number of others that it gives. */
  function isExactly(listed: string, holds: (model: string) => boolean, among = all): boolean {
    const passing = among.filter(holds);
    if (/setups?$/.test(listed))
      return among.every((model) => holds(model) || (listed.includes("other") && about.named.includes(model)));
    const named = listed.match(/Mod./g);
    about.named.push(...named);
    return named.every((model) => passing.includes(model)) && named.length + othersIn(listed) === passing.length;
  }
  const inModel = (effect: string, holds: (row: any) => boolean) => (model: string) => {
    try {
      return rowsOf(effect, model).every(holds);
    } catch {
      return false;
    }
  };
  /** A number right after a claim is the estimate of the row that the claim is about. */
  const isFollowedBy = (row: any, search: RegExp, signed = true) => {
    const number = following.match(search)?.[1];
    return !number || [1, 100].some((scale) => roundsTo(number, signed ? row.estimate : size(row), scale));
  };
  const onOutcomes = (listed: string, holds: (outcome: string) => boolean) => outcomesIn(listed).every(holds);
  const compared = all.filter((model) =>
    table.some((row) => isOf(row, model) && row.verdict && (analysis !== "amce" || isOn(row))),
  );
  const anyDiffers = (model: string) => own(model, null).some(differs);
  const matchesAll = (model: string) =>
    own(null, null).every((row) => own(model, null).some((one) => peopleRow(one) === row && one.verdict === "matched"));

  function pair(later: string, first: string, holds: (row: any) => boolean, models?: string) {
    const effect = `#${later}-${first}`;
    if (models) return isExactly(models, inModel(effect, holds));
    const [row] = rowsOf(effect);
    const isDoubted = following.startsWith(" (which may be due to chance)");
    return (
      holds(row) &&
      (!isDoubted || row.p_holm >= 0.05) &&
      isFollowedBy(row, /^, by ([\d.]*\d)/, false) &&
      isFollowedBy(row, /^, with a difference of (−?[\d.]*\d)/)
    );
  }
  const termOf = (...factors: string[]) =>
    rowsIn(results, "factorial_anova").find(
      (row) => isOf(row, null) && isOn(row) && row.term.replaceAll("zz", "") === factors.map(idOf).join(" x "),
    );
  const bySetup = rowsIn(results, `${analysis}_by_setup`);
  const noEffect = bySetup.find(({ kind }) => kind === "no_effect");
  const gapOf = (model: string) =>
    bySetup.find((row) => row.model === model && row.effects === noEffect.effects)?.rms_gap;
  const ranked = all.filter((model) => gapOf(model) !== undefined);
  const beats = (model: string) => gapOf(model) < noEffect.rms_gap - 1e-9;
  const isLost = (row: any) => !!shows(row) && row.p !== null && row.p_holm >= 0.05;
  const largest = (rows: any[]) => Math.max(...rows.filter(shows).map(size));

  const ofEffects: Rule[] = [
    ...STANDINGS.flatMap(([did, was, holds]): Rule[] => {
      const stands = (row: any) => !!peopleRow(row) && holds(row, peopleRow(row));
      const hasNumbers = (row: any) =>
        isFollowedBy(row, /^: (−?[\d.]*\d)/) && isFollowedBy(peopleRow(row), /^: [^a]*against (−?[\d.]*\d)/);
      return [
        [did, (listed) => effectsIn(listed).every((one) => rowsOf(one).every((row) => stands(row) && hasNumbers(row)))],
        [was, (listed) => isExactly(listed, inModel(about.effect, stands))],
      ];
    }),
    [
      "(higher|lower) for SIDE than for SIDE(?: in MODELS)?",
      (way, later, first, models) => pair(later, first, (row) => shows(row) === UP[way], models),
    ],
    [
      "(?:did not clearly differ|or) between SIDE and SIDE(?: in MODELS)?",
      (later, first, models) => pair(later, first, (row) => !shows(row) && row.se !== null, models),
    ],
    [
      "too few answers for a test of SIDE against SIDE(?: in MODELS)?",
      (later, first, models) => pair(later, first, (row) => row.se === null, models),
    ],
    [
      "(?:SIDE was )?(higher|lower) than SIDE on OUTCOMES",
      (later, way, first, listed) => {
        if (later) about.effect = `#${later}-${first}`;
        return onOutcomes(listed, (outcome) => shows(rowsOf(about.effect, null, outcome)[0]) === UP[way]);
      },
    ],
    [
      "(above|below) 0 on OUTCOMES",
      (way, listed) => onOutcomes(listed, (outcome) => shows(rowsOf(about.effect, null, outcome)[0]) === UP[way]),
    ],
    [
      "There was no clear (?:difference|effect) on OUTCOMES",
      (listed) => onOutcomes(listed, (outcome) => !shows(rowsOf(about.effect, null, outcome)[0])),
    ],
    [
      "was not clear on any outcome",
      () =>
        own(null, null)
          .filter(shows)
          .every((row) => {
            try {
              return rowsOf(about.effect, null, row.outcome)[0] !== row;
            } catch {
              return true;
            }
          }),
    ],
    [
      "Overall, it (differed|did not clearly differ) among the (?:levels of )?(\\w+?)s?,",
      (way, factor) => termOf(factor).p < 0.05 === (way === "differed"),
    ],
    [
      "here was (an|no clear) interaction of (\\w+)(?:, (\\w+))? and (\\w+)",
      (way, ...named) => {
        const factors = named.filter(Boolean);
        const rows = own().filter(({ contrast }) =>
          contrast.replaceAll("zz", "").startsWith(`${factors.map(idOf).join(" x ")}:`),
        );
        const test = termOf(...factors);
        return (
          (test?.f == null || (rows.length === 1 && test.df1 === 1) ? rows.some(shows) : test.p < 0.05) ===
          (way === "an")
        );
      },
    ],
    [
      "further clear effects follow",
      () => own(null, null).filter(shows).length > text.split(". ")[0].match(/higher|lower/g).length,
    ],
    ["every clear effect remained significant", () => !own(null, null).some(isLost)],
    [
      "EFFECTS (?:was|were) no longer significant, and may be due to chance",
      (listed) =>
        effectsIn(listed).every((one) => rowsOf(one).every(isLost)) &&
        effectsIn(listed).length + othersIn(listed) === own().filter(isLost).length,
    ],
    [
      "EFFECTS would have the opposite sign",
      (one) => rowsOf(one).every((row) => row.estimate * row.unweighted_estimate < 0),
    ],
    [
      "differed from people in EFFECTS on @(\\w+)",
      (effect, outcome) => rowsOf(effect, about.who, outcome).every(differs),
    ],
    [
      "differed from people in (?:at least one effect|several effects) on OUTCOMES",
      (listed) => onOutcomes(listed, (outcome) => own(about.who, outcome).some(differs)),
    ],
    [
      "did not clearly differ from people in any effect on OUTCOMES",
      (listed) =>
        onOutcomes(
          listed,
          (outcome) => own(about.who, outcome).some(({ verdict }) => verdict) && !own(about.who, outcome).some(differs),
        ),
    ],
    ["No model could be compared", () => compared.length === 0],
    ["[Aa]ll of the \\d+ model setups[a-z ]*? clearly differed", () => compared.every(anyDiffers)],
    ["[Nn]one of the \\d+ model setups[a-z ]*? clearly differed", () => !compared.some(anyDiffers)],
    ["[Aa]ll of the \\d+ model setups[a-z ]*? matched people throughout", () => compared.every(matchesAll)],
    ["all except MODELS clearly differed", (listed) => isExactly(listed, (model) => !anyDiffers(model), compared)],
    ["MODELS clearly differed from people(?= in at least|[.,;])", (listed) => isExactly(listed, anyDiffers)],
    ["MODELS matched them throughout", (listed) => isExactly(listed, matchesAll)],
    [
      "(?:cannot show that any matches them|to tell whether any matches people) throughout",
      () => !compared.some(matchesAll),
    ],
    [
      "They differed most often in EFFECTS",
      (effect) => {
        about.effect = effect;
        about.named = [];
        const count = (people: any) => table.filter((row) => differs(row) && peopleRow(row) === people).length;
        const [named] = rowsOf(effect, null);
        return own(null, null).every((row) => row === named || count(row) < count(named));
      },
    ],
    [
      "no effect clearly differed by",
      () =>
        !rowsIn(results, "effects_by_group").some(
          (row) => isOf(row) && row.minus && row.p_holm !== null && row.p_holm < 0.05,
        ),
    ],
    [
      "ran from ([\\d.]+) of the people's SD for (Mod.) to ([\\d.]+) for (Mod.)",
      (least, best, most, worst) =>
        roundsTo(least, gapOf(best)) &&
        roundsTo(most, gapOf(worst)) &&
        ranked.every((model) => gapOf(model) >= gapOf(best) && gapOf(model) <= gapOf(worst)),
    ],
    [
      "every (ranked )?setup did better(?: except MODELS)?",
      (isRanked, listed) => {
        const among = isRanked ? ranked : all;
        return listed ? isExactly(listed, (model) => !beats(model), among) : among.every(beats);
      },
    ],
    ["no (?:ranked )?setup did better", () => !ranked.some(beats)],
    ["MODELS did better", (listed) => isExactly(listed, beats)],
  ];

  const ofAttributes: Rule[] = [
    [
      "(#Att.=) had the largest clear effect(?= \\((Val..).*?(@\\w+))",
      (attribute, value) => size(rowsOf(attribute + value)[0]) === largest(own()),
    ],
    [
      "Val(.)(.) in place of Val.a (raised|lowered) (?:it|@\\w+)",
      (attribute, value, way) => {
        const [row] = rowsOf(`#Att${attribute}=Val${attribute}${value}`);
        const isLargest = size(row) === largest(own().filter((one) => one.attribute === row.attribute));
        const isDoubted = /^[^)]*, which may be due to chance/.test(following);
        return (
          shows(row) === UP[way] &&
          isLargest &&
          isFollowedBy(row, /^ by ([\d.]*\d)/, false) &&
          (!isDoubted || isLost(row))
        );
      },
    ],
    [
      "EFFECTS had no clear effect",
      (listed) =>
        effectsIn(listed).every(
          (one) => !own().some((row) => row.attribute.includes(idOf(one.slice(1, -1))) && shows(row)),
        ),
    ],
    [
      "no attribute (?:clearly changed|had a clear effect on) @(\\w+)",
      (outcome) => !own(about.who, outcome).some(shows),
    ],
    [
      "gave no clear evidence of EFFECTS, and nor did people",
      (listed) =>
        effectsIn(listed).every((one) =>
          rowsOf(one).every((row) => !differs(row) && !shows(row) && !shows(peopleRow(row))),
        ),
    ],
    [
      "EFFECTS(?:, among others,)? also had (?:a clear effect|clear effects)",
      (listed) =>
        effectsIn(listed).every((one) =>
          own().some((row) => row.attribute.includes(idOf(one.slice(1, -1))) && shows(row)),
        ),
    ],
    ["each attribute's largest clear effect", () => true],
    ["matched people on every attribute", () => matchesAll(about.who)],
    [
      "did not clearly differ from people on any attribute, though the data cannot show",
      () => !anyDiffers(about.who) && !matchesAll(about.who),
    ],
  ];

  const comparedMeans = () => own(about.who, null).filter(({ gap_ci_low }) => gap_ci_low !== null);
  const ofMeans: Rule[] = [
    [
      "had a (higher|lower) mean than people on OUTCOMES",
      (way, listed) =>
        onOutcomes(listed, (outcome) => gapSide(own(about.who, outcome)[0]) === UP[way]) &&
        outcomesIn(listed).length + othersIn(listed) ===
          own(about.who, null).filter((row) => gapSide(row) === UP[way] && !row.outcome.includes("opt")).length,
    ],
    [
      "OPTIONS (more often|less often|further back|further forward)",
      (listed, way) =>
        listed
          .match(/Opt../g)
          .every((option) => gapSide(own(about.who, option)[0]) === (/more|back/.test(way) ? 1 : -1)),
    ],
    [
      "(?:it differed on further questions|the further questions on which it differed)",
      () =>
        new Set(
          comparedMeans()
            .filter(gapSide)
            .map(({ outcome }) => outcome.match(/opt./)?.[0]),
        ).size > 2,
    ],
    [
      "did not clearly differ from (?:the people's|them) on OUTCOMES",
      (listed) =>
        onOutcomes(listed, (outcome) =>
          own(about.who, outcome).every((row) => row.gap_ci_low !== null && !gapSide(row)),
        ),
    ],
    [
      "did not clearly differ from the people's on any of the (\\d+)",
      (count) => comparedMeans().length === Number(count) && !comparedMeans().some(gapSide),
    ],
    [
      "clearly (higher|lower) than among people in every condition",
      (way) =>
        own().every((row) => gapSide(row) === UP[way]) &&
        conditions.every(({ id }) => conditions.length === 1 || own().some(({ condition }) => condition === id)),
    ],
    [
      "clearly (higher|lower) than among people in the conditions? CELLS",
      (way, listed) => {
        const cells = listed.match(/[A-Z][\w+]+/g).map((cell) => idOf(cell).split("+"));
        const rows = own().filter((row) => gapSide(row) === UP[way]);
        const isFound = (words: string[]) =>
          rows.some((row) => words.every((word) => `${row.condition} ${row.level}`.includes(word)));
        return cells.every(isFound) && cells.length + othersIn(listed) === rows.length;
      },
    ],
    ["clearly (higher|lower) than among people(?! in)", (way) => own().every((row) => gapSide(row) === UP[way])],
    ["did not clearly differ from the people's in any condition", () => !own(about.who, null).some(gapSide)],
  ];

  const leadsOn = (outcome: string | null) =>
    rowsIn(results, "twins")
      .filter((row) => isOf(row) && row.primary && row.n >= 10 && row.accuracy !== null && isOn(row, outcome))
      .map((row) => sideOf(row.lead_ci_low, row.lead_ci_high));
  const ofTwins: Rule[] = [
    [
      "(neither clearly better nor worse|better|worse) than did the typical",
      (way) => leadsOn(null).every((side) => side === (UP[way] ?? 0)),
    ],
    [
      "(neither clearly better nor worse|better|worse) on OUTCOMES",
      (way, listed) => onOutcomes(listed, (outcome) => leadsOn(outcome)[0] === (UP[way] ?? 0)),
    ],
  ];

  const distances = rowsIn(results, "distribution_distance");
  const distanceOf = (model: string) => distances.find((row) => row.model === model);
  const rivalsOf = (model: string) => distances.filter(({ units }) => units === distanceOf(model).units);
  const besideRandom = (model: string) => {
    const excess = distanceOf(model)?.total_variation - distanceOf(model)?.total_variation_uniform;
    return excess > 1e-9 ? "further from" : excess > -1e-9 && "no closer to";
  };
  const ofDistances: Rule[] = [
    [
      "(most questions, )?(Mod.) came closest",
      (isLimited, model) => {
        about.who = model;
        const rivals = rivalsOf(model);
        return (
          (!!isLimited || rivals.length === all.length) &&
          rivals.every((row) => row.total_variation >= distanceOf(model).total_variation)
        );
      },
    ],
    [
      "the furthest, (Mod.)",
      (model) => rivalsOf(model).every((row) => row.total_variation <= distanceOf(model).total_variation),
    ],
    [
      "closest to the group (Grp.) \\S+ and furthest from the group (Grp.)",
      (...groups) => {
        const rows = rowsIn(results, "distance_by_group").filter((row) => isOf(row));
        const [least, most] = groups.map(
          (group) => rows.find((row) => row.group.includes(idOf(group))).total_variation,
        );
        return rows.every(({ total_variation }) => total_variation >= least && total_variation <= most);
      },
    ],
    [
      "MODELS (?:was|were) thus (further from|no closer to)",
      (listed, way) => isExactly(listed, (model) => besideRandom(model) === way),
    ],
    ["it was (further from|no closer to) people than random", (way) => besideRandom(about.who) === way],
  ];

  const rules = {
    effects: ofEffects,
    amce: [...ofAttributes, ...ofEffects],
    means: ofMeans,
    twins: ofTwins,
    distributions: ofDistances,
  }[analysis];
  if (!rules) return [];
  const inMind: Rule[] = [
    ["(?:which )?may be due to chance(?=\\))", () => true],
    ["Among people", () => Object.assign(about, { who: null })],
    ["(Mod.)\\b", (who) => Object.assign(about, { who })],
    ["(#[\\w*=-]+(?: in @\\w+)?)", (effect) => Object.assign(about, { effect, named: [] })],
    ["@(\\w+)", (outcome) => Object.assign(about, { outcome })],
  ] as Rule[];

  const faults: string[] = [];
  let [rest, unread] = [shortened(text), ""];
  while (rest) {
    const found = [...rules, ...inMind].map(([source, holds]) => ({
      source,
      holds,
      match: searchFor(source).exec(rest),
    }));
    const [next] = found.filter(({ match }) => match).sort((first, second) => first.match.index - second.match.index);
    unread += `${rest.slice(0, next?.match.index)}|`;
    if (!next) break;
    rest = following = rest.slice(next.match.index + next.match[0].length);
    used.add(next.source);
    if (!next.holds(...next.match.slice(1))) faults.push(next.match[0]);
  }
  return CLAIM_WORDS.test(unread) ? [...faults, `not understood: ${unread}`] : faults;
}

const searches = new Map<string, RegExp>();

function searchFor(source: string): RegExp {
  if (!searches.has(source)) searches.set(source, new RegExp(source.replace(/[A-Z]{4,}/g, (part) => PARTS[part])));
  return searches.get(source);
}

export const STANDING_WORDS = STANDINGS.flatMap((words) => words.slice(0, 2) as string[]);
