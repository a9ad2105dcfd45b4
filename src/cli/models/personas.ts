import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import type { Command } from "commander";
import { UserError } from "../../base/user-error.js";
import { MAX_PERSONAS, MAX_ROWS, MAX_TEXT_MEGABYTES, MAX_WORKBOOK_MEGABYTES } from "../../tables/limits.js";
import { loadStudy, numberFrom, STUDY_ARGUMENT } from "../options.js";
import { shellWord } from "../shell-word.js";

interface Flags {
  size: number;
  out: string;
  seed?: number;
  from?: string;
  weight?: string;
  columns?: string[];
  overwrite?: boolean;
}

export function addPersonas(program: Command) {
  const [personas, records] = [MAX_PERSONAS, MAX_ROWS].map((limit) => limit.toLocaleString("en"));
  program
    .command("personas")
    .description("make personas that meet the margins of the study's population, or draw them from real records")
    .argument("<study>", STUDY_ARGUMENT)
    .requiredOption("--size <n>", `how many, up to ${personas}`, numberFrom(1, { max: MAX_PERSONAS }))
    .requiredOption("--out <file>", "the .csv file to write, for run --personas")
    .option("--seed <n>", "the same seed gives the same file (default: 1)", numberFrom(0, { max: 1e9 }))
    .option(
      "--from <file>",
      `records to draw by their weights: up to ${records} rows, as CSV (${MAX_TEXT_MEGABYTES} MB) or Excel (${MAX_WORKBOOK_MEGABYTES} MB)`,
    )
    .option("--weight <column>", "the records' column of weights, or none (default: weight)")
    .option("--columns <names...>", "the records' traits to take (default: the study's demographic items)")
    .option("--overwrite", "replace the file if there is one")
    .action(writePersonas);
}

async function writePersonas(name: string, { size, out, seed, from, weight, columns, overwrite }: Flags) {
  if (extname(out).toLowerCase() !== ".csv") throw new UserError(`${out}: the file's name must end in .csv.`);
  if (from === undefined && (weight ?? columns) !== undefined)
    throw new UserError("--weight and --columns describe a file of records, so they need --from.");
  if (from !== undefined && resolve(from) === resolve(out))
    throw new UserError(`${out} holds the records. Give --out another name.`);
  if (existsSync(out) && !overwrite)
    throw new UserError(`${out} exists already. Give --out another name, or add --overwrite.`);
  const { readBytes } = await import("../../base/input-file.js");
  const { writeWhole } = await import("../../base/write-whole.js");
  const { makePersonas } = await import("../../models/made-personas/make-personas.js");
  const { FIT_HEADINGS, fitCells, makingSentence } = await import("../../models/made-personas/sentences.js");

  const study = await loadStudy(name);
  const file = from === undefined ? undefined : { name: from, bytes: await readBytes(from, MAX_TEXT_MEGABYTES) };
  const traits = columns?.flatMap((names) => names.split(",")).filter((column) => column.trim());
  const made = await makePersonas(study, { size, seed, from: file && { file, weight, columns: traits } });
  await writeWhole(out, made.csv);

  const paragraphs = [
    [makingSentence(made.making), ...made.notes],
    made.fit.length > 0 ? aligned([FIT_HEADINGS, ...made.fit.map(fitCells)]) : [],
    [
      "A model is told, for the first of them:",
      ...(made.personas[0]?.system ?? "").split("\n").map((line) => `  ${line}`),
    ],
    [
      `Wrote ${out}. To try them at no cost:`,
      `  npx twinpanel run ${shellWord(name)} --model simulated:trial --personas ${shellWord(out)} --repeats 1 --temperature 1`,
    ],
  ];
  console.log(paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n"));
}

/** Lines up two columns of words, and then numbers. */
function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, place) => Math.max(...rows.map((row) => row[place]?.length ?? 0)));
  return rows.map((row) =>
    row.map((cell, place) => cell[place < 2 ? "padEnd" : "padStart"](widths[place] ?? 0)).join("  "),
  );
}
