import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { nextPage } from "../../src/instrument/flow.js";
import { defaultPresentation } from "../../src/instrument/presentation.js";
import {
  BREAK,
  block,
  branch,
  chose,
  converted,
  END,
  field,
  group,
  logic,
  pipe,
  randomiser,
  set,
  single,
  text,
} from "./surveys.js";

// Generated surveys are run twice: by the small interpreter of Qualtrics's flow below, and as converted studies.

function generated(seed: number) {
  const random = seededRandom(seed);
  const upTo = (count: number) => Math.floor(random() * count);
  const pick = (list) => list[upTo(list.length)];
  const some = (least: number, more: number, make) =>
    Array.from({ length: least + upTo(more + 1) }, (_, index) => make(index));
  let [count, lots] = [0, 0];
  const [tags, fields] = [[] as string[], [] as string[]];

  const expression = (): any => {
    if (fields.length > 0 && random() < 0.4)
      return field(pick(fields), pick(["x", "y"]), pick(["EqualTo", "NotEqualTo"]));
    const tag = pick(tags);
    if (random() < 0.2)
      return { LogicType: "Question", LeftOperand: `q://QID${tag}/QuestionDisplayed`, Operator: "Displayed" };
    return chose(tag, 1 + upTo(2), { Operator: pick(["Selected", "Selected", "NotSelected"]) });
  };
  const condition = () =>
    logic(expression(), ...some(0, 1, () => ({ ...expression(), Conjuction: pick(["And", "Or"]) })));

  function aBlock() {
    const own: string[] = [];
    const questions = some(1, 2, () => {
      const tag = `q${++count}`;
      const more: any = random() < 0.25 && tags.length > 0 ? { DisplayLogic: condition() } : {};
      const piped = fields.length > 0 && random() < 0.2 ? ` ${pipe(`e://Field/${pick(fields)}`)}.` : "";
      if (random() < 0.25) return text(tag, `Story ${tag}${piped}`, more);
      if (random() < 0.15)
        more.skip = [
          {
            Condition: pick(["Selected", "NotSelected"]),
            ChoiceLocator: `q://QID${tag}/SelectableChoice/1`,
            SkipToDestination: pick(["ENDOFBLOCK", "ENDOFSURVEY"]),
          },
        ];
      own.push(tag);
      // Few wordings, so that arms often share one.
      return single(tag, ["Yes", "No"], { QuestionText: `${pick(["Fair", "Good", "Warm", tag])}${piped}`, ...more });
    });
    tags.push(...own);
    return block(
      `b${count}`,
      questions.flatMap((question) => [question, BREAK]),
    );
  }

  function steps(depth: number): any[] {
    return some(1, 2, () => {
      const kind = depth > 1 ? 0 : random();
      if (kind < 0.4) return aBlock();
      if (kind < 0.6 && tags.length > 0)
        return branch(condition(), ...steps(depth + 1), ...(random() < 0.3 ? [END] : []));
      if (++lots > 3) return aBlock();
      const name = `f${++count}`;
      const shared =
        random() < 0.3
          ? block(`b${++count}`, [single(`s${count}`, ["Yes", "No"], { QuestionText: `Shared ${count}` })])
          : null;
      const arms = ["x", "y"].map((value) => {
        const own = steps(depth + 1);
        if (shared) own.splice(upTo(own.length + 1), 0, shared);
        return group(set({ [name]: value }), ...own);
      });
      fields.push(name);
      return randomiser(1, arms, `FL_${name}`);
    });
  }
  return [aBlock(), ...steps(0), ...steps(0)];
}

/** What someone reads in Qualtrics, who answers by `answerTo` and whose randomisers pick by the bits of `lots`. */
function readInQualtrics(flow, answerTo, lots: number): string {
  const [read, answers, fields] = [[] as string[], new Map(), new Map()];
  const passes = ({ LogicType, LeftOperand, Operator, RightOperand }) => {
    const [id, kind, choice] = LeftOperand.replace("q://", "").split("/");
    const isTrue =
      LogicType !== "Question"
        ? fields.get(id) === RightOperand
        : kind === "QuestionDisplayed"
          ? answers.has(id)
          : answers.get(id) === choice;
    return isTrue !== Operator.startsWith("Not");
  };
  const holds = (written) => {
    const { 0: first, 1: second } = written?.[0] ?? {};
    if (!second) return !first || passes(first);
    return second.Conjuction === "Or" ? passes(first) || passes(second) : passes(first) && passes(second);
  };
  let drawn = 0;
  const goesOn = (step): boolean => {
    if (step.Type === "BlockRandomizer") return goesOn(step.Flow[(lots >> drawn++) & 1]);
    for (const { Field, Value } of step.EmbeddedData ?? []) fields.set(Field, Value);
    for (const question of (step.questions ?? []).filter((one) => one !== BREAK)) {
      if (!holds(question.DisplayLogic)) continue;
      const words = question.QuestionText.replace(/\$\{e:..Field.(\w+)\}/, (_, name) => fields.get(name) ?? "");
      read.push(words);
      answers.set(question.QuestionID, answerTo(words));
      const [skip] = question.skip ?? [];
      if (
        skip &&
        passes({ LogicType: "Question", LeftOperand: skip.ChoiceLocator, Operator: skip.Condition, RightOperand: "" })
      )
        return skip.SkipToDestination === "ENDOFBLOCK";
    }
    return step.Type !== "EndSurvey" && (!holds(step.BranchLogic) || (step.Flow ?? []).every(goesOn));
  };
  flow.every(goesOn);
  return read.join(" | ");
}

function readInStudy(study, presentation, answerTo): string {
  const [read, answers] = [[] as string[], new Map()];
  for (
    let { page } = nextPage(study, presentation, answers, null);
    page;
    { page } = nextPage(study, presentation, answers, page.id)
  ) {
    read.push(page.text);
    for (const { leadIn, items } of page.groups) {
      read.push(leadIn, ...items.map(({ text }) => text));
      for (const item of items) answers.set(item.id, answerTo(item.text));
    }
  }
  return read.filter((words) => words && !words.startsWith("Thank you")).join(" | ");
}

/** Null where the conversion says that it changed the flow. */
async function differences(seed: number) {
  const flow = generated(seed);
  const { study, notes, errors } = await converted(flow, [], { accept: seed % 2 === 0 });
  expect(errors, `seed ${seed}`).toBeNull();
  if (
    notes.some(
      ({ kind, text, detail }) =>
        kind === "unsettled" || detail?.includes("is left out") || /different orders|several places|valid/.test(text),
    )
  )
    return null;
  const presentations = study.questionnaires.flatMap((asked) =>
    asked.draws
      .reduce(
        (ways, { id, values }) => ways.flatMap((way) => values.map((value) => new Map([...way, [id, value.id]]))),
        [new Map()],
      )
      .map((draws) => ({ ...defaultPresentation(asked), draws })),
  );
  return [0, 1, 2, 3].flatMap((person) => {
    const answerTo = (words: string) => (seededRandom(`${person} ${words}`)() < 0.5 ? "1" : "2");
    const original = new Set(Array.from({ length: 8 }, (_, lots) => readInQualtrics(flow, answerTo, lots)));
    const here = new Set(presentations.map((presentation) => readInStudy(study, presentation, answerTo)));
    return [
      ...[...original].filter((way) => !here.has(way)).map((way) => `seed ${seed}, only in Qualtrics: ${way}`),
      ...[...here].filter((way) => !original.has(way)).map((way) => `seed ${seed}, only in the study: ${way}`),
    ];
  });
}

async function sweep(from: number, length: number) {
  const found = [];
  for (let seed = from; seed < from + length; seed++) found.push(await differences(seed));
  expect(found.flatMap((lines) => lines ?? []).slice(0, 12)).toEqual([]);
  expect(found.filter(Boolean).length).toBeGreaterThan(0.8 * length);
}

test("people read the same texts in the same order as in Qualtrics, in every arm", () => sweep(0, 20));
test("so they do in many more surveys", { tags: "slow" }, () => sweep(100, 300));
