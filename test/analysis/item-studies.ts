import { join } from "node:path";
import { loadStudy } from "../../src/study/load.js";
import { scratchFolder } from "../support/scratch.js";

/** A study of one condition, "all", with a score for each item: a rating with so many points, or a free number. */
export function studyOfItems(kinds: Record<string, number | "number">, changes: object = {}) {
  const entries = Object.entries(kinds);
  const scales = entries.flatMap(([id, max]) =>
    max === "number" ? [] : [[id, { max, labels: Array.from({ length: max }, (_, point) => `Point ${point + 1}`) }]],
  );
  const items = entries.map(([id, kind]) => ({
    id,
    text: `What about ${id}?`,
    ...(kind === "number" ? { type: "number" } : { scale: id }),
  }));
  const definition = {
    ...{ id: "items", title: "Items", consent: "Consent", debriefing: "Thanks", conditions: [{ id: "all" }] },
    scales: Object.fromEntries(scales),
    sections: [{ id: "main", pages: items.map((item) => ({ id: `${item.id}_page`, groups: [{ items: [item] }] })) }],
    scores: items.map(({ id }) => ({ id: `${id}_score`, items: [id] })),
    ...changes,
  };
  return loadStudy(join(scratchFolder({ "study.yaml": JSON.stringify(definition) }), "study.yaml"));
}
