import { createInterface } from "node:readline";
import type { Decision } from "../../qualtrics/decisions.js";

/**
 * Asks each open decision in the terminal, and gives the last conversion, or null after Ctrl-C or Ctrl-D. An answer can
 * raise or remove other decisions, so `answer` converts again.
 */
export async function askDecisions<Converted extends { decisions: Decision[] }>(
  first: Converted,
  answer: (id: string, option: string) => Converted,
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
    for (let converted = first; ; ) {
      const open = converted.decisions.filter(({ answer }) => answer === null);
      if (!open[0]) return converted;
      const option = await ask(open[0], open.length);
      if (option === null) return null;
      converted = answer(open[0].id, option);
    }
  } finally {
    terminal.close();
    console.log("");
  }
}
