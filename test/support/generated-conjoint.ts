import fc from "fast-check";
import { studyFileOf, studyFrom } from "./generated-study.js";

/** Plans of conjoints. A rule forbids one pair of values, neither of them the first, so every value stays possible. */
export const conjointPlans = fc.record({
  tasks: fc.integer({ min: 1, max: 4 }),
  profiles: fc.integer({ min: 1, max: 3 }),
  sizes: fc.array(fc.integer({ min: 2, max: 3 }), { minLength: 2, maxLength: 4 }),
  rules: fc.array(fc.tuple(fc.nat(3), fc.nat(2), fc.nat(1), fc.nat(1)), { maxLength: 3 }),
  asks: fc.constantFrom("choice", "rating", "both"),
  none: fc.boolean(),
});

/** `allowed` lists the whole profiles that no rule forbids. A value's text, such as `(a1v2)`, is in no other text. */
export function conjointStudyOf({ tasks, profiles, sizes, rules, asks, none }, changes = {}) {
  const attributes = sizes.map((length, index) => ({
    ...{ id: `a${index}`, label: `Attribute ${index}` },
    values: Array.from({ length }, (_, value) => ({ id: `v${value}`, text: `(a${index}v${value})` })),
  }));
  const pairs = rules.map(([first, step, one, other]) => {
    const places = [first % sizes.length, (first + 1 + (step % (sizes.length - 1))) % sizes.length];
    return places.map((place, side) => [place, `v${1 + ([one, other][side] % (sizes[place] - 1))}`]);
  });
  let all: string[][] = [[]];
  for (const { values } of attributes) all = all.flatMap((head) => values.map(({ id }) => [...head, id]));
  const allowed = all.filter((values) => !pairs.some((pair) => pair.every(([place, id]) => values[place] === id)));
  const conjoint = {
    ...{ tasks, attributes, profiles: ["Place A", "Place B", "Place C"].slice(0, profiles) },
    never: pairs.map((pair) => Object.fromEntries(pair.map(([place, id]) => [`a${place}`, id]))),
    ...(profiles > 1 &&
      asks !== "rating" && { choice: { id: "pick", text: "Which one?", ...(none && { none: "Neither" }) } }),
    ...((profiles === 1 || asks !== "choice") && { rating: { id: "rate", text: "I like {profile}." } }),
  };
  const file = studyFileOf({ conditions: 2, introduction: null, sections: [] });
  const study = studyFrom({ ...file, sections: [{ id: "homes", conjoint }], ...changes });
  return { study, allowed: allowed.map(String) };
}
