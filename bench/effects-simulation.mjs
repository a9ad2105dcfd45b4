// Simulated experiments in which every true effect is known, analysed as an export would.

/** The probability of each point of a seven-point scale. Most answers lie at one end. */
const SKEWED = {
  a_x: [0.55, 0.22, 0.1, 0.05, 0.03, 0.02, 0.03],
  a_y: [0.35, 0.25, 0.15, 0.1, 0.06, 0.04, 0.05],
  b_x: [0.7, 0.15, 0.06, 0.03, 0.02, 0.02, 0.02],
  b_y: [0.03, 0.03, 0.04, 0.08, 0.12, 0.25, 0.45],
};
const RARE = { a_x: 0.03, a_y: 0.05, b_x: 0.05, b_y: 0.15 };

/** A model that varies less than people, and whose effects differ from theirs. */
const NARROW = {
  a_x: [0.1, 0.8, 0.1, 0, 0, 0, 0],
  a_y: [0, 0.15, 0.75, 0.1, 0, 0, 0],
  b_x: [0.85, 0.1, 0.05, 0, 0, 0, 0],
  b_y: [0, 0, 0, 0, 0.05, 0.15, 0.8],
};
const NARROW_RARE = { a_x: 0.01, a_y: 0.02, b_x: 0.1, b_y: 0.3 };

const WEIGHTS = {
  "first: b - a": { a_x: -0.5, a_y: -0.5, b_x: 0.5, b_y: 0.5 },
  "second: y - x": { a_x: -0.5, a_y: 0.5, b_x: -0.5, b_y: 0.5 },
  "first x second: y": { a_x: 1, a_y: -1, b_x: -1, b_y: 1 },
  simple: { a_x: -1, b_x: 1 },
};
/** Cells are unequal: these multiples of the smallest. */
const SIZES = { a_x: 1, a_y: 1.5, b_x: 2.5, b_y: 1.2 };
const CALLED_DIFFERENT = ["larger", "smaller", "reversed", "missed", "invented"];

export const SIMULATED_STUDY = {
  ...{ id: "simulated", title: "A simulated experiment", consent: "Consent", debriefing: "Thanks" },
  scales: { seven: { max: 7, ends: ["Low", "High"] } },
  factors: [
    { id: "first", levels: [{ id: "a" }, { id: "b" }] },
    { id: "second", levels: [{ id: "x" }, { id: "y" }] },
  ],
  sections: [
    {
      id: "main",
      pages: [
        {
          id: "page",
          groups: [
            {
              items: [
                { id: "rating", text: "How much?" },
                {
                  id: "pick",
                  type: "choice",
                  text: "Which?",
                  options: ["usual", "rare"].map((id) => ({ id, label: id })),
                },
              ],
            },
          ],
        },
      ],
    },
  ],
  analysis: { effects: { contrasts: [{ id: "simple", weights: WEIGHTS.simple }] } },
};

const meanOf = (shares) => shares.reduce((sum, share, point) => sum + share * (point + 1), 0);

function drawPoint(shares, random) {
  let rest = random();
  const point = shares.findIndex((share) => {
    rest -= share;
    return rest < 0;
  });
  return point < 0 ? shares.length : point + 1;
}

function trueEffect({ outcome, contrast }, { ratings, rare }) {
  const cellMean = (cell) => (outcome === "rating" ? meanOf(ratings[cell]) : rare[cell]);
  return Object.entries(WEIGHTS[contrast]).reduce((sum, [cell, weight]) => sum + weight * cellMean(cell), 0);
}

function drawRows({ ratings, rare }, sizeOf, random) {
  return Object.keys(SIZES).flatMap((condition) =>
    Array.from({ length: Math.round(sizeOf(condition)) }, (_, row) => ({
      id: `${condition} ${row}`,
      condition,
      answers: new Map([
        ["rating", drawPoint(ratings[condition], random)],
        ["pick", random() < rare[condition] ? "rare" : "usual"],
      ]),
    })),
  );
}

export function setupOf(model, kind, rows) {
  const personaOf = ({ id, weight, isFurther }) => ({
    id,
    columns: {},
    weight,
    ...(kind === "twins" && !isFurther && { twinOf: id }),
  });
  return {
    ...{ id: model, model, kind, role: kind, variant: "baseline", temperature: 1, images: false, asking: "item" },
    ...{ origin: "simulated", caveats: [], hosts: [], reportedModels: [], calls: {} },
    respondents: rows.map((row) => ({ ...row, repeat: 1, persona: personaOf(row) })),
  };
}

/** The rows of an analysis's first table. */
export function analysed({ analyse, study }, people, setups, analysis = "effects") {
  const participants = people.map((row) => ({ status: "complete", exclusions: [], demographics: {}, ...row }));
  return analyse({ study, origin: "simulated", participants, setups }, [analysis])[0].rows;
}

/** Shares of trials, by name. */
export function tally() {
  const counts = new Map();
  return {
    add(name, isHit) {
      const [hits, trials] = counts.get(name) ?? [0, 0];
      counts.set(name, [hits + Number(isHit), trials + 1]);
    },
    shares: () => Object.fromEntries([...counts].map(([name, [hits, trials]]) => [name, hits / trials])),
  };
}

/**
 * By outcome and contrast: how often the intervals of effects and gaps hold the truth, and how often a model that is
 * drawn from the people's own distribution is called different. `size` is that of the smallest cell.
 */
export function simulateEffects({ size, studies, random, ...product }) {
  const human = { ratings: SKEWED, rare: RARE };
  const narrow = { ratings: NARROW, rare: NARROW_RARE };
  const [effects, gaps, falseCalls] = [tally(), tally(), tally()];
  for (let run = 0; run < studies; run++) {
    const people = drawRows(human, (cell) => size * SIZES[cell], random);
    // Half of the twins copy their person, so that the pairs are correlated and the distribution is still the people's.
    const twins = drawRows(human, (cell) => size * SIZES[cell], random).map((row, at) =>
      random() < 0.5 ? people[at] : row,
    );
    const setups = [
      setupOf(
        "same",
        "personas",
        drawRows(human, (cell) => size * (3.5 - SIZES[cell]), random),
      ),
      setupOf("twins", "twins", twins),
      setupOf(
        "narrow",
        "personas",
        drawRows(narrow, () => size, random),
      ),
    ];
    for (const row of analysed(product, people, setups)) {
      const name = `${row.model ?? "people"}, ${row.outcome}, ${row.contrast}`;
      const truth = trueEffect(row, row.model === "narrow" ? narrow : human);
      const gap = truth - trueEffect(row, human);
      effects.add(name, row.ci_low <= truth && truth <= row.ci_high);
      if (row.model) gaps.add(name, row.gap_ci_low <= gap && gap <= row.gap_ci_high);
      if (row.model && row.model !== "narrow") falseCalls.add(name, CALLED_DIFFERENT.includes(row.verdict));
    }
  }
  return { effects: effects.shares(), gaps: gaps.shares(), falseCalls: falseCalls.shares() };
}

/** How often a model is called different whose effect between two cells is one SD of the people's larger than theirs. */
export function simulateDetection({ size, studies, random, ...product }) {
  const base = SKEWED.a_y;
  const sd = Math.sqrt(base.reduce((sum, share, point) => sum + share * (point + 1 - meanOf(base)) ** 2, 0));
  const moved = sd / (7 - meanOf(base));
  const ratings = { a_x: base, a_y: base, b_x: base, b_y: base };
  const raised = { ...ratings, b_x: base.map((share, point) => share * (1 - moved) + (point === 6 ? moved : 0)) };
  let found = 0;
  for (let run = 0; run < studies; run++) {
    const [people, model] = [ratings, raised].map((own) => drawRows({ ratings: own, rare: RARE }, () => size, random));
    const rows = analysed(product, people, [setupOf("raised", "personas", model)]);
    const { verdict } = rows.find((row) => row.model && row.outcome === "rating" && row.contrast === "simple");
    found += Number(CALLED_DIFFERENT.includes(verdict));
  }
  return found / studies;
}
