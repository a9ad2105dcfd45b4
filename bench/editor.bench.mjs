// How long a researcher waits for an edit of a large draft to be saved and shown, on a real `serve`.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { alternate, report, scaled, scratchFolder, seconds } from "./measure.mjs";
import { serve } from "./served-dashboard.mjs";

const ITEMS = scaled(500);

/** A 2 x 2 experiment whose statements are scored in tens, and every tenth of which is a follow-up. */
function study(id, perPage) {
  const items = Array.from({ length: ITEMS }, (_, index) => ({
    ...{ id: `item_${index}`, text: `Statement number ${index} about the {agent}, of a usual length.` },
    ...(index % 10 === 9 && { showIf: { item: `item_${index - 1}`, min: 3 } }),
  }));
  const inParts = (size) =>
    Array.from({ length: Math.ceil(ITEMS / size) }, (_, part) => items.slice(part * size, (part + 1) * size));
  return {
    ...{
      id,
      title: id,
      consent: "Simulated.",
      debriefing: "Simulated.",
      scales: { five: { max: 5, ends: ["No", "Yes"] } },
    },
    factors: ["agent", "harm"].map((name) => ({ id: name, levels: [{ id: `${name}_a` }, { id: `${name}_b` }] })),
    sections: [
      {
        id: "main",
        pages: inParts(perPage).map((part, index) => ({ id: `page_${index}`, groups: [{ items: part }] })),
      },
    ],
    scores: inParts(10).map((part, index) => ({ id: `score_${index}`, items: part.map((item) => item.id) })),
  };
}

const folder = scratchFolder();
const layouts = { paged: 20, single: ITEMS };
for (const [id, perPage] of Object.entries(layouts)) {
  mkdirSync(join(folder, id));
  writeFileSync(join(folder, id, "study.yaml"), stringify(study(id, perPage)));
}
const { visit, shown, signIn, child } = await serve(folder, ...Object.keys(layouts));
await signIn();

let count = 0;
const ITEM = "sections.0.pages.0.groups.0.items.0";
for (const [id, perPage] of Object.entries(layouts)) {
  const send = (fields) => () =>
    seconds(() => visit(`/edit/${id}?at=${ITEM}`, { shown: shown("shown"), ...fields() }, "Draft saved"));
  const opening = await seconds(() => visit(`/edit/${id}?at=${ITEM}`));
  const [typing, renaming, plain] = await alternate(
    [
      send(() => ({ [`${ITEM}.text`]: `Other words ${count++}` })),
      send(() => ({ [`${ITEM}.id`]: `name_${count++}` })),
      () =>
        seconds(() => visit("/edit/new", null, "New study")).then((time) =>
          visit(`/edit/${id}?at=${ITEM}`).then(() => time),
        ),
    ],
    15,
  );
  const name = `${ITEMS} items, ${perPage} a page`;
  const detail = (time) => `${(time / plain).toFixed(0)} times a plain dashboard page`;
  report(`Saving a text, ${name}`, typing, { unit: "s", atMost: 0.2, detail: detail(typing) });
  report(`Saving a new id, ${name}`, renaming, { unit: "s", atMost: 0.2, detail: detail(renaming) });
  report(`Opening the editor for the first time, ${name}`, opening, { unit: "s" });
}
child.kill();
