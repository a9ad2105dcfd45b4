import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { basisSentence } from "../../src/jobs/sentences.js";
import { loadStudy } from "../../src/study/load.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { type Behaviour, offIn, PASS, scripted } from "./scripted.js";

async function commands(behaviour: Behaviour) {
  const world = await scripted(behaviour);
  const embedded: string[] = [];
  const vectors = { "It is kind.": [3, 4], "It is gentle.": [8, 6], "It is harsh.": [-4, 3] };
  world.mock.routes["/v1/embeddings"] = ({ input }) => {
    embedded.push(...input);
    return { status: 200, body: { data: input.map((text, index) => ({ index, embedding: vectors[text] ?? [1, 0] })) } };
  };
  const type = (command: string, ...args: string[]) =>
    twinpanel([command, world.folder, "--db", world.store.location, ...args]);
  const models = (...names: string[]) => [
    "--base-url",
    world.mock.url,
    "--model",
    ...names.map((name) => `compatible:${name}`),
  ];
  const exported = async (table: string) => {
    const out = scratchFolder();
    expect(await type("export", "--out", out, "--format", "csv")).toMatchObject({ code: 0, stderr: "" });
    return parse(readFileSync(join(out, `${table}.csv`)), { columns: true, cast: true, bom: true });
  };
  return { ...world, type, models, exported, embedded };
}

test("a researcher runs the protocol, reads its decisions and overrides one", async () => {
  const { type, models, exported, asks } = await commands((ask) => offIn(ask.model === "near" ? "a" : "abd", ask));

  const dry = await type("protocol", ...models("near", "far"), "--dry-run");
  expect(dry.stdout).toContain(`At most ${26 * PASS} calls would be sent. The cost is unknown`);
  expect(asks).toEqual([]);

  const run = await type("protocol", ...models("near", "far"));
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/compatible:far +2 +3\.00 +chosen/);
  expect(run.stdout).toContain(
    "Temperature: 0.1\n  The mean consistency rate was 100.0% at 0.1, 100.0% at 0.7. The tie",
  );
  expect(run.stdout).toContain("Closest to people: compatible:near\n");

  expect(await type("protocol", "--override", "role", "--to", "none")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs a reason"),
  });
  expect((await type("protocol", "--override", "role", "--to", "none", "--reason", "It is simpler")).code).toBe(0);
  expect((await type("protocol", "--show")).stdout).toMatch(/Role: none \(overridden\)[\s\S]*Out of date/);
  expect((await type("protocol", ...models("near", "far"), "--phase", "sensitivity")).code).toBe(0);
  expect(await exported("protocol_comparison")).toMatchObject([
    { model: "compatible:near", role: "none", shared_sae: 1 },
    { model: "compatible:far", role: "none", shared_sae: 3 },
  ]);
});

test("unreadable replies and a bad key each end with a reason and exit code 2", async () => {
  const { type, models } = await commands(({ model }) =>
    model === "noise" ? "Lovely weather." : { fault: "bad_key" },
  );

  const locked = await type("protocol", ...models("locked"));
  const noise = await type("protocol", ...models("noise"));

  expect(locked).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("decided nothing, because 12 of its calls"),
  });
  expect(noise.code).toBe(2);
  expect(noise.stdout).toMatch(/undecided[\s\S]*0\.0% of its replies readable[\s\S]*try --constrained/);
});

test("a dry run without a database makes none, and says that there are no people", async () => {
  const cwd = scratchFolder();

  const { stdout } = await twinpanel(["protocol", "pma", "--model", "simulated:a", "--no-images", "--dry-run"], {
    cwd,
  });

  // 328 calls a pass: 1, then 2 roles x 2 temperatures x 3, then 5 variants x 3.
  expect(stdout).toContain(`At most ${328 * (1 + 12 + 15)} calls`);
  expect(stdout).toMatch(/no human data yet.*partial reference of 8 of the 44 cells/);
  expect(existsSync(join(cwd, "data"))).toBe(false);
});

test("semantic consistency is the mean cosine over pairs, is stored, and embeds nothing twice", async () => {
  const texts = ["It is kind.", "It is gentle.", "It is harsh."];
  const because = {
    a: (again) => texts[again % 3],
    b: () => texts[0],
    c: () => "",
    d: (again) => texts[Math.min(again, 1)],
  };
  const { type, models, exported, embedded, mock } = await commands(({ condition, again }) => ({
    score: 3,
    because: because[condition](again),
  }));
  await type("run", ...models("m"), "--temperature", "1", "--repeats", "3");

  expect((await type("embed", ...models("vectors"))).code).toBe(0);
  expect((await type("embed", ...models("vectors"))).stdout).toContain("in this run: 0.");

  // The cosines are 48/50 (kind, gentle), 0 (kind, harsh) and -14/50 (gentle, harsh). c has no explanations.
  const [a, b, d] = [(0.96 + 0 - 0.28) / 3, 1, (0.96 + 0.96 + 1) / 3];
  expect(await exported("semantic_consistency")).toMatchObject([
    {
      repeats: 3,
      units: 9,
      mean_similarity: expect.closeTo((a + b + d) / 3, 9),
      min_similarity: expect.closeTo(a, 9),
      below_threshold: 3,
      current: "true",
    },
  ]);
  expect(embedded.toSorted()).toEqual(texts.toSorted());

  await type("run", ...models("m"), "--temperature", "1", "--repeats", "4");
  await mock.close();
  expect(await exported("semantic_consistency")).toMatchObject([{ repeats: 3, current: "false" }]);
});

test("the protocol tries its embedding model before any call, and uses it at the end", async () => {
  const { type, models, mock, asks } = await commands(({ again }) => ({
    score: 3,
    because: again ? "It is gentle." : "It is kind.",
  }));
  const embedder = (url: string) => ["--embedder", "compatible:vectors", "--embedder-url", url];

  expect((await type("protocol", ...models("m"), ...embedder(`${mock.url}/wrong`))).code).toBe(1);
  expect(asks).toEqual([]);

  const { code, stdout } = await type("protocol", ...models("m"), ...embedder(mock.url));
  expect(code).toBe(0);
  expect(stdout).toMatch(/Semantic consistency.*\n.*\n.* \.960 /);
});

test("a reference of fewer than five people a condition is called too small", async () => {
  const study = await loadStudy("pma");
  const said = (participants: number) =>
    basisSentence({ source: null, participants, origin: "real", cells: 44, allCells: 44, digest: "" }, study);

  expect(said(4 * 5 - 1)).toContain("too few to choose models by");
  expect(said(4 * 5)).toBe("Models are compared with the medians of 20 participants.");
});
