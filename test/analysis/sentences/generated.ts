import { analyse } from "../../../src/analysis/analyse.js";
import { resultsOf } from "../../../src/analysis/results.js";
import { seededRandom } from "../../../src/base/random.js";
import { attributeDesigns } from "../../../src/study/attribute-designs.js";
import { studyFrom } from "../../support/generated-study.js";
import { dataset, person, setup } from "../datasets.js";

// Every id starts with "zz", which no label has. Every label has a word of its own, such as "Levba", to be found by.

export const KINDS = ["experiment", "conjoint", "survey", "inventory"] as const;

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const times = <T>(length: number, make: (place: number) => T) => Array.from({ length }, (_, place) => make(place));

const DRESSES = [
  (word: string) => `${word}, with a fault and no excuse`,
  (word: string) => `${word} of the kind that a landlord would put into a very long and needlessly careful letter`,
  (word: string) => `${word} <b>50% & $x_1</b> 模型`,
  (word: string) => `${word} (7.5 kg)`,
  (word: string) => `${word}-like`,
];

/** A study of this kind with its data. Most hold a difficulty, such as an empty cell or a model that never varies. */
export function generated(kind: (typeof KINDS)[number], seed: number) {
  const random = seededRandom(`${kind} ${seed}`);
  const pick = <T>(...among: T[]) => among[Math.floor(random() * among.length)];
  const noise = () => (random() + random() + random() - 1.5) * 2;
  const isAwkward = random() < 0.3;
  const named = (stem: string, ...places: number[]) => {
    const word = stem + places.map((place) => LETTERS[place]).join("");
    return { id: `zz${word.toLowerCase()}`, label: isAwkward ? pick(...DRESSES)(word) : word };
  };
  const itemOf = (type: string, place: number, suffix = "") => {
    const { id, label } = named("Quest", place);
    const options = (length: number) => ({ type, options: times(length, (at) => named("Opt", place, at)) });
    const rest = { rating: {}, number: { type, min: 0, max: 100 }, choice: options(pick(2, 3)) }[type] ?? options(3);
    return { id: id + suffix, text: `${label}?`, ...rest };
  };
  const pageOf = (items: object[], text?: string, id = "zzpage") => ({ id, text, groups: [{ items }] });
  const file: any = {
    ...{ id: "zzstudy", title: "Generated", consent: "Consent.", debriefing: "Thanks." },
    scales: { seven: { max: 7, ends: ["Not at all", "Completely"] } },
    demographics: [
      { id: "zzage", type: "number", text: "Age?", min: 18, max: 99 },
      { id: "zzgroup", type: "choice", text: "Group?", options: times(pick(2, 3), (at) => named("Grp", at)) },
    ],
    analysis: { effects: { by: pick([], [], ["zzgroup"]) } },
  };

  if (kind === "experiment") {
    const sizes = pick([2], [2], [3], [7], [2, 2], [2, 2], [2, 3], []);
    const extra = sizes.length === 0 ? pick("within", "draw") : pick("", "", "", "within", "draw");
    const factors = sizes.map((size, place) => ({
      ...named("Fac", place),
      levels: times(size, (at) => ({ ...named("Lev", place, at), vars: { [`f${place}`]: `text ${at}` } })),
    }));
    if (factors.length > 1) file.factors = factors;
    else if (factors.length > 0) file.conditions = factors[0].levels;
    const items = times(pick(1, 1, 2, 3, 6), (place) => itemOf(pick("rating", "rating", "choice", "number"), place));
    let text = `A story ${sizes.map((_, place) => `{f${place}}`).join(" ")}.`;
    if (extra === "draw") {
      const values = times(pick(2, 3), (at) => ({ id: `zzdrawn${LETTERS[at]}`, text: `Drawn${LETTERS[at]}` }));
      file.draws = [{ id: "zzdraw", label: "Sum", values }];
      file.analysis.effects.draws = ["zzdraw"];
      text += " {zzdraw}";
    }
    if (extra === "within") {
      const repeated = times(pick(2, 3), (at) => itemOf("rating", 20 + at));
      const levels = repeated.map(({ id }, at) => ({ ...named("Lev", 9, at), of: id }));
      file.analysis.effects.within = [{ ...named("Rep", 0), factor: "time", levels }];
      file.analysis.primary = ["zzrepa", ...items.slice(1).map(({ id }) => id)];
      items.push(...repeated);
    }
    if (random() < 0.2) file.analysis.effects.covariates = ["zzage"];
    file.sections = [{ id: "zzmain", pages: [pageOf(items, text)] }];
  } else if (kind === "conjoint") {
    const attributes = times(pick(2, 3, 6), (place) => ({
      ...named("Att", place),
      values: times(pick(2, 2, 3, 4), (at) => named("Val", place, at)).map(({ id, label }) => ({ id, text: label })),
    }));
    const asks = pick(["choice"], ["rating"], ["choice", "rating"]);
    const questions = Object.fromEntries(asks.map((ask, place) => [ask, itemOf("rating", place)]));
    if (questions.rating) questions.rating.text = `{profile}: ${questions.rating.text}`;
    file.sections = [{ id: "zzmain", conjoint: { tasks: 3, profiles: 2, attributes, ...questions } }];
  } else if (kind === "survey") {
    const types = ["rating", "number", "choice", "multiple", "ranking"];
    const items = times(pick(1, 2, 4, 10), (place) => itemOf(pick(...types), place));
    file.sections = [{ id: "zzmain", pages: [pageOf(items)] }];
  } else {
    const traits = times(pick(1, 2, 4), (place) => times(3, (at) => itemOf("rating", 3 * place + at)));
    file.scores = traits.map((items, place) => ({ ...named("Trait", place), items: items.map(({ id }) => id) }));
    file.sections = [{ id: "zzmain", pages: [pageOf(traits.flat())] }];
  }

  const study: any = studyFrom(file);
  const [asked] = study.questionnaires;
  const [design] = attributeDesigns(study);
  const groups = file.demographics[1].options.map(({ id }) => id);
  const remembered = (make: (key: string) => number) => {
    const known = new Map<string, number>();
    return (key: string) => known.get(key) ?? known.set(key, make(key)).get(key);
  };
  const truth = remembered(() => pick(0, 0, 0.2, -0.5, 1, -1));

  /** Answers from how much each circumstance pulls on each variable. */
  function respond(condition: any, group: string, pull: (key: string) => number, spread: number) {
    const draws = new Map<string, string>(asked.draws.map(({ id, values }) => [id, pick<any>(...values).id]));
    const levels = Object.values<string>(condition.levels ?? {});
    const circumstances = ["base", ...levels, ...(levels.length > 1 ? [condition.id] : []), group + levels[0]];
    const liking = (id: string, among: string[]) =>
      among.reduce((total, one) => total + pull(`${id} ${one}`), spread * noise());
    const rated = (value: number) => Math.max(1, Math.min(7, Math.round(4 + value)));
    const answers: Record<string, any> = {};
    if (design) {
      for (const { id, kind } of design.outcomes) {
        const likings = design.profiles.map((one) =>
          liking(
            id,
            [...one.draws.values()].map((draw) => draws.get(draw)),
          ),
        );
        for (const [place, profile] of design.profiles.entries()) {
          const { variable, option } = profile.answers.get(id);
          if (kind === "rating") answers[variable] = rated(likings[place]);
          else if (likings[place] >= likings[place ^ 1]) answers[variable] = option;
        }
      }
      return { answers, draws };
    }
    const own = remembered(() => spread * noise());
    for (const [place, { id, type, options = [] }] of study.items.entries()) {
      const of = (key: string) => liking(key, [...circumstances, ...draws.values()]);
      const variables = study.variables.filter(({ item }) => item === id);
      const likings = options.map((option) => of(option.id));
      const rank = (at: number) => 1 + likings.filter((one, other) => (one - likings[at] || at - other) > 0).length;
      if (type === "choice") answers[id] = options.find((_, at) => rank(at) === 1).id;
      else if (type === "number") answers[id] = 10 * rated(of(id));
      else if (options.length === 0)
        answers[id] = rated(of(id) + (kind === "inventory" ? own(`${Math.floor(place / 3)}`) : 0));
      else
        for (const at of options.keys())
          answers[variables[at].id] = type === "ranking" ? rank(at) : `${+(likings[at] > 0)}`;
    }
    return { answers, draws };
  }

  /** Some samples lack a condition, or the answers to one question. */
  function sampleOf(size: number, pull: (key: string) => number, spread: number) {
    const empty = study.conditions.length > 1 && random() < 0.08 ? pick(...study.conditions) : null;
    const skipped = study.items.length > 1 && random() < 0.1 ? pick<any>(...study.items).id : null;
    return (condition: any, group = pick(...groups)) => {
      const { answers, draws } = respond(condition, group, pull, spread);
      for (const { id, item } of study.variables) if (item === skipped) delete answers[id];
      return condition === empty || size === 0 ? null : { answers, draws, group };
    };
  }

  const isWeighted = random() < 0.2;
  const size = pick(0, 1, 2, 8, 25, 25, 60, 60, 150);
  const asPerson = sampleOf(size, truth, pick(0.3, 1, 1, 1.5));
  const lost = pick([], [], [{ status: "started" }, { exclusions: ["attention"] }, { exclusions: ["speed"] }]);
  const perCondition = (whole: number) => Math.ceil((whole * 2) / Math.max(2, study.conditions.length));
  const people = study.conditions.flatMap((condition) =>
    times(perCondition(size), () => asPerson(condition)).flatMap((one) =>
      one
        ? person(condition.id, one.answers, {
            ...{ draws: one.draws, demographics: { zzage: 18 + Math.floor(50 * random()), zzgroup: one.group } },
            ...(isWeighted && { weight: pick(0.5, 1, 3) }),
            ...(random() < 0.1 && pick<any>(...lost)),
          })
        : [],
    ),
  );

  const count = pick(0, 1, 1, 1, 2, 3, 4, 5, 7, 20);
  const manners = pick([1], [1, 1, 1, 1, 1, 2], [1, 1, 0, 0.5, 2, -1], [1, 1, 0, 0.5, 2, -1]);
  const setups = times(count, (place) => {
    const [manner, habit] = [pick(...manners), pick("repeats", "repeats", "personas", "twins", "constant", "fixed")];
    const pull = remembered((key) => manner * truth(key) + (manners.length > 1 ? pick(0, 0, 0, 0.7) : 0));
    const spread = habit === "constant" || habit === "fixed" ? 0 : pick(0.3, 1, 2);
    const asModel = sampleOf(1, habit === "constant" ? () => 0 : pull, spread);
    const kind = habit === "twins" && people.length > 0 ? habit : habit === "personas" ? habit : "repeats";
    const repeats = spread === 0 ? pick(1, 6) : perCondition(pick(1, 3, 12, count > 7 ? 12 : 60, count > 7 ? 25 : 60));
    const seats =
      kind === "twins"
        ? people.map((one) => ({ id: one.condition, repeat: 1, group: one.demographics.zzgroup, twinOf: one.id }))
        : study.conditions.flatMap(({ id }) => times(repeats, (at) => ({ id, repeat: at + 1 })));
    const respondents = seats.flatMap(({ id, repeat, group, twinOf }, at) => {
      const one = asModel(
        study.conditions.find((condition) => condition.id === id),
        group,
      );
      if (!one) return [];
      const persona = { id: `persona ${at}`, twinOf, columns: twinOf ? {} : { zzgroup: one.group } };
      return {
        ...{ id: `m${place} ${at}`, condition: id, repeat, draws: one.draws, distributions: new Map() },
        ...{ answers: new Map(Object.entries(one.answers)), ...(kind !== "repeats" && { persona, repeat: 1 }) },
      };
    });
    const role = kind === "repeats" ? "none" : kind;
    return setup(`Mod${LETTERS[place]}`, {}, { kind, role, temperature: spread === 0 ? 0 : 1, respondents });
  });

  const data = dataset(study, people, setups);
  return resultsOf(data, analyse(data, CHECKED));
}

/** The analyses whose sentences are checked here. */
export const CHECKED = [
  ...["sample", "manipulationChecks", "reliability", "effects", "means", "amce"],
  ...["corrected", "twins", "distributions", "structure"],
] as any[];
