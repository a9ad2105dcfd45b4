import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { translationOf } from "../../src/study/languages/editions.js";
import { tagOfCode } from "../../src/study/languages/qualtrics-codes.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { AGREEMENT, block, converted, numbered, pipe, qsf, question, randomiser, single, text } from "./surveys.js";

const spanish = (QuestionText, labels = [], more = {}) => ({
  Language: { "ES-ES": { QuestionText, Choices: numbered(labels), ...more } },
});
const asked = (tag, QuestionText, labels, ...translation) =>
  single(tag, labels, { QuestionText, ...spanish(...translation) });

async function inSpanish(flow, further = []) {
  const made = await converted(flow, further);
  const { texts, edition } = translationOf(made.study, "es-ES");
  return { ...made, edition, of: Object.fromEntries(texts.map(({ source, translation }) => [source, translation])) };
}

test("Qualtrics's codes become tags", () => {
  const codes = ["ES-ES", "PT-BR", "ZH-S", "ZH-T", "SQI", "EN", "EN-PAK", "no such"];
  expect(codes.map(tagOfCode)).toEqual(["es-ES", "pt-BR", "zh-Hans", "zh-Hant", "sq", "en", null, null]);
});

test("texts that are cut, joined, filled in or made a scale keep their translations", async () => {
  const answer = pipe("q://QIDpet/ChoiceGroup/SelectedChoices");
  const rows = {
    QuestionText: "Rate these.",
    Choices: numbered(["Soft", "Loud"]),
    Answers: numbered(AGREEMENT),
    ...spanish("Valore.", ["Suave", "Ruidoso"], { Answers: numbered(["Nada", "Poco", "Neutro", "Algo", "Mucho"]) }),
  };
  const { study, of } = await inSpanish([
    block("one", [
      { ...text("hello", "<b>Hello</b>"), ...spanish("<b>Hola</b>") },
      { ...text("more", "Read on."), ...spanish("Siga.") },
      asked("pet", "<p>About pets.</p><p>Which?</p>", ["Cat", "Dog"], "<p>Mascotas.</p><p>¿Cuál?</p>", [
        "Gato",
        "Perro",
      ]),
    ]),
    block("two", [
      asked("why", `Is your ${answer} old?`, ["Yes", "No"], `<p>Su ${answer}:</p><p>¿es viejo?</p>`, ["Sí", "No"]),
      question("rows", "Matrix", "Likert", rows),
    ]),
  ]);
  expect(study.definition.languages).toEqual(["en", "es-ES"]);
  expect(of).toMatchObject({
    "**Hello**\n\nRead on.": "**Hola**\n\nSiga.",
    "About pets.": "Mascotas.",
    "Which?": "¿Cuál?",
    "Is your {pet_answer} old?": "Su {pet_answer}:\n\n¿es viejo?",
    "Rate these.": "Valore.",
    ...{ Dog: "Perro", No: "No", Loud: "Ruidoso", "Strongly disagree": "Nada", "Strongly agree": "Mucho" },
  });
});

test("the words in which arms differ are paired with the text around them", async () => {
  const arm = (tag, ours, theirs) => block(tag, [asked(tag, ours, ["Yes", "No"], theirs, ["Sí", "No"])]);
  const start = "Think of your own street. Would you like to have more";
  const { edition } = await converted(
    [
      randomiser(1, [
        arm("a", `${start} cats`, "Piense en su propia calle. ¿Quiere tener más gatos en ella?"),
        arm("b", `${start} dogs`, "Piense en su propia calle. ¿Quiere tener más perros en ella?"),
      ]),
    ],
    [],
    { decided: { "similar-questions": "together" } },
  ).then(({ study }) => translationOf(study, "es-ES"));
  expect(edition.items).toHaveLength(1);
  expect(edition.questionnaires.map(({ items }) => [...items.values()][0].item.text.replace(/ +/g, " "))).toEqual([
    "Piense en su propia calle. ¿Quiere tener más gatos en ella?",
    "Piense en su propia calle. ¿Quiere tener más perros en ella?",
  ]);
});

test("what is untranslated in part, cut otherwise or has lost its piped text stays empty, and is counted", async () => {
  const answer = pipe("q://QIDpet/ChoiceGroup/SelectedChoices");
  const { of, todo } = await inSpanish([
    block("one", [
      { ...text("hello", "Hello"), ...spanish("Hola") },
      text("more", "Read on."),
      asked("pet", "Which?", ["Cat", "Dog"], "¿Cuál?", ["Gato", ""]),
    ]),
    block("two", [asked("old", `Is ${answer} old?`, ["Cat", "Dog"], "¿Es viejo?")]),
    block("three", [asked("cut", "<p>First.</p><p>Second?</p>", ["Cat", "Dog"], "Primero. ¿Segundo?")]),
  ]);
  const empty = ["Hello\n\nRead on.", "Dog", "Is {pet_answer} old?", "First.", "Second?"];
  expect(of).toMatchObject({ Cat: "Gato", "Which?": "¿Cuál?", ...Object.fromEntries(empty.map((one) => [one, ""])) });
  // Besides those seven, the study has a title, a consent text and a debriefing.
  expect(todo.find(({ about }) => about === "Spanish (Spain)").text).toContain("2 of the study's 10 texts");
});

test("two translations of one text are reported, and hold the language back", async () => {
  const other = (tag, word) => asked(tag, `Question ${tag}`, ["Cat", "Other"], `Pregunta ${tag}`, ["Gato", word]);
  const { study, todo, folder } = await inSpanish([
    block("one", [other("a", "Otra"), other("b", "Otro"), other("c", "Otro")]),
  ]);
  expect(todo.map(({ text }) => text).join()).toContain(
    "1 text had different translations in different places: “Other”",
  );
  expect(study.definition.translations["es-ES"]).toContainEqual({
    source: "Other",
    translation: "Otro",
    changed: true,
  });
  expect(readFileSync(join(folder, "translations/es-ES.csv"), "utf8")).toContain("Qualtrics had: Otra");
});

test("a language that was switched off is listed, and not added", async () => {
  const options = { Element: "SO", Payload: { AvailableLanguages: { EN: [] } } };
  const { study, todo } = await converted([block("one", [asked("a", "Which?", ["Cat", "Dog"], "¿Cuál?")])], [options]);
  expect(study.definition.languages).toBeUndefined();
  expect(todo.find(({ about }) => about === "The language ES-ES").text).toContain("switched off");
});

test("converting again replaces a sheet only while nobody has worked on it", async () => {
  const cwd = scratchFolder({ "s.qsf": qsf([block("one", [asked("a", "Which?", ["Cat", "Dog"], "¿Cuál?")])]) });
  const init = () => twinpanel(["init", "pets", "--from", "s.qsf", "--accept"], { cwd });
  await init();
  expect((await init()).stderr).toBe("");
  appendFileSync(join(cwd, "pets/translations/es-ES.csv"), "Cat,Gato,,\r\n");
  expect((await init()).stderr).toContain("es-ES.csv has been edited");
});
