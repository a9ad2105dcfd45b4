import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { resultsOf } from "../../src/analysis/results.js";
import { screenRoles } from "../../src/models/asking/screeners.js";
import { differenceCaveats, leftOutCaveats } from "../../src/models/asking/usual-way.js";
import { unsettledCaveats } from "../../src/models/prompts/lost-differences.js";
import { caveatsFor, samplingRefused } from "../../src/models/providers/caveats.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { caveatSentences } from "../../src/report/text/caveat-words.js";
import { methodsOf, methodsText } from "../../src/report/text/methods.js";
import { accessSentence } from "../../src/report/text/model-access.js";
import { promptVariants } from "../../src/study/prompt-variants.js";
import { dataset, person, setup } from "../analysis/datasets.js";
import { page, rating, studyOf } from "../instrument/instruments.js";
import { mockKeys, startMock } from "../models/providers/mock-servers.js";
import { startLab } from "../models/running.js";
import { smallStudy } from "../support/study.js";

const resultsFor = (data) => resultsOf(data, analyse(data));
const textOf = (data) => methodsText(resultsFor(data)).join("\n");

/** Two setups of one model, whose replies came on two days. A reply costs 100 × $100 + 10 × $1,000 a million: $0.02. */
async function asked(choices: object) {
  const lab = await startLab({ models: { roles: [{ id: "lay_judge", system: "You are a juror." }] } });
  const mock = await startMock("openai", { text: "Rating: 4", model: "mock-2026-01-15" });
  await lab.run(mock.spec("mock", { label: "Quince", price: { input: 100, output: 1000 }, settings: { topP: 0.9 } }), {
    repeats: 1,
    ...choices,
  });
  await lab.store.write(async (db) => {
    await db.updateTable("attempts").set({ received_at: "2026-03-04T23:59:00.000Z" }).execute();
    await db.updateTable("attempts").set({ received_at: "2026-02-27T00:01:00.000Z" }).where("call", "=", 2).execute();
  });
  return { mock, data: await lab.dataset() };
}

test("one setup is described from what was stored, with a prompt as the server got it and no address or key", async () => {
  const { mock, data } = await asked({});
  const text = textOf(data);

  expect(text).toContain(
    "The model Quince, requested as mock, was accessed through OpenAI's API between 27 February 2026 and 4 March 2026. The replies named the version mock-2026-01-15.",
  );
  expect(text).toContain("top-p 0.9");
  expect(text).toContain("the models gave 12 replies. These cost US$0.24");
  expect(text.indexOf("application programming interface (API)")).toBeLessThan(text.indexOf("OpenAI's API"));
  for (const secret of [new URL(mock.spec().baseUrl).host, ...Object.values(mockKeys)])
    expect(text).not.toContain(secret);
  const [system, user] = methodsOf(resultsFor(data)).flatMap(({ blocks }) =>
    blocks.flatMap((block) => block.verbatim ?? []),
  );
  expect(mock.requests).toContainEqual(expect.objectContaining({ system, user }));
});

test("several setups stand in tables, with one row for each model", async () => {
  const { data } = await asked({ roles: ["all"], temperatures: [0, 0.7] });
  const tables = methodsOf(resultsFor(data)).flatMap(({ blocks }) => blocks.flatMap((block) => block.table ?? []));

  expect(tables.map(({ rows }) => rows)).toEqual([
    [["Quince\n(mock)", "OpenAI's API", "mock-2026-01-15", "27 February 2026 to 4 March 2026"]],
    [["Quince", "4", expect.stringContaining("lay judge"), "baseline", "item by item", "0, 0.7", "1"]],
  ]);
});

test("a model's file is named without its folders", () => {
  const use = {
    requested: "local:/home/ann/phi.gguf",
    reportedModels: ["C:\\Users\\ann\\phi.gguf"],
    days: ["2026-01-02"],
  };
  expect(accessSentence("Phi", [use])).toMatch(
    /requested as phi\.gguf, .* on 2 January 2026\. .* version phi\.gguf\.$/,
  );
});

test("what only the researcher knows is marked, and the counts of the results are not repeated", async () => {
  const people = ["a", "b"].flatMap((condition) =>
    [1, 2, 3].map((value) => person(condition, { trust_1: value, trust_2: value, trust_3: 2 })),
  );
  const imported = setup("Quince", { a: [{ trust_1: 2 }] }, { imported: true, kind: "imported", asking: "unknown" });
  const results = resultsFor(dataset(await smallStudy(), people, [imported]));
  const gaps = methodsText(results)
    .join(" ")
    .match(/\[Fill in: [^\]]*\]/g)!
    .join(" ");

  for (const topic of ["ethics", "recruited", "paid", "preregistered", "funding and competing", "imported model"])
    expect(gaps).toContain(topic);
  expect(methodsOf(results).map(({ id }) => id)).toEqual([
    "participants",
    "design",
    "models",
    "analysis",
    "ethics",
    "availability",
    "funding",
  ]);
  expect(JSON.stringify(methodsOf(results)[0])).not.toMatch(/\d/);
});

test("no caveat reaches the reader with advice or ids", async () => {
  const settings = { temperature: 0.0001, maxTokens: 64, topK: 5 };
  const quirks = [
    { temperature: "rejected" },
    { temperature: "ignored" },
    { temperatureFloor: 0.01, system: "rejected", thinks: true, topK: false },
  ];
  const ofModels = quirks.flatMap((quirks) =>
    caveatsFor(modelSpec("openrouter:x/y", { quirks }), settings, { system: true, images: false }),
  );
  const pages = [
    page("one", [rating("first_id", { text: "Above {anchor}?" })], { screenOutIf: { item: "first_id", max: 1 } }),
    page("two", [
      rating("second_id"),
      rating("third_id", { showIf: { item: "first_id", min: 2 } }),
      rating("fourth_id", { text: "{anchor}", unsettled: "Draft" }),
    ]),
  ];
  const study = await studyOf(pages, { draws: [{ id: "anchor", values: [10, 90] }] });
  const [variant] = promptVariants(study.definition.models);
  const roles = [
    { id: "persona_id", system: "", columns: { first_id: "1" } },
    { id: "none", system: null },
  ];
  const ofStudy = [
    ...leftOutCaveats(study, "item"),
    ...differenceCaveats(study, { asking: "item", variant, images: false }),
    ...unsettledCaveats(study),
    ...screenRoles(study, roles).caveats,
  ];
  const caveats = [
    ...new Set([...ofModels, ...ofStudy].map(({ sentence }) => sentence)),
    samplingRefused("openrouter:x/y"),
  ];

  const said = caveatSentences([setup("Quince", {}, { caveats, requested: "openrouter:x/y" })]);

  expect([caveats.length, said.length]).toEqual([7 + 5 + 1, 13]);
  for (const sentence of said)
    expect(sentence).not.toMatch(/_id|openrouter|models file|settings\.\w|name one|unsettled|‹|--/);
  expect(said).toContain(
    "Quince reasons before it answers, and that reasoning counted towards its limit of 64 tokens.",
  );
});
