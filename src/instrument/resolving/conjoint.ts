// Expands a section's `conjoint` into ordinary draws, pages and items: one page for each task.
import type { Path } from "../../base/problem.js";
import { type Draw, namesIn } from "../draws.js";
import { type Item, type ItemDefinition, resolveSource } from "../item.js";
import type { Conjoint, ConjointProfile, Page, PageSection } from "../questionnaire.js";
import { type ConjointDefinition, profileNames } from "../schema/conjoint.js";
import type { DrawTie } from "../ties.js";
import type { Branching, ResolveScope } from "./branching.js";
import { resolveTies } from "./never-rules.js";
import type { Resolver } from "./wording.js";

/** The id of the option that chooses no profile. A profile's option has its number as its id. */
export const NO_PROFILE = "none";

/** What a conjoint needs from the questionnaire that it becomes part of. */
interface Host {
  branching: Branching;
  /** The scope of one task, with `variables` as further placeholders. */
  taskScope(index: number, variables: Record<string, string>): ResolveScope;
  addItem(written: ItemDefinition, resolver: Resolver, path: Path): Item;
  claimPageId(id: string, path: Path): string;
}

interface ResolvedProfile {
  name: string;
  resolver: Resolver;
  draws: Map<string, Draw>;
}

export function resolveConjoint(
  section: string,
  written: ConjointDefinition,
  root: Resolver,
  host: Host,
  sectionPath: Path,
): Pick<PageSection, "blocks" | "conjoint"> {
  const path = [...sectionPath, "conjoint"];
  const ties = resolveTies(written, root, [...path, "never"]);
  // The attributes' order is stored under the section's id, among the item orders that are stored under pages' ids.
  host.claimPageId(section, [...sectionPath, "id"]);

  const tasks = Array.from({ length: written.tasks }, (_, index) => {
    const task = index + 1;
    const scope = host.taskScope(index, { task: String(task), tasks: String(written.tasks) });
    const profiles = drawProfiles(written, ties, host.branching, scope, path);
    // With one profile there is no doubt whose attribute a placeholder means, so any text may use it.
    const resolver = (profiles.length === 1 && profiles[0]?.resolver) || scope.resolver;
    const choice = choiceOf(written, task, host, resolver, path);
    const ratings = ratingsOf(written, task, profiles, host, path);
    const texts = [resolver.prose(written.text, [...path, "text"]), ...vignettesOf(written, profiles, path)];
    const page: Page = {
      id: host.claimPageId(`${section}_${task}`, [...sectionPath, "id"]),
      title: resolver.prose(written.title, [...path, "title"]),
      text: texts.filter(Boolean).join("\n\n") || null,
      image: null,
      source: resolveSource(written.source, resolver, [...path, "source"]),
      groups: [{ leadIn: null, instruction: null, items: [...(choice ? [choice] : []), ...ratings] }],
      ...(written.vignette === undefined && { table: tableOf(section, written, profiles, scope.resolver, path) }),
      ...(written.minSeconds && { minSeconds: written.minSeconds }),
    };
    host.branching.add(page, { groups: [] }, scope, path);
    const described = profiles.map(
      ({ draws }, place): ConjointProfile => ({
        ...{ task, profile: place + 1, page: page.id, draws },
        ...{ choice: choice?.id ?? null, rating: ratings[place]?.id ?? null },
      }),
    );
    return { block: { row: { task: String(task) }, pages: [page] }, profiles: described };
  });
  const conjoint: Conjoint = { written, profiles: tasks.flatMap(({ profiles }) => profiles) };
  return { blocks: tasks.map(({ block }) => block), conjoint };
}

function drawProfiles(
  written: ConjointDefinition,
  ties: DrawTie[],
  branching: Branching,
  task: ResolveScope,
  path: Path,
): ResolvedProfile[] {
  return profileNames(written).map((name, index, { length }) => {
    const suffix = length > 1 ? `${task.suffix}_${index + 1}` : task.suffix;
    const named = task.resolver.within({ variables: { profile: name }, path: [...path, "profiles"] });
    const scope = branching.withDraws(written.attributes, { ...task, resolver: named, suffix }, [
      ...path,
      "attributes",
    ]);
    const draws = new Map([...scope.draws].filter(([id]) => written.attributes.some((one) => one.id === id)));
    for (const tie of ties) {
      const members = tie.draws.flatMap((id) => draws.get(id) ?? []);
      const tied = { ...tie, draws: members.map(({ id }) => id) };
      for (const member of members) member.tie = tied;
    }
    return { name: task.resolver.words(name, [...path, "profiles", index]), resolver: scope.resolver, draws };
  });
}

function choiceOf(written: ConjointDefinition, task: number, host: Host, resolver: Resolver, path: Path) {
  if (!written.choice) return null;
  const { id, none, ...question } = written.choice;
  const options = profileNames(written).map((label, index) => ({ id: String(index + 1), label }));
  const item: ItemDefinition = {
    ...{ ...question, id: `${id}_${task}`, type: "choice", source: written.source, facets: {} },
    options: none === undefined ? options : [...options, { id: NO_PROFILE, label: none }],
  };
  return host.addItem(item, resolver, [...path, "choice"]);
}

function ratingsOf({ rating }: ConjointDefinition, task: number, profiles: ResolvedProfile[], host: Host, path: Path) {
  if (!rating) return [];
  const items = profiles.map(({ resolver }, index) => {
    const id = profiles.length > 1 ? `${rating.id}_${task}_${index + 1}` : `${rating.id}_${task}`;
    return host.addItem({ ...rating, id }, resolver, [...path, "rating"]);
  });
  if (items[0]?.text === items[1]?.text)
    profiles[0]?.resolver.error([...path, "rating", "text"], "must say which profile it is about; use {profile}");
  return items;
}

/** Each profile's vignette. Of several, each starts with its profile's name unless the text places that itself. */
function vignettesOf({ vignette }: ConjointDefinition, profiles: ResolvedProfile[], path: Path) {
  if (vignette === undefined) return [];
  return profiles.map(({ name, resolver, draws }) => {
    const text = resolver.required(vignette, [...path, "vignette"]);
    const used = new Set(namesIn(text));
    for (const [id, { values }] of draws)
      if (!Object.keys(values[0]?.words ?? {}).some((placeholder) => used.has(placeholder)))
        resolver.error([...path, "vignette"], `has no {${id}}, so nobody would see that attribute`);
    const unnamed = resolver.within({ variables: { profile: "" }, path });
    const placesName = text !== unnamed.required(vignette, [...path, "vignette"]);
    return profiles.length > 1 && !placesName ? `${name}: ${text}` : text;
  });
}

function tableOf(id: string, written: ConjointDefinition, profiles: ResolvedProfile[], resolver: Resolver, path: Path) {
  const rows = written.attributes.map(({ id, label, fixed }, index) => ({
    id,
    label: resolver.required(label ?? id, [...path, "attributes", index, "label"]),
    cells: profiles.map(({ draws }) => `{${draws.get(id)?.id}}`),
    ...(fixed && { fixed }),
  }));
  return { id, columns: profiles.map(({ name }) => name), rows, shuffle: written.shuffleAttributes };
}
