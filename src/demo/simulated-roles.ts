import { includedParticipants } from "../analysis/dataset.js";
import { seededRandom } from "../base/random.js";
import { readParticipants } from "../dataset/participants.js";
import { presentationOf } from "../humans/presentation.js";
import { simulatedAnswers } from "../humans/simulation/answers.js";
import { chooseTwins } from "../jobs/twins.js";
import type { Persona } from "../models/personas.js";
import { twinOf } from "../models/twin-persona.js";
import { EVERYONE, participantsIn } from "../store/samples/participants.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { allVersions } from "../study/languages/editions.js";
import { wordingOf } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";

/**
 * A twin for each simulated participant who is analysed. A study that declares no twins gets them too, since nobody's
 * data go anywhere. Those are told no answer.
 */
export async function simulatedTwins(db: Db, study: Study): Promise<Persona[]> {
  if (study.definition.models.twins) return (await chooseTwins(db, study)).twins;
  const origin = "simulated";
  const participants = await readParticipants(db, study, origin);
  const analysed = new Set(includedParticipants({ participants }).map(({ id }) => id));
  const rows = await participantsIn(db, { study: study.id, version: allVersions(study), origin }, EVERYONE);
  return rows.flatMap((row) => {
    const presentation = analysed.has(row.id) && presentationOf(study, row);
    return presentation
      ? twinOf(editionAnswered(study, row.version), {
          id: row.id,
          origin,
          presentation,
          answers: new Map(),
          demographics: [],
        })
      : [];
  });
}

/** Personas from the same made-up population as the simulated participants. */
export function simulatedPersonas(study: Study, count: number): Persona[] {
  const fillIn = simulatedAnswers(study, "personas", {});
  return Array.from({ length: count }, (_, index) => {
    const id = `simulated persona ${index + 1}`;
    const responses = fillIn(study.demographics, { id, seed: id, random: seededRandom(id), careless: false }, null);
    const facts = responses.flatMap(({ answer }) =>
      Object.entries(answer).map(([name, value]) => [name, String(value)]),
    );
    const lines = facts.map((fact) => fact.join(": "));
    return {
      id,
      columns: Object.fromEntries(facts),
      system: [wordingOf(study.definition.models).persona, ...lines].join("\n"),
    };
  });
}
