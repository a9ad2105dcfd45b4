// Checks that a converted study has every word that its Qualtrics survey showed, or says that it has not.
//
//   node scripts/check-conversion.mjs SURVEY.qsf FOLDER
//
// It shares no code with the converter, so that one mistake cannot hide in both.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { parse } from "yaml";

const valuesOf = (listOrObject) => Object.values(listOrObject || {}).filter((value) => value != null);
const isOn = (flag) => flag === true || flag === "true";

// Raised and lowered digits are words of their own, so that 4⁹⁹ is not 499. A sign is part of its number.
const WORD =
  /(?:(?<![\p{L}\p{N}%-])-)?\p{Nd}+(?:[.,]\p{Nd}+)*|[⁰¹²³⁴-⁹]+|[₀-₉]+|[\p{L}\p{M}]+|[\p{Sc}\p{No}\p{Extended_Pictographic}%<>=+≤≥±×]/gu;

/** The words with a space on each side. Case counts, and punctuation does not. */
function spaced(text) {
  const plain = text.normalize("NFC").replace(/[\p{Cf}\p{Variation_Selector}]/gu, "");
  return ` ${(plain.replaceAll("−", "-").match(WORD) ?? []).join(" ")} `;
}

const UNSEEN = /^(script|style|head|title|template|noscript|xml|iframe|video|audio)$/;
const HIDING = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)/i;
const OWN_LINE =
  /^(p|div|br|hr|li|ul|ol|dl|dt|dd|h\d|table|tr|td|th|caption|blockquote|pre|center|section|img|option|button|input)$/;
const SMALL_DIGITS = { sup: "⁰¹²³⁴⁵⁶⁷⁸⁹", sub: "₀₁₂₃₄₅₆₇₈₉" };

function visibleText(node) {
  if (node.nodeType === node.TEXT_NODE) return node.data.replace(/\s+/g, " ");
  if (node.nodeType !== node.ELEMENT_NODE) return "";
  const tag = node.localName.toLowerCase();
  if (UNSEEN.test(tag) || node.hasAttribute("hidden") || HIDING.test(node.getAttribute("style") ?? "")) return "";
  const text = [...node.childNodes].map(visibleText).join("");
  if (tag === "sup" || tag === "sub") return text.replace(/\d/g, (digit) => SMALL_DIGITS[tag][digit]);
  // A phrase's title appears under the mouse, and is checked as a line of its own.
  const hint = /^(span|abbr|acronym|dfn)$/.test(tag) && node.getAttribute("title")?.replace(/\s+/g, " ");
  if (hint) return `${text}\n${hint}\n`;
  return OWN_LINE.test(tag) ? `\n${text}\n` : text;
}

const { document } = parseHTML("<html><body></body></html>");
function linesOf(html) {
  const holder = document.createElement("div");
  holder.innerHTML = html;
  return visibleText(holder).split("\n");
}

const PIPE = /\$e\{(?:[^{}]|\{[^{}]*\})*\}|\$\{[^{}]*\}/g;

/** The runs of words that must stay together. Piped text may join the word next to it, so such an end has no space. */
function phrasesOf(html) {
  return linesOf(html).flatMap((line) =>
    line.split(PIPE).flatMap((part, index, parts) =>
      part.split(/(?<=[.?!:])\s+/).flatMap((sentence, place, sentences) => {
        let words = spaced(sentence);
        if (!words.trim()) return [];
        if (index > 0 && place === 0 && /^\S/.test(sentence)) words = words.trimStart();
        if (index < parts.length - 1 && place === sentences.length - 1 && /\S$/.test(sentence)) words = words.trimEnd();
        return [{ text: sentence.trim(), words }];
      }),
    ),
  );
}

/** The texts of one question, as [part, HTML]. A side-by-side question holds one more for each column. */
function textsOf(question) {
  const { QuestionType, Selector, Configuration, ChoiceGroups, AdditionalQuestions } = question;
  const displayed = (part, entries, order) =>
    (valuesOf(order).length ? valuesOf(order).map((id) => entries?.[id]) : valuesOf(entries)).map((entry) => [
      part,
      entry?.Display ?? (typeof entry === "string" ? entry : ""),
    ]);
  // Nobody sees these, and Qualtrics keeps the choices of a question's earlier type in the file.
  if (QuestionType === "Timing" || QuestionType === "Meta") return [];
  // A graphic "without text box" keeps the picture's name as its text.
  if (question.SubSelector === "WOTXB") return [];
  const text = ["text", question.QuestionText];
  if (QuestionType === "DB" || (QuestionType === "TE" && Selector !== "FORM")) return [text];
  const choices = displayed("choice", question.Choices, question.ChoiceOrder);
  return [
    text,
    // A bipolar row is written as "left:right".
    ...choices.flatMap(([part, html]) =>
      Selector === "Bipolar"
        ? linesOf(String(html)).flatMap((line) => line.split(":").map((end) => [part, end]))
        : [[part, html]],
    ),
    ...(QuestionType === "Matrix" ? displayed("answer", question.Answers, question.AnswerOrder) : []),
    ...displayed("label", question.Labels),
    ...displayed("column label", question.ColumnLabels),
    ...valuesOf(ChoiceGroups).flatMap((group) => (isOn(group.Options?.HideTitle) ? [] : [["group", group.GroupLabel]])),
    ...(isOn(Configuration?.NotApplicable) ? [["answer", Configuration.NotApplicableText ?? "Not Applicable"]] : []),
    ...valuesOf(AdditionalQuestions).flatMap((column) => [
      ["column", column.QuestionText],
      ...(column.Selector === "TE" && valuesOf(column.Answers).length < 2
        ? []
        : displayed("answer", column.Answers, column.AnswerOrder)),
    ]),
  ];
}

/** For each block that the flow names, the embedded data that may be set when it is reached. */
function fieldsByBlock(flow) {
  const reaching = new Map();
  const after = (before, step) => {
    if (step.ID) reaching.set(step.ID, [...new Set([...(reaching.get(step.ID) ?? []), ...before])]);
    const set = valuesOf(step.EmbeddedData).filter(({ Type, Value }) => Type !== "Recipient" && Value != null);
    const fields = [...before.filter(({ Field }) => !set.some((field) => field.Field === Field)), ...set];
    const children = valuesOf(step.Flow);
    if (step.Type === "BlockRandomizer" && children.length)
      return [...new Set(children.flatMap((child) => after(fields, child)))];
    const through = children.reduce(after, fields);
    return step.Type === "Branch" ? [...new Set([...fields, ...through])] : through;
  };
  flow.reduce(after, []);
  return reaching;
}

/** The questions in the blocks that the flow names, each with its texts and the values that are piped into those. */
function liveQuestions({ SurveyElements }) {
  const payloads = (kind) => SurveyElements.filter(({ Element }) => Element === kind).map(({ Payload }) => Payload);
  const inFlow = fieldsByBlock(payloads("FL"));
  const questions = new Map(payloads("SQ").map((question) => [question?.QuestionID, question]));
  const blocks = payloads("BL")
    .flatMap(valuesOf)
    .filter(({ ID, Type }) => inFlow.has(ID) && Type !== "Trash");

  return blocks.flatMap((block) => {
    const looping = block.Options?.Looping && block.Options.Looping !== "None";
    const rounds = looping ? valuesOf(block.Options.LoopingOptions?.Static) : [];
    const pipedInto = (html, seen) =>
      [...String(html).matchAll(/\$\{(e|lm):\/\/Field\/([^}]+)\}/g)].flatMap(([pipe, kind, name]) => {
        if (seen.has(pipe) || !linesOf(String(html)).join().includes(pipe)) return [];
        seen.add(pipe);
        const values =
          kind === "lm"
            ? rounds.map((round) => round[name])
            : inFlow.get(block.ID).flatMap(({ Field, Value }) => (Field === name ? [Value] : []));
        return values.flatMap((value) => [[`field ${name}`, value], ...pipedInto(value, seen)]);
      });
    return valuesOf(block.BlockElements).flatMap(({ QuestionID }) => {
      const question = QuestionID && questions.get(QuestionID);
      if (!question) return [];
      const own = textsOf(question);
      const seen = new Set();
      const texts = [...own, ...own.flatMap(([, html]) => pipedInto(html, seen))].filter(([, html]) => html != null);
      return [{ id: QuestionID, tag: question.DataExportTag, texts }];
    });
  });
}

const NOT_SHOWN = new Set([
  "id",
  "type",
  "scale",
  "unsettled",
  "showIf",
  "screenOutIf",
  "validIf",
  "analysis",
  "maxLength",
]);

const withoutMarkdown = (text) => text.replace(/\\([\p{P}\p{S}])|[*~]/gu, (_, escaped) => escaped ?? "");
/** The study writes a link's address after its words, where the survey hid it. */
const ADDRESS = /\((?:https?:|mailto:)(?:[^()\s]|\([^()\s]*\))*\)/g;
const PLACEHOLDER = /\{([^{}\s]+)\}/g;

/** Every text in a part of the study. A scale's point is shown beside its label, so "1 = Never" may be split in two. */
function textsIn(node, skipped = []) {
  if (node === null || typeof node !== "object") return node == null ? [] : [String(node)];
  const points = (typeof node.min === "number" ? valuesOf(node.labels) : []).flatMap((label, index) => {
    const point = node.min + index * (node.step ?? 1);
    return [`${point} ${label}`, `${point} = ${label}`, `${label} ${point}`];
  });
  const shown = Object.entries(node).filter(([key]) => !NOT_SHOWN.has(key) && !skipped.includes(key));
  return [...shown.flatMap(([, value]) => textsIn(value, skipped)), ...points];
}

/** The sets of values that fill placeholders together: a level's, a draw's or a loop round's. */
function fillingsIn(node) {
  if (node === null || typeof node !== "object") return [];
  const drawn = [node.levels, node.values, node.cases].flatMap(valuesOf);
  return [
    ...valuesOf(node.each),
    ...(node.vars ? [node.vars] : []),
    ...drawn.map((value) => ({ [node.id]: value.text ?? value.label ?? value.id ?? value })),
    ...Object.values(node).flatMap(fillingsIn),
  ].filter((filling) => typeof filling === "object");
}

/** Gives a function from texts to their words, in every way in which their placeholders can be filled. */
function wordingBy(fillings) {
  const known = new Map();
  const wordsOf = (line) => {
    if (known.has(line)) return known.get(line);
    known.set(line, ""); // A value may hold its own placeholder.
    const names = [...line.matchAll(PLACEHOLDER)].map(([, name]) => name);
    const fitting = fillings.filter((filling) => names.some((name) => Object.hasOwn(filling, name)));
    const filled = fitting.map((filling) => line.replace(PLACEHOLDER, (whole, name) => filling[name] ?? whole));
    const values = fitting.flatMap((filling) => names.map((name) => String(filling[name] ?? "")));
    const readings = new Set([line, ...filled].flatMap((text) => [text, text.replace(ADDRESS, "")]));
    const inner = values.filter((value) => value.includes("{")).map(wordsOf);
    known.set(line, [...[...readings].map((text) => spaced(withoutMarkdown(text))), ...inner].join("|"));
    return known.get(line);
  };
  return (texts) => [...new Set(texts.flatMap((text) => text.split("\n")))].map(wordsOf).join("|");
}

/**
 * Gives a look-up of a question's items, and of the wording in which its words must be. Where the map ties it to items,
 * that is those items and their page, so that a lost "Other" is not made up for by another question's. No id gives the
 * whole study.
 */
function wordingByQuestion(study, map) {
  const wordingOf = wordingBy(fillingsIn(study));
  // A value counts only where a placeholder shows it.
  const whole = wordingOf(textsIn(study, ["factors", "draws", "conditions", "each"]));
  const items = [];
  const visit = (node, page) => {
    if (node === null || typeof node !== "object") return;
    const around = node.groups ? textsIn(node, ["items"]) : page;
    for (const item of valuesOf(node.items)) {
      const texts = [...around, ...textsIn([item, study.scales?.[item.scale] ?? item.scale])];
      const pattern = String(item.id).replace(PLACEHOLDER, ".+");
      items.push({ item, id: new RegExp(`^${pattern}(_|$)`), exact: new RegExp(`^${pattern}$`), texts });
    }
    for (const child of Object.values(node)) visit(child, around);
  };
  visit(study.sections, []);

  const tied = new Map();
  for (const [variable, columns] of Object.entries(map.columns ?? {})) {
    const exact = items.filter((item) => item.exact.test(variable));
    const found = exact.length ? exact : items.filter((item) => item.id.test(variable));
    for (const id of JSON.stringify(columns).match(/QID[^_\W]+/g) ?? [])
      tied.set(id, new Set([...(tied.get(id) ?? []), ...found]));
  }
  return (id) => {
    const found = [...(tied.get(id) ?? [])];
    return {
      items: found.map(({ item }) => item),
      wording: found.length ? wordingOf(found.flatMap(({ texts }) => texts)) : whole,
    };
  };
}

/** Whether an entry's `about` names a question: by its id, or by its tag if that is the question's alone. */
function names(about = "", { id, tag }, questions) {
  const plain = (one) =>
    String(one ?? "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, 60);
  const isOwn = plain(tag) && questions.every((other) => other.id === id || plain(other.tag) !== plain(tag));
  return about
    .replace(/ “.*?”(?=;|$| and \d)/g, "")
    .split("; ")
    .some((name) => name === id || name.endsWith(`(${id})`) || (isOwn && name === plain(tag)));
}

/**
 * Takes the texts of the three files. `failures` are words lost from a question that no to-do entry or note names, and
 * `warnings` those lost from one that it names without saying that they are gone.
 */
export function lostWords({ survey, study, map }) {
  const read = (text) => parse(text, { maxAliasCount: -1 });
  // The to-do list quotes the survey, and participants do not see it.
  const { todo = [], ...shown } = read(study);
  const partsOf = wordingByQuestion(shown, read(map));
  const questions = liveQuestions(JSON.parse(survey.replace(/^\uFEFF/, "")));
  const result = { phrases: 0, failures: [], warnings: [] };
  for (const { id, tag, texts } of questions) {
    const { items, wording: own } = partsOf(id);
    const entries = todo.filter(
      (entry) =>
        names(entry.about, { id, tag }, questions) ||
        // The report's entry points at outcomes, and says nothing of their words.
        (entry.about !== "The report" && items.some((item) => entry.items?.includes(item.id))),
    );
    if (entries.some(({ kind }) => kind === "left out")) continue;
    const listed = [...entries.map(({ text }) => text), ...new Set(items.flatMap(({ unsettled }) => unsettled ?? []))];
    // The consent page has buttons of its own in place of the question's choices.
    const isConsent = listed.some((text) => text.includes("the consent page now"));
    for (const [part, html] of texts.filter(([part]) => !(isConsent && part === "choice"))) {
      // Logic may keep a field's value from this question, though not from every question.
      const wording = part.startsWith("field") ? partsOf().wording : own;
      const phrases = phrasesOf(String(html));
      const lost = phrases.filter(({ words }) => !wording.includes(words)).map(({ text }) => text);
      const loss = { question: `${tag} (${id})`, part, lost, html, listed };
      result.phrases += phrases.length;
      if (lost.length) result[listed.length ? "warnings" : "failures"].push(loss);
    }
  }
  return result;
}

export function checkConversion(surveyFile, folder) {
  const files = [surveyFile, join(folder, "study.yaml"), join(folder, "map.yaml")];
  const [survey, study, map] = files.map((file) => readFileSync(file, "utf8"));
  return lostWords({ survey, study, map });
}

if (process.argv[1] === import.meta.filename) {
  if (process.argv.length !== 4) {
    console.error("Usage: node scripts/check-conversion.mjs SURVEY.qsf FOLDER");
    process.exit(2);
  }
  const { phrases, failures, warnings } = checkConversion(process.argv[2], process.argv[3]);
  for (const [heading, losses] of [
    ["Lost, and the question is not in the list:", failures],
    ["Lost, and the question is listed for another reason:", warnings],
  ]) {
    if (losses.length) console.log(heading);
    for (const { question, part, lost } of losses) console.log(`- ${question}, ${part}: “${lost.join("”, “")}”`);
  }
  console.log(`Phrases checked: ${phrases}. Failures: ${failures.length}. Warnings: ${warnings.length}.`);
  process.exitCode = failures.length ? 1 : 0;
}
