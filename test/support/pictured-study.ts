import { Resvg } from "@resvg/resvg-js";
import { loadStudy } from "../../src/study/load.js";
import { studyFolder } from "./study.js";

const square = (colour: string) =>
  new Resvg(
    `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400"><rect width="600" height="400" fill="${colour}"/></svg>`,
    { font: { loadSystemFonts: false } },
  )
    .render()
    .asPng();

/** `red.png` and so on, each of one colour. */
export const COLOURS = Object.fromEntries(
  ["red", "blue", "green", "gold", "gray"].map((name) => [`${name}.png`, square(name)]),
);

export const shown = (colour: string, description = "A colour") => `![${description}](${colour}.png)`;

/** The folder of a Markdown study with these pages, and conditions `a` (red) and `b` (blue). */
export function picturedFolder(
  pages: object[],
  more: object = {},
  files: Record<string, Uint8Array> = COLOURS,
): string {
  const conditions = [
    { id: "a", vars: { colour: "red" } },
    { id: "b", vars: { colour: "blue" } },
  ];
  const sections = [{ id: "main", pages }];
  return studyFolder({ markdown: true, introduction: undefined, scores: [], conditions, sections, ...more }, files);
}

export const picturedStudy = (...settings: Parameters<typeof picturedFolder>) => loadStudy(picturedFolder(...settings));

export const pageOf = (items: object[], more = {}) => ({ id: "page", ...more, groups: [{ items }] });

export const pick = (...labels: string[]) => ({
  id: "pick",
  type: "choice",
  text: "Which one?",
  options: labels.map((label, place) => ({ id: `o${place}`, label })),
});

/** A picture in each kind of place. */
export const EVERYWHERE = [
  {
    id: "page",
    image: { file: "gray.png", alt: "A shop" },
    text: `Was ~~$20~~ $4.99 ${shown("{colour}", 'A "lamp"')}\n\n| Old | New | Next |\n|---|---|---|\n| ${shown("green")} | ${shown("gold")} | Soon |`,
    groups: [
      {
        leadIn: "Rated ![A star](gold.png =24x) by buyers. ![Not ours](https://example.org/x.png)",
        items: [
          pick(shown("green", "Green lamp"), shown("gold", "Gold lamp")),
          { id: "like", text: shown("green", "A shade") },
        ],
      },
    ],
  },
];
