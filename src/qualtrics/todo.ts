// A conversion's notes as the study's to-do list.
import { groupBy } from "../base/group-by.js";
import type { TodoEntry } from "../study/schema/todo.js";
import type { Conversion } from "./conversion.js";
import type { Decision } from "./decisions.js";
import type { Link, StudyLinks } from "./links.js";
import { isQuestion, nameOf, type Subject, tagOf, titleOf } from "./notes.js";
import { itemsIn } from "./repair.js";
import { firstFew } from "./summary.js";
import type { QsfQuestion } from "./survey-file.js";

/** Participants never saw these kinds of question, so their words tell nothing. */
const UNSEEN = new Map([
  ["Timing", "Page timer"],
  ["Meta", "Browser details"],
]);

interface Line {
  kind: TodoEntry["kind"];
  text: string;
  subject: Subject;
}

export function todoList(conversion: Conversion, links: StudyLinks): TodoEntry[] {
  const { notes, decisions, survey } = conversion;
  const recorded = notes.withSubjects.flatMap(({ note: { kind, text }, subjects }) =>
    [...subjects].map((subject): Line => ({ kind: kind === "unsettled" ? "to settle" : kind, text, subject })),
  );
  const hasItems = (subject: Subject) => isQuestion(subject) && links.itemsOf(subject.QuestionID).length > 0;
  const gone = new Set(
    recorded.flatMap(({ kind, subject }) => (kind === "left out" && !hasItems(subject) ? subject : [])),
  );
  const isOnAnItem = ({ text, subject }: Line) =>
    links
      .to(subject)
      .flatMap(({ list, part }) => (list === "items" ? [part] : isQuestion(subject) ? [] : itemsIn(part)))
      .some(({ unsettled }) => String(unsettled).includes(text));
  const lines = [
    ...decisions.all.filter(({ answer }) => answer === null).map(openLine),
    ...recorded.filter((line) => {
      // How a question that is left out would have differed is nothing to do. A timer's limits do live on.
      if (line.kind !== "left out" && gone.has(line.subject) && !isTimer(line.subject)) return false;
      return line.kind !== "to settle" || !isOnAnItem(line);
    }),
  ];

  const tags = groupBy([...survey.questions.values()], tagOf);
  const named = (question: QsfQuestion) => {
    const isKnownByTag = tagOf(question) && tags.get(tagOf(question))?.every((one) => one === question || one.partOf);
    return UNSEEN.get(question.QuestionType) ?? titleOf(question, isKnownByTag ? undefined : nameOf(question));
  };
  return [...groupBy(lines, ({ kind, text }) => `${kind} ${text}`).values()].map((alike) => {
    const [{ kind, text }] = alike;
    const subjects = alike.map(({ subject }) => subject);
    const linked = subjects.flatMap((subject) => links.to(subject));
    const unplaced = subjects.filter((subject) => !hasItems(subject));
    const names = [...new Set(unplaced.map((one) => (isQuestion(one) ? named(one) : one.about)))];
    // Where the links lead to the things themselves, a few names are enough.
    const about = kind === "left out" || linked.length === 0 ? names.join("; ") : firstFew(names, "; ");
    const [setting] = subjects.flatMap((one) =>
      isQuestion(one) ? (conversion.consent.questions.has(one) ? "consent" : []) : (one.setting ?? []),
    );
    return {
      kind,
      about: about || undefined,
      text,
      items: idsIn(linked, "items"),
      pages: idsIn(linked, "pages"),
      setting,
    };
  });
}

const isTimer = (subject: Subject) => isQuestion(subject) && subject.QuestionType === "Timing";

function idsIn(links: Link[], wanted: Link["list"]): string[] | undefined {
  const ids = new Set(links.flatMap(({ list, part }) => (list === wanted ? String(part.id) : [])));
  return ids.size > 0 ? [...ids] : undefined;
}

function openLine({ question, options, applied, about: questions, holdsImport }: Decision): Line {
  const label = options.find(({ id }) => id === applied)?.label;
  const waiting = holdsImport ? " Until then, an import may be refused." : "";
  return {
    kind: "to settle",
    text: `${question} For now the answer is taken to be: ${label}. To decide, convert the survey again and answer this question.${waiting}`,
    subject: { about: "An open question", questions },
  };
}
