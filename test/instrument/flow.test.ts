import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { exposureOf, nextPage, pagesShown } from "../../src/instrument/flow.js";
import { decodeDetails, drawPresentation, encodeDetails } from "../../src/instrument/presentation.js";
import { itemsOf } from "../../src/instrument/questionnaire.js";
import { storyOf } from "../../src/instrument/story.js";
import { choice, options, page, rating, studyOf } from "./instruments.js";

const draw = (study, seed = 0, condition = 0) => drawPresentation(study.questionnaires[condition], seededRandom(seed));
const known = (answers) => new Map(Object.entries(answers));

/** Steps through the study, and checks on the way that both ways of going through it agree. */
function journey(study, answers = {}, { unknown = [], presentation = draw(study) } = {}) {
  const pages = [];
  for (;;) {
    const next = nextPage(study, presentation, known(answers), pages.at(-1)?.id ?? null, new Set(unknown));
    if (next.page) pages.push(next.page);
    else {
      expect([...pagesShown(study, presentation, known(answers), new Set(unknown))]).toEqual(pages);
      return { pages, ending: next.ending, items: pages.flatMap(itemsOf).map(({ id }) => id) };
    }
  }
}

const owns = choice("owns", ["yes", "no"]);
const ifOwns = { item: "owns", oneOf: ["yes"] };
const levels = (...ids) => ids.map((id) => ({ id }));
const factors = [
  { id: "agent", levels: ["nurse", "robot"].map((id) => ({ id, vars: { agent: `A ${id}` } })) },
  { id: "harm", levels: levels("mild", "severe") },
];

describe("factors", () => {
  test("are crossed into conditions, and a text can be written for a level or for one cell", async () => {
    const text = { mild: "{agent} slips.", severe: "{agent} kills.", robot_severe: "It kills." };
    const study = await studyOf([page("story", [rating("blame")], { text })], { factors });
    expect(study.conditions.map(({ id }) => id)).toEqual(["nurse_mild", "nurse_severe", "robot_mild", "robot_severe"]);
    expect(study.conditions[2].levels).toEqual({ agent: "robot", harm: "mild" });
    expect(study.questionnaires.map(({ pages }) => pages.get("story").text)).toEqual([
      "A nurse slips.",
      "A nurse kills.",
      "A robot slips.",
      "It kills.",
    ]);
  });

  test("can hide an item", async () => {
    const items = [rating("blame"), rating("reset", { showIf: { factor: "agent", oneOf: ["robot"] } })];
    const study = await studyOf([page("one", items)], { factors });
    const seen = [0, 2].map((condition) => journey(study, {}, { presentation: draw(study, 0, condition) }).items);
    expect(seen).toEqual([["blame"], ["blame", "reset"]]);
  });
});

describe("branches", () => {
  const branching = () =>
    studyOf([
      page("one", [owns, choice("kind", ["cat", "dog"], { showIf: ifOwns }), rating("likes")], { text: "Pets." }),
      page("dogs", [rating("walks")], { showIf: { item: "kind", oneOf: ["dog"] } }),
      page("others", [rating("wish")], { showIf: { not: ifOwns } }),
      page("last", [rating("mood")]),
    ]);

  test("follow the answers, and a follow-up on the same page gets a page of its own", async () => {
    const study = await branching();
    const owner = journey(study, { owns: "yes", kind: "dog" });
    expect(owner.items).toEqual(["owns", "kind", "likes", "walks", "mood"]);
    expect(owner.pages.slice(0, 2).map(({ id, text }) => [id, text])).toEqual([
      ["one", "Pets."],
      ["one-2", "Pets."],
    ]);
    expect(journey(study, { owns: "no" }).items).toEqual(["owns", "likes", "wish", "mood"]);
  });

  test("behind an unknown answer are never guessed, however far behind", async () => {
    const study = await branching();
    expect(journey(study, {}, { unknown: ["owns"] }).items).toEqual(["owns", "likes", "mood"]);
    const unreadable = exposureOf(study, draw(study), known({}), new Set(["owns"]));
    const skipped = exposureOf(study, draw(study), known({}));
    const ids = ["kind", "walks", "wish", "mood"];
    expect(ids.map(unreadable)).toEqual(["undecided", "undecided", "undecided", "shown"]);
    expect(ids.map(skipped)).toEqual(["not_shown", "not_shown", "shown", "shown"]);
  });

  test("can test ticks, ranks, ranges, non-answers and demographics", async () => {
    const rules = {
      ticked: { item: "uses", oneOf: ["b"] },
      first: { item: "order", oneOf: ["y"] },
      near: { item: "order_x", max: 2 },
      unsure: { item: "warm", oneOf: ["dk"] },
      rated: { item: "warm", answered: true },
      either: {
        any: [
          { item: "age", min: 65 },
          {
            all: [
              { item: "age", max: 20 },
              { item: "warm", min: 1 },
            ],
          },
        ],
      },
    };
    const study = await studyOf(
      [
        page("one", [
          rating("uses", { type: "multiple", options: options("a", "b") }),
          rating("order", { type: "ranking", options: options("x", "y", "z") }),
          rating("warm", { nonAnswers: options("dk") }),
        ]),
        page(
          "two",
          Object.entries(rules).map(([id, showIf]) => rating(id, { showIf })),
        ),
      ],
      { demographics: [rating("age", { type: "number" })] },
    );
    const after = (answers) => journey(study, answers).items.slice(3);
    expect(after({ uses_b: "1", order_y: 1, order_x: 3, warm_nonanswer: "dk", age: 18 })).toEqual([
      "ticked",
      "first",
      "unsure",
    ]);
    expect(after({ uses_b: "0", order_y: 3, order_x: 2, warm: 1, age: 18 })).toEqual(["near", "rated", "either"]);
  });

  test("can screen someone out midway", async () => {
    const study = await studyOf([
      page("one", [owns], { screenOutIf: { not: ifOwns } }),
      page("two", [rating("likes")]),
    ]);
    expect(journey(study, { owns: "no" })).toMatchObject({ items: ["owns"], ending: "screened_out" });
    expect(journey(study, { owns: "yes" })).toMatchObject({ items: ["owns", "likes"], ending: "complete" });
    expect(journey(study, {}, { unknown: ["owns"] })).toMatchObject({ items: ["owns"], ending: "undecided" });
    expect(exposureOf(study, draw(study), known({}), new Set(["owns"]))("likes")).toBe("undecided");
  });

  test.each([
    [{ item: "later", oneOf: [1] }, "showIf.item: later has not been answered by then"],
    [{ item: "own", oneOf: ["yes"] }, "showIf.item: there is no item own"],
    [{ item: "owns", oneOf: ["maybe"] }, 'showIf.oneOf: "maybe" is not an answer to owns'],
    [{ not: { item: "likes", min: 6 } }, "showIf.not.min: no answer to likes lies in this range"],
    [{ item: "owns", min: 1 }, "owns is no number"],
    [{ item: "owns" }, "needs one test"],
    [{ factor: "agent", oneOf: ["drone"] }, 'agent has no "drone", only nurse, robot'],
    [{ draw: "price", oneOf: [1] }, "there is no draw price"],
  ])("the rule %j is refused at its place", async (showIf, message) => {
    const pages = [page("one", [owns, rating("likes")]), page("two", [rating("asked", { showIf }), rating("later")])];
    await expect(studyOf(pages, { factors })).rejects.toThrow(message);
  });

  test("a rule on a page that a shuffle may put later is refused, but not inside one block", async () => {
    const pages = [page("one", [owns]), page("two", [rating("likes")], { showIf: ifOwns })];
    await expect(studyOf([], { sections: [{ id: "all", shuffle: true, pages }] })).rejects.toThrow(
      "owns may come later",
    );
    const sections = [
      { id: "pets", pages },
      { id: "rest", pages: [page("three", [rating("mood")])] },
    ];
    const study = await studyOf([], { sections: [{ id: "all", shuffle: true, sections }] });
    const orders = new Set(Array.from({ length: 30 }, (_, seed) => draw(study, seed).pages.join()));
    expect([...orders].sort()).toEqual(["one,two,three", "three,one,two"]);
  });
});

test("a passage, a case and an order can each depend on answers or on a factor", async () => {
  const groups = [
    { items: [rating("why", { type: "text" })] },
    { leadIn: "You spoke of {theme}.", showIf: { item: "why", answered: true } },
    { items: [rating("sure")] },
  ];
  const pages = [{ id: "one", groups }, page("two", [rating("mood")])];
  const study = await studyOf([], {
    factors,
    draws: [
      { id: "theme", cases: [{ if: { item: "why", contains: "Cost" }, text: "money" }], otherwise: "other things" },
    ],
    sections: [{ id: "main", order: { robot: ["two", "one"] }, pages }],
  });
  const passage = (why) => journey(study, { why }).pages[1].groups[0].leadIn;
  expect(["It costs", "Taste"].map(passage)).toEqual(["You spoke of money.", "You spoke of other things."]);
  expect(journey(study, {}, { unknown: ["why"] }).items).toEqual(["why", "mood"]);
  expect(journey(study, {}, { presentation: draw(study, 0, 2) }).items).toEqual(["mood", "why", "sure"]);
});

describe("quotes", () => {
  const pages = [
    page("one", [owns, rating("name", { type: "text" })]),
    page("two", [rating("likes", { text: "{you}: {pet}" })]),
  ];
  const draws = [
    { id: "pet", answer: "name" },
    { id: "you", answer: "owns", texts: { yes: "You keep {pet}", no: "You keep none" } },
  ];
  const asked = (study, answers) => itemsOf(journey(study, answers).pages[1])[0].text;

  test("repeat an answer or choose a wording, and what was typed stays text", async () => {
    const study = await studyOf(pages, { draws });
    expect(asked(study, { owns: "no", name: "{you} $& *Rex*" })).toBe("You keep none: {you} $& *Rex*");
    expect(asked(study, { owns: "yes", name: "{you}" })).toBe("You keep {you}: {you}");
    expect(asked(await studyOf(pages, { draws, markdown: true }), { owns: "no", name: "*Rex*" })).toBe(
      "You keep none: \\*Rex\\*",
    );
    expect(journey(study, { owns: "yes" }, { unknown: ["name"] }).items).toEqual(["owns", "name"]);
  });

  describe("say their otherwise where there is nothing to quote", () => {
    const nonAnswers = [{ id: "unsure", label: "Don't know" }];
    const offered = [...options("cook"), { id: "other", label: "Other", specify: true }];
    const studyWith = (item, draw = {}) =>
      studyOf([page("one", [rating("job", item)]), page("two", [rating("stress", { text: "Is {work} hard?" })])], {
        draws: [{ id: "work", answer: "job", otherwise: "your job", ...draw }],
      });

    test.each([
      { type: "text" },
      { type: "number" },
      { type: "slider" },
      {},
      { type: "ranking", options: options("a", "b") },
    ])("after a non-answer to %j", async (item) => {
      expect(asked(await studyWith({ ...item, nonAnswers }), { job_nonanswer: "unsure" })).toBe("Is your job hard?");
    });

    test.each([
      ["choice", { job: "other" }, { job: "cook" }],
      ["multiple", { job_other: "1", job_cook: "0" }, { job_other: "0", job_cook: "1" }],
    ])("after a %s item was skipped, or its Other left empty", async (type, other, cook) => {
      const study = await studyWith({ type, options: offered, nonAnswers, required: false });
      for (const answers of [{}, { job_nonanswer: "unsure" }, other])
        expect(asked(study, answers)).toBe("Is your job hard?");
      expect(asked(study, { ...other, job_other_text: "mining" })).toBe("Is mining hard?");
      expect(asked(study, cook)).toBe("Is Label cook hard?");
    });

    test("unless texts or cases name the non-answer", async () => {
      const item = { type: "choice", options: offered, nonAnswers };
      const unsure = { job_nonanswer: "unsure" };
      const cases = [{ if: { item: "job", oneOf: ["unsure"] }, text: "life" }];
      expect(asked(await studyWith(item, { texts: { cook: "cooking" } }), unsure)).toBe("Is your job hard?");
      expect(asked(await studyWith(item, { texts: { unsure: "life" } }), unsure)).toBe("Is life hard?");
      expect(asked(await studyWith(item, { answer: undefined, cases }), unsure)).toBe("Is life hard?");
    });

    test("so an item with non-answers cannot be quoted without one", async () => {
      await expect(studyWith({ type: "text", nonAnswers }, { otherwise: undefined })).rejects.toThrow(
        "quotes job, which not everyone answers. Give {work} an otherwise",
      );
    });
  });

  test("that could leave a gap in a text are refused", async () => {
    const optional = [page("one", [owns, rating("name", { type: "text", required: false })]), pages[1]];
    await expect(studyOf(optional, { draws })).rejects.toThrow("quotes name, which not everyone answers");
    await expect(studyOf(pages.toReversed(), { draws })).rejects.toThrow("has not been answered by then");
    const partial = [draws[0], { ...draws[1], texts: { yes: "Yes" } }];
    await expect(studyOf(pages, { draws: partial })).rejects.toThrow("has no text for some answers to owns");
  });
});

describe("chance", () => {
  const SEEDS = Array.from({ length: 3000 }, (_, seed) => seed);
  /** Four binomial standard errors. */
  const expectShare = (hits, p) =>
    expect(Math.abs(hits.length / SEEDS.length - p)).toBeLessThan(4 * Math.sqrt((p * (1 - p)) / SEEDS.length));

  test("draws follow their weights, afresh for each row, and `unlike` never repeats one", async () => {
    const draws = [
      { id: "left", values: [{ id: "tea", weight: 2 }, "milk", "rum"] },
      { id: "right", values: ["tea", "milk", "rum"], unlike: ["left"] },
    ];
    const pages = [page("p{n}", [rating("pick{n}", { text: "{left} or {right}?" })])];
    const study = await studyOf([], { sections: [{ id: "tasks", each: [{ n: 1 }, { n: 2 }], draws, pages }] });
    const drawn = SEEDS.map((seed) => draw(study, seed).draws);
    expectShare(
      drawn.filter((values) => values.get("left_1") === "tea"),
      1 / 2,
    );
    expectShare(
      drawn.filter((values) => values.get("left_1") === values.get("left_2")),
      1 / 4 + 2 / 16,
    );
    expect(drawn.filter((values) => values.get("left_2") === values.get("right_2"))).toEqual([]);
    expect(itemsOf(journey(study).pages[1])[0].text).toBe(`${drawn[0].get("left_2")} or ${drawn[0].get("right_2")}?`);
  });

  test("shuffles are even, keep what is fixed in place, and come back from the store as drawn", async () => {
    const pet = choice("pet", [], {
      shuffle: true,
      options: [...options("a", "b", "c"), { id: "none", label: "None", fixed: true }],
    });
    const items = [rating("first", { fixed: true }), pet, rating("likes")];
    const study = await studyOf([{ id: "one", groups: [{ shuffle: true, items }] }]);
    const shown = SEEDS.map((seed) => {
      const presentation = draw(study, seed);
      const stored = { ...presentation, ...decodeDetails(encodeDetails(presentation)) };
      const seen = itemsOf(nextPage(study, stored, known({}), null).page);
      return [seen, seen.find(({ id }) => id === "pet").options].map((parts) => parts.map(({ id }) => id).join());
    });
    expect(new Set(shown.map(([order]) => order))).toEqual(new Set(["first,pet,likes", "first,likes,pet"]));
    expect(shown.filter(([, order]) => !order.endsWith("none"))).toEqual([]);
    expectShare(
      shown.filter(([, order]) => order === "a,b,c,none"),
      1 / 6,
    );
  });
});

test("a rule, a shuffle, a draw, a non-answer and Markdown each make another instrument version", async () => {
  const study = (item = {}, changes = {}) =>
    studyOf([page("one", [owns]), page("two", [choice("kind", ["a", "b"], item)])], changes);
  const studies = await Promise.all([
    study(),
    study({ showIf: ifOwns }),
    study({ shuffle: true }),
    study({ nonAnswers: options("dk") }),
    study({}, { draws: [{ id: "price", values: [1, 2] }] }),
    study({}, { draws: [{ id: "price", values: [1, 3] }] }),
    study({}, { markdown: true }),
  ]);
  expect(new Set(studies.map(({ version }) => version)).size).toBe(studies.length);
});

describe("a part that only another condition is shown", () => {
  const forRobots = { factor: "agent", oneOf: ["robot"] };
  const design = { factors: [factors[0]] };

  test("may stand after a rule that tests it, unless someone gets both", async () => {
    const pages = (agent) => [
      page("first", [rating("early", { showIf: { all: [{ factor: "agent", oneOf: [agent] }, { not: ifOwns }] } })]),
      page("second", [owns], { showIf: forRobots }),
    ];
    expect(journey(await studyOf(pages("nurse"), design)).items).toEqual(["early"]);
    await expect(async () => studyOf(pages("robot"), design)).rejects.toThrow("owns has not been answered by then");
  });

  test("is no stimulus of later items", async () => {
    const pages = [page("story", [], { text: "A robot came.", showIf: forRobots }), page("after", [rating("trust")])];
    const { questionnaires } = await studyOf(pages, design);
    const stories = questionnaires.map((asked) => storyOf(asked, asked.items.get("trust").group));
    expect(stories.map((story) => story.map(({ text }) => text))).toEqual([[], ["A robot came."]]);
  });
});
