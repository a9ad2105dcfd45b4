import { groupBy } from "../../base/group-by.js";
import { joined } from "../frame/measures.js";
import { setupKey } from "../prose/setup-names.js";
import { type ModelSample, type Samples, sampleOf } from "../samples.js";

/** A model's respondents in several languages. `members` are the setups that they come from. */
export interface JoinedSample extends ModelSample {
  members: ModelSample[];
}

/**
 * A persona is one unit in every language, which pairs its answers. A repeat is one unit in all conditions, since
 * conditions that word a question alike share its reply, and that must not count twice in a mean over them.
 */
function unitsOf(members: ModelSample[]): Int32Array {
  const personas = new Map<string, number>();
  const unitOf = (cluster: number, persona?: string) => {
    if (persona === undefined) return cluster;
    return personas.get(persona) ?? personas.set(persona, cluster).get(persona) ?? cluster;
  };
  return Int32Array.from(
    members.flatMap(({ all, clusters }) => Array.from(clusters, (one, row) => unitOf(one, all[row]?.persona?.id))),
  );
}

function joinedSample({ study }: Samples, members: [ModelSample, ...ModelSample[]], model: string): JoinedSample {
  const [{ kind, drawn, setup, alone, compared }] = members;
  const sampled = members.some((member) => member.sampled);
  const units = unitsOf(members);
  const columns = {
    ...{ all: members.flatMap(({ all }) => all), units, clusters: units },
    weights: members.some(({ weights }) => weights)
      ? joined(members.map(({ weights, all }) => weights ?? all.map(() => 1)))
      : null,
    backgrounds: members.flatMap(({ backgrounds }) => backgrounds),
  };
  const named = { model, language: null };
  return {
    ...sampleOf(study, { kind, sampled, drawn: sampled ? new Map() : drawn }, columns),
    ...{ members, setup, alone: { ...alone, ...named }, compared: { ...compared, ...named } },
  };
}

/** The models that answered in several languages. Setups that differ in nothing but their language become one sample. */
export function joinedSamples(samples: Samples): JoinedSample[] {
  const keyOf = ({ alone }: ModelSample) => `${setupKey({ ...alone, language: null })} ${alone.origin}`;
  const mixed = new Set(samples.models.filter(({ setup }) => !setup.language).map(keyOf));
  const alike = groupBy(samples.models, (model) => (model.setup.language ? keyOf(model) : model));
  return [...alike.values()].flatMap((members) => {
    const [first] = members;
    if (new Set(members.flatMap(({ all }) => all.map(({ language }) => language))).size < 2) return [];
    if (members.length === 1) return { ...first, members };
    const suffix = mixed.has(keyOf(first)) ? " (asked in each language)" : "";
    return joinedSample(samples, members, first.setup.model + suffix);
  });
}
