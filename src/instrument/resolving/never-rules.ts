import type { Path } from "../../base/problem.js";
import { valuesOf } from "../draws.js";
import type { ConjointDefinition } from "../schema/conjoint.js";
import { combinationsOf, connectedSets, type DrawTie, MAX_COMBINATIONS } from "../ties.js";
import type { Resolver } from "./wording.js";

/** The sets of a conjoint's attributes that its `never` rules tie together. `draws` holds the attributes' ids. */
export function resolveTies({ attributes, never = [] }: ConjointDefinition, resolver: Resolver, path: Path): DrawTie[] {
  const values = new Map(attributes.map((attribute) => [attribute.id, valuesOf(attribute).map(({ id }) => id)]));
  const rules = never.map((rule) => Object.entries(rule).map(([name, ids]) => [name, [ids].flat()] as const));
  const mistakes = rules.flatMap((rule, index) =>
    rule.flatMap(([name, ids]) => {
      const known = values.get(name);
      const stranger = ids.find((id) => !known?.includes(id));
      if (stranger === undefined) return [];
      const why = known ? `${name} has no "${stranger}", only ${known.join(", ")}` : `there is no attribute ${name}`;
      return [resolver.error([...path, index, name], why)];
    }),
  );
  if (mistakes.length > 0) return [];

  return connectedSets(never.map(Object.keys)).flatMap((tied) => {
    const draws = [...values.keys()].filter((name) => tied.has(name));
    const lists = draws.map((name) => values.get(name) ?? []);
    const count = lists.reduce((product, { length }) => product * length, 1);
    if (count > MAX_COMBINATIONS) {
      resolver.error(path, `ties ${draws.join(", ")} into ${count} combinations; the limit is ${MAX_COMBINATIONS}`);
      return [];
    }
    const ofTie = rules.filter((rule) => rule.some(([name]) => tied.has(name)));
    const allowed = combinationsOf(lists).filter(
      (combination) =>
        !ofTie.some((rule) => rule.every(([name, ids]) => ids.includes(combination[draws.indexOf(name)] ?? ""))),
    );
    lists.forEach((list, place) => {
      const possible = new Set(allowed.map((combination) => combination[place]));
      for (const id of list.filter((id) => !possible.has(id)))
        resolver.error(path, `leaves no allowed combination for "${id}" of ${draws[place]}`);
    });
    return { draws, allowed, never: ofTie.map((rule) => Object.fromEntries(rule)) };
  });
}
