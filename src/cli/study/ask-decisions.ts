import { createInterface } from "node:readline";
import type { Decision } from "../../qualtrics/decisions.js";

/**
 * Asks each open decision in the terminal, and gives the last conversion, or null after Ctrl-C or Ctrl-D. An answer that
 * changes the study can raise or remove other decisions, so `convert` is then called with all answers so far.
 */
export async function askDecisions<Converted extends { decisions: Decision[] }>(
  first: Converted,
  convert: (answers: Record<string, string>) => Converted,
): Promise<Converted | null> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const lines = terminal[Symbol.asyncIterator]();
  async function ask({ question, options, proposal }: Decision, left: number) {
    const proposed = options.findIndex(({ id }) => id === proposal) + 1;
    const listed = options.map(({ label }, index) => `  ${index + 1}. ${label}`);
    console.log([`\n${question} (${left} to decide)`, ...listed].join("\n"));
    terminal.setPrompt(`Type a number, or press Enter for ${proposed}: `);
    for (;;) {
      terminal.prompt();
      const { value, done } = await lines.next();
      if (done) return null;
      const option = options[Number(value.trim() || proposed) - 1];
      if (option) return option.id;
    }
  }
  try {
    const answers = new Map<string, string>();
    for (let converted = first; ; converted = convert(Object.fromEntries(answers))) {
      const open = converted.decisions.filter(({ answer }) => answer === null);
      if (open.length === 0) return converted;
      for (const [index, decision] of open.entries()) {
        const option = await ask(decision, open.length - index);
        if (option === null) return null;
        answers.set(decision.id, option);
        if (option !== decision.applied) break;
      }
    }
  } finally {
    terminal.close();
    console.log("");
  }
}
