import type { z } from "zod";
import type { Dataset, Participant, Respondent, Setup } from "../../analysis/dataset.js";
import { withRakedWeights } from "../../analysis/population/raking.js";
import { FIRST_MISTAKE_ONLY } from "../../base/first-mistake.js";
import { UserError } from "../../base/user-error.js";
import { withWordings } from "../../dataset/wordings.js";
import { variablesOf } from "../../instrument/item.js";
import { allowedValue, isNumeric, type Value } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { firstLine, laterLine } from "./dataset-schema.js";

const isMap = (value: unknown): value is ReadonlyMap<string, unknown> =>
  typeof value === "object" && value !== null && typeof (value as Map<string, unknown>).get === "function";
const line = (value: object) => `${JSON.stringify(value, (_, part) => (isMap(part) ? [...part] : part))}\n`;

export async function* datasetText(dataset: Dataset, answered: string[]): AsyncGenerator<string> {
  const { study: _, participants, setups, ...about } = dataset;
  const auditMatches = about.auditMatches?.map((match) => ({
    ...match,
    source: match.source && about.codedTexts?.indexOf(match.source),
  }));
  yield line({ answered, about: { ...about, auditMatches } });
  for (const participant of participants) yield line({ is: "participant", participant });
  for (const { respondents, ...setup } of setups) {
    yield line({ is: "setup", setup });
    for (const respondent of respondents) yield line({ is: "respondent", respondent });
  }
}

/** Returns a function that says why a respondent does not fit the study, or gives null if it does. */
function respondentChecker(study: Study) {
  const variables = new Map([...study.demographics, ...study.items].flatMap(variablesOf).map((one) => [one.id, one]));
  const conditions = new Set(study.conditions.map(({ id }) => id));
  const seen = new Set<string>();
  const isAllowed = (id: string, value: Value) => {
    const variable = variables.get(id);
    if (!variable || isNumeric(variable) !== (typeof value === "number")) return false;
    // Texts and numbers are not checked against their limits, which may have changed since data collection.
    return (
      variable.measure === "text" || variable.measure === "number" || allowedValue(variable, String(value)) !== null
    );
  };
  return ({ id, condition, answers }: Participant | Respondent): string | null => {
    if (seen.size === seen.add(id).size) return `the id ${id} is used twice`;
    if (condition !== null && !conditions.has(condition)) return `the study has no condition ${condition}`;
    const wrong = [...answers].find(([variable, value]) => !isAllowed(variable, value));
    return wrong ? `${JSON.stringify(wrong[1])} is no answer to ${wrong[0]}` : null;
  };
}

/** The first line holds the codes of all texts; later lines hold one respondent or model configuration each. */
const MAX_LINE_MEGABYTES = { first: 150, later: 10 };

/** Refuses a file with an overlong line. It keeps no text, so that a refusal takes little memory. */
async function checkLineLengths(pieces: AsyncIterable<Buffer>, name: string) {
  let [size, number] = [0, 1];
  for await (const piece of pieces) {
    for (let end = piece.indexOf("\n"); end >= 0; end = piece.indexOf("\n", end + 1))
      [size, number] = [-end - 1, number + 1];
    size += piece.length;
    const limit = MAX_LINE_MEGABYTES[number === 1 ? "first" : "later"];
    if (size > limit * 1e6) throw new UserError(`${name}:${number}: this line is over the limit of ${limit} MB.`);
  }
}

async function* linesOf(pieces: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  for await (const piece of pieces) {
    let start = 0;
    for (let end = piece.indexOf("\n"); end >= 0; start = end + 1, end = piece.indexOf("\n", start)) {
      yield Buffer.concat([...parts, piece.subarray(start, end)]).toString();
      parts = [];
    }
    if (start < piece.length) parts.push(piece.subarray(start));
  }
  if (parts.length > 0) yield Buffer.concat(parts).toString();
}

/** Earlier releases recorded `ownTemperature` only in the words of a caveat. */
function upgraded(setup: Setup): Setup {
  return { ...setup, ownTemperature: setup.ownTemperature ?? setup.caveats.join().includes("sampling settings") };
}

/** Reads a replication package's dataset. `studyIn` loads the study in one of the package's folders. */
export async function readDatasetFile(
  pieces: () => AsyncIterable<Buffer>,
  name: string,
  studyIn: (folder: string) => Promise<Study>,
): Promise<Dataset> {
  let number = 1;
  const wrong = (problem: string) => new UserError(`${name}:${number}: ${problem}.`);
  function parse<Parsed>(text: string, schema: z.ZodType<Parsed>): Parsed {
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      throw wrong("this line is not JSON");
    }
    const { data, error } = schema.safeParse(json, FIRST_MISTAKE_ONLY);
    if (!error) return data as Parsed;
    throw wrong(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
  }

  await checkLineLengths(pieces(), name);
  const lines = linesOf(pieces());
  const { answered, about } = parse((await lines.next()).value ?? "", firstLine);
  const questions = [];
  for (const folder of answered) questions.push(...(await studyIn(folder)).demographics);
  const study = withWordings(await studyIn("study"), questions);
  const auditMatches = about.auditMatches?.map((match) => {
    const source = match.source === null ? null : about.codedTexts?.[match.source];
    if (source === undefined) throw wrong(`there is no coder ${match.source}`);
    return { ...match, source };
  });
  const dataset: Dataset = { ...about, auditMatches, study, participants: [], setups: [] };
  const problemOf = respondentChecker(study);
  for await (const text of lines) {
    number++;
    const read = parse(text, laterLine);
    const problem = read.is !== "setup" && problemOf(read.is === "participant" ? read.participant : read.respondent);
    if (problem) throw wrong(problem);
    const setup = dataset.setups.at(-1);
    if (read.is === "participant") dataset.participants.push(read.participant);
    else if (read.is === "setup") dataset.setups.push(upgraded({ ...read.setup, respondents: [] }));
    else if (setup) setup.respondents.push(read.respondent);
    else throw wrong("a model's respondent comes before any setup");
  }
  return withRakedWeights(dataset);
}
