import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { questionnaire } from "../../src/instrument/questionnaire.js";
import { loadStudy } from "../../src/study/load.js";
import { definitionSchema } from "../../src/study/schema/definition.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { smallStudy } from "../support/study.js";

const STUDY = `id: tea
title: Tea
consent: You may stop.
debriefing: Thanks.
scales:
  liking: { max: 3, labels: [No, "", Yes] }
conditions:
  - { id: green, vars: { drink: green tea } }
  - { id: black, vars: { drink: black café tea } }
sections:
  - id: taste
    pages:
      - id: taste
        groups:
          - items:
              - id: like
                text: I like {drink}.
              - id: buy
                text: I would buy it.
scores:
  - id: liking
    items: [like, buy]
`;

const load = (text: string | Uint8Array, files = {}) => loadStudy(scratchFolder({ "study.yaml": text, ...files }));

test.each([
  [
    "a misspelt setting",
    "text: I would buy it.",
    "txet: I would buy it.",
    /study.yaml:19: .*txet: is not a known setting/,
  ],
  ["an unknown placeholder", "{drink}.", "{drnik}.", /study.yaml:17: .*\{drnik\} has no value in condition green/],
  ["an unquoted placeholder", "I like {drink}.", "{drink} is good", /study.yaml:17: .*Put quotes around/],
  ["a colon in a text", "I would buy it.", "Be honest: I would.", /study.yaml:19: .*Put quotes around/],
  [
    "a comma in a text in braces",
    "green tea }",
    "green tea }, label: Green, hot",
    /study.yaml:8: .*hot: .*before the comma/,
  ],
  ["a text that a # would cut short", "I would buy it.", "It is my #1 drink.", /study.yaml:19: .*would end at the #/],
  ["a line out of step", "  - { id: black", " - { id: black", /study.yaml:9: .*same column/],
  ["a score's unknown item", "[like, buy]", "[like, sell]", /study.yaml:22: .*there is no item sell/],
  ["an item id used twice", "id: buy", "id: like", /study.yaml:18: .*another item has the id like/],
  ["a condition used twice", "id: black", "id: green", /study.yaml:9: .*green is used twice/],
  ["too few labels", '[No, "", Yes]', "[No, Yes]", /study.yaml:6: .*one label for each point/],
  ["a key written twice", "title: Tea", "title: Tea\ntitle: Coffee", /study.yaml:3: .*merge the two/],
  [
    "a wording for no condition",
    "I would buy it.",
    "{ default: Yes, oolong: No }",
    /study.yaml:19: .*oolong: is not a condition/,
  ],
  ["a placeholder defined by itself", "green tea", '"{drink}"', /study.yaml:8: .*defined by itself/],
  [
    "a missing picture",
    "        groups:",
    "        image: { file: cup.png, alt: A cup }\n        groups:",
    /study.yaml:14: .*no such file/,
  ],
  [
    "a picture outside the folder",
    "        groups:",
    "        image: { file: ../cup.png, alt: A cup }\n        groups:",
    /outside the study's folder/,
  ],
])("%s is refused with its line and cause", async (_name, right, wrong, message) => {
  await expect(load(STUDY.replace(right, wrong))).rejects.toThrow(message);
});

test.each([
  ["comments after values", STUDY.replace("buy it.", "buy it. # 1 of 2").replace("id: tea", "id: tea #short")],
  ["Windows line ends and a byte order mark", Buffer.from(`\uFEFF${STUDY.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\uFEFF${STUDY}`, "utf16le")],
])("a file saved with %s is the same study", async (_name, bytes) => {
  expect((await load(bytes)).revision).toBe((await load(STUDY)).revision);
});

test("a file in a legacy encoding is refused at the line that shows it", async () => {
  await expect(load(Buffer.from(STUDY, "latin1"))).rejects.toThrow(/study.yaml:9: .*UTF-8/);
});

test("each condition gets its own wording", async () => {
  const study = await load(STUDY);
  expect(questionnaire(study, "black").items.get("like")?.item.text).toBe("I like black café tea.");
});

test("a stored definition parses to itself", async () => {
  const { definition } = await loadStudy("pma");
  expect(definitionSchema.parse(JSON.parse(JSON.stringify(definition)))).toEqual(definition);
});

test("mending the consent or a scoring key keeps the instrument version, and rewording an item does not", async () => {
  const original = await load(STUDY);
  const consent = await load(STUDY.replace("You may stop.", "You may stop at once."));
  const key = await load(STUDY.replace("- id: buy", "- id: buy\n                reverse: true"));
  const reworded = await load(STUDY.replace("I would buy", "I might buy"));

  expect([consent.version, key.version]).toEqual([original.version, original.version]);
  expect(consent.consentVersion).not.toBe(original.consentVersion);
  expect(key.analysisVersion).not.toBe(original.analysisVersion);
  expect(reworded.version).not.toBe(original.version);
});

test("a picture counts in the version by its bytes, not its name", async () => {
  const picture = (name: string) => readFileSync(`survey-definitions/pma/pictures/${name}.png`);
  const versionWith = async (file: string, bytes: Buffer) =>
    (await smallStudy({ introduction: { image: { file, alt: "A guide" } } }, { [file]: bytes })).version;

  const original = await versionWith("a.png", picture("nao"));

  expect(await versionWith("b.png", picture("nao"))).toBe(original);
  expect(await versionWith("a.png", picture("andy"))).not.toBe(original);
});

test("check exits 1 with the place of the fault and no stack trace", async () => {
  const folder = scratchFolder({ "study.yaml": STUDY.replace("[like, buy]", "[like, sell]") });
  const { code, stderr } = await twinpanel(["check", folder]);
  expect([code, stderr]).toEqual([1, `${folder}/study.yaml:22: scores[0].items[1]: there is no item sell\n`]);
});

test("a file named in capitals, or with accents stored apart from their letters, is the same study", async () => {
  const text = STUDY.replaceAll(/text: (["']?)/g, "text: $1Café ");
  const folder = scratchFolder({ "study.yaml": text, "OTHER.YAML": text.normalize("NFD") });

  const [composed, apart] = [await loadStudy(folder), await loadStudy(`${folder}/OTHER.YAML`)];

  expect(apart.items[0]?.text).toMatch(/^Caf\u00e9 /);
  expect(apart.version).toBe(composed.version);
});
