import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lostWords } from "../../scripts/check-conversion.mjs";
import {
  AGREEMENT,
  block,
  converted,
  numbered,
  pipe,
  qsf,
  question,
  randomiser,
  set,
  single,
  text,
} from "./surveys.js";

const FLOW = [
  randomiser(1, [set({ driver: "a tired robot" }), set({ driver: "a cheerful nurse" })]),
  block("Main", [
    text(
      "story",
      `<p>The bus is driven by ${pipe("e://Field/driver")}.</p><p>It is not late, and costs $4<sup>99</sup> or 3.50.</p>
       <p style="display: none">Hidden words</p><script>scripted()</script><style>p { color: red }</style>`,
    ),
    single("seat", ["Window", "Aisle", "Elsewhere"]),
    single("stop", ["Market", "School", "Elsewhere"]),
    question("ride", "Matrix", "Likert", {
      ...{ SubSelector: "SingleAnswer", Choices: numbered(["Comfort", "Price"]), Answers: numbered(["1", "2", "3"]) },
      ColumnLabels: [{ Display: "Dreadful" }, { Display: "Splendid" }],
    }),
    question("gift", "Slider", "HSLIDER", {
      ...{ Choices: numbered(["Amount"]), Labels: numbered(["Nothing", "Everything"]) },
      Configuration: { CSSliderMin: 0, CSSliderMax: 10, NotApplicable: true, NotApplicableText: "I never give" },
    }),
    single("fair", AGREEMENT, { RecodeValues: { 1: "10", 2: "20", 3: "30", 4: "40", 5: "50" } }),
  ]),
  block("Lines", [single("line", AGREEMENT, { QuestionText: `${pipe("lm://Field/1")} is good.` })], {
    Looping: "Static",
    LoopingOptions: { Static: { 1: { 1: "The harbour line" }, 2: { 1: "The airport line" } } },
  }),
];

async function start() {
  const { folder, studyFile, mapFile } = await converted(FLOW, [], { accept: true });
  const [study, map] = [studyFile, mapFile].map((file) => readFileSync(file, "utf8"));
  const after = (words: string | RegExp, others: string) => {
    expect(study).toMatch(words);
    return lostWords({ survey: qsf(FLOW), study: study.replace(words, others), map });
  };
  return { folder, studyFile, study, map, after };
}

test("words that are deleted, moved or changed in a converted study are found", async () => {
  const { after } = await start();
  expect(after("Window", "Window")).toMatchObject({ failures: [], warnings: [] });
  for (const [words, others, tag, lost] of [
    ["is not late", "is late", "story", "It is not late, and costs $4⁹⁹ or 3.50."],
    ["It is not", "Is It not", "story", "It is not late, and costs $4⁹⁹ or 3.50."],
    ["4⁹⁹", "499", "story", "It is not late, and costs $4⁹⁹ or 3.50."],
    ["3.50", "3.5", "story", "It is not late, and costs $4⁹⁹ or 3.50."],
    [/a tired robot/g, "a robot", "story", "a tired robot"],
    ["label: Elsewhere", "label: Else", "seat", "Elsewhere"],
    ["Comfort", "Ease", "ride", "Comfort"],
    ["Splendid", '""', "ride", "Splendid"],
    ["Everything", '""', "gift", "Everything"],
    ["I never give", "No", "gift", "I never give"],
    ["The airport line", "The line", "line", "The airport line"],
  ])
    expect(after(words, others).failures, String(words)).toMatchObject([
      { question: `${tag} (QID${tag})`, lost: [lost] },
    ]);
});

test("a question that is listed for its codes gives a warning, and one that is listed as left out gives nothing", async () => {
  const { after, study, map } = await start();
  const { failures, warnings } = after("Text of fair", "Text");
  expect(failures).toEqual([]);
  expect(warnings).toMatchObject([{ question: "fair (QIDfair)", lost: ["Text of fair"] }]);
  const listed = study
    .replace("Text of fair", "Text")
    .replace("\ntodo:\n", "$&  - { kind: left out, about: fair “Text of fair”, text: Add it. }\n");
  expect(lostWords({ survey: qsf(FLOW), study: listed, map })).toMatchObject({ failures: [], warnings: [] });
});

test("the command names the loss and fails, though the words stand in a comment", async () => {
  const { folder, studyFile, study } = await start();
  writeFileSync(join(folder, "survey.qsf"), qsf(FLOW));
  writeFileSync(studyFile, `# Aisle\n${study.replace("Aisle", "Door")}`);
  const script = join(import.meta.dirname, "../../scripts/check-conversion.mjs");
  const { status, stdout } = spawnSync(process.execPath, [script, "survey.qsf", "."], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(stdout).toContain("- seat (QIDseat), choice: “Aisle”");
  expect(status).toBe(1);
});
