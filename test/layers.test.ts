import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";

const SOURCE = join(import.meta.dirname, "..", "src");

/** The table in docs/architecture.md. A layer may also import whatever those that it names may import. */
const RESTS_ON = {
  base: [],
  stats: [],
  tables: ["base"],
  instrument: ["base"],
  study: ["instrument", "tables"],
  qualtrics: ["study"],
  store: ["study"],
  humans: ["store", "stats"],
  editor: ["humans", "qualtrics"],
  models: ["store"],
  coding: ["models"],
  analysis: ["stats", "study"],
  dataset: ["analysis", "humans", "coding"],
  protocol: ["dataset"],
  report: ["protocol"],
  jobs: ["report"],
  sharing: ["jobs"],
  demo: ["jobs"],
  web: ["sharing", "demo", "qualtrics", "editor"],
  cli: ["web"],
};

const reach = (layer) => [layer, ...RESTS_ON[layer].flatMap(reach)];
const layerOf = (path) => relative(SOURCE, path).split(sep)[0];
const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => file.endsWith(".ts") && file.includes(sep))
  .map((file) => join(SOURCE, file));

test("imports run one way through the layers", () => {
  const upwards = files.flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .filter(([, target]) => !reach(layerOf(file)).includes(layerOf(join(dirname(file), target))))
      .map(([, target]) => `${relative(SOURCE, file)} imports ${target}`),
  );
  expect(files.length).toBeGreaterThan(100);
  expect(upwards).toEqual([]);
});
