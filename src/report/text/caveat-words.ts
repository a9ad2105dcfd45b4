import type { Setup } from "../../analysis/dataset.js";
import { modelOf } from "../../analysis/dataset.js";
import { listOf } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";

/**
 * A setup's caveats are stored as the sentences that the researcher was shown, some with advice or ids. Each pattern
 * here words one of them for a paper's reader. Stored sentences never change, so keep the patterns of earlier ones.
 */
const REWORDINGS: [RegExp, string][] = [
  [
    /^(.*) reasons before it answers and may spend all (\d+) tokens on that.*/s,
    "$1 reasons before it answers, and that reasoning counted towards its limit of $2 tokens.",
  ],
  [
    /^(.*) may be served by several hosts that differ in quantisation.*/s,
    "$1 was not tied to one host, and hosts may run it at different numerical precision.",
  ],
  [
    /^(.*) rejects sampling settings( while it reasons)?, so none is sent.*/s,
    "$1 accepts no sampling settings$2, so it ran at its own temperature.",
  ],
  [
    /^(.*) refused sampling settings, so none is sent.*/s,
    "$1 accepted no sampling settings, so it ran at its own temperature.",
  ],
  [
    /^(.*) accepts sampling settings and ignores them, so it does not run at.*/s,
    "$1 ignores sampling settings, so it ran at its own temperature.",
  ],
  [
    /^(.*) runs at (\S+) instead of (\S+) on a server that raises.*/s,
    "$1 may have run at temperature $2 instead of $3, since some servers raise small temperatures.",
  ],
  [
    /^(.*) has no system role, so the role is sent.*/s,
    "$1 takes no system message, so that text stood at the start of the user message.",
  ],
  [/^(.*) has no top-k setting, so none is sent.*/s, "$1 has no top-k setting, so none was sent."],
  [
    /^(.*) is constrained to JSON in every variant, so (.*) does not differ from (.*) in format\./s,
    "$1 was held to one reply structure throughout, so the “$2” and “$3” prompts did not differ in format.",
  ],
  [
    /^Asked by item, a model is shown nothing that depends.* leaves out (.*? items?):.*/s,
    "Asked item by item, a model was never screened out, and did not get the $1 depending on an earlier answer.",
  ],
  [
    /^Asked by item, a model is shown nothing that depends.*/s,
    "Asked item by item, a model was never screened out, and saw nothing that depended on an earlier answer.",
  ],
  [
    /^Asked by item, a model sees no earlier question.* leaves out (.*? items?):.*/s,
    "Asked item by item, a model saw no earlier question, so it did not get the $1 following a question that differed between people.",
  ],
  [
    /^The study's screening rules turn away (.*? personas?), as they would such people.*/s,
    "The study's screening rules turned away $1.",
  ],
  [
    /^Screening on .* is about the person, so a model passes it.*/s,
    "A model passed the screening questions about the person whatever it answered, unless its persona's description failed them.",
  ],
  [
    /^People's conditions or draws differ in items that are marked unsettled.*/s,
    "Some items that differed between participants were not given to the models, which therefore could not show their effect.",
  ],
];

function reworded(caveat: string): string {
  const [pattern, words] = REWORDINGS.find(([pattern]) => pattern.test(caveat)) ?? [];
  return pattern && words ? caveat.replace(pattern, words) : caveat;
}

/** What went otherwise than requested, each thing said once and of the models concerned. */
export function caveatSentences(setups: Setup[]): string[] {
  const told = setups.flatMap((setup) =>
    setup.caveats.map((caveat) => {
      const [sentence, id] = [reworded(caveat), setup.requested?.split(" @ ")[0]];
      const label = modelOf(setup);
      return { label, sentence: id && sentence.startsWith(`${id} `) ? label + sentence.slice(id.length) : sentence };
    }),
  );
  const models = new Set(setups.map(modelOf)).size;
  return [...groupBy(told, ({ sentence }) => sentence)].map(([sentence, group]) => {
    const labels = new Set(group.map(({ label }) => label));
    const isClear = labels.size === models || [...labels].every((label) => sentence.includes(label));
    return isClear ? sentence : `${sentence} This applies to ${listOf(labels, 4)}.`;
  });
}
