import { importFile } from "../../../src/humans/import/import-file.js";
import { estimateJob } from "../../../src/jobs/estimate-job.js";
import { runJob } from "../../../src/jobs/run-job.js";
import { page, rating, studyOf } from "../../instrument/instruments.js";
import { scratchStore } from "../../support/store.js";

export const DISCLOSURE = "A language model is told some of your answers.";
const number = (id, more = {}) => rating(id, { type: "number", min: 0, max: 9999, ...more });

/** A twin is told age and motto. It is asked guess, which a later item quotes. */
export const twinStudy = (twins: object | null = {}, changes = {}) =>
  studyOf(
    [
      page("first", [rating("motto", { type: "text", required: false }), number("guess")], { text: "At {price}." }),
      page("second", [rating("sure", { text: "Statement sure of {guessed}, given {said}" }), rating("mood")]),
    ],
    {
      consent: `You may stop at any time.\n${DISCLOSURE.replace(" ", "\n")}`,
      demographics: [number("age", { text: "Your age?" }), rating("email", { type: "text", required: false })],
      draws: [
        { id: "price", values: ["low", "high"] },
        { id: "guessed", answer: "guess" },
        { id: "said", answer: "motto", otherwise: "nothing" },
      ],
      models: twins ? { twins: { disclosure: DISCLOSURE, answers: ["motto"], ...twins } } : {},
      ...changes,
    },
  );

/** Answers every item with 4. */
export const fours = ({ user }) =>
  user.includes("Q1") ? "Q1 Answer: 4\nQ2 Answer: 4" : "Answer: 4\nExplanation: So it is.";

const HEADER = "id,price,age,email,motto,guess,sure,mood";

export async function startTwins(study, rows: string[], store?) {
  store ??= await scratchStore();
  const add = async (lines: string[]) => {
    const file = { name: "people.csv", bytes: Buffer.from([HEADER, ...lines].join("\n")) };
    const result = await importFile(store, { study, file });
    if (result.outcome === "refused") throw new Error(JSON.stringify(result));
  };
  if (rows.length > 0) await add(rows);
  const specOf = (model, more) => ({ command: "run" as const, models: [model], twins: true, ...more });
  return {
    store,
    add,
    estimate: (model, more = {}) => estimateJob(store, study, specOf(model, more)),
    async run(model, more = {}) {
      const events: any[] = [];
      await runJob(specOf(model, more), (event) => events.push(event), { study, database: store.location, env: {} });
      return { notices: events.flatMap(({ text }) => text ?? []).join(" "), setups: events.at(-1).setups };
    },
    rows: (table) => store.reader.selectFrom(table).selectAll().execute(),
    /** Every table in which a twin leaves anything. */
    async everything() {
      const tables = ["setups", "prompts", "system_messages", "calls", "attempts", "replies", "kept_replies"];
      return JSON.stringify(await Promise.all(tables.map((table) => this.rows(table))));
    },
  };
}
