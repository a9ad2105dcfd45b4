import { fill } from "../instrument/resolving/template.js";
import { wordingOf } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import { languageNameIn, traitIn } from "./persona-languages.js";

interface PersonaRow {
  /** The filled cell of a column, whatever the case of its name. It throws if the cell is empty. */
  cell(column: string): string;
  traits: [column: string, cell: string][];
  /** The row names its language, so its cells may be taken to be written in it. */
  hasLanguage: boolean;
}

export interface PersonaText {
  system: string;
  /** The columns whose name or cell stands in it as the file has it, though the language is another. */
  untranslated: string[];
}

/**
 * Words personas in one edition: by the file's `system` column if it has one, else by the study's `models.persona`,
 * else as a list of traits. In a further language, demographic questions and their options are in that language.
 */
export function personaWriter(study: Study, edition: Study, columns: string[], languageColumn?: string) {
  const { models, language } = edition.definition;
  const template = columns.some((name) => name.toLowerCase() === "system") ? "{system}" : models.persona;
  const isOwn = edition === study;
  const traits = new Map(isOwn ? [] : columns.map((name) => [name.toLowerCase(), traitIn(study, edition, name)]));

  return (row: PersonaRow): PersonaText => {
    const untranslated = new Set<string>();
    const answer = (column: string, cell: string) => {
      if (isOwn) return cell;
      const label = traits.get(column.toLowerCase())?.answer(cell);
      if (label === undefined && !row.hasLanguage && /\p{L}/u.test(cell)) untranslated.add(column);
      return label ?? cell;
    };
    const question = (column: string) => {
      const text = traits.get(column.toLowerCase())?.question;
      if (text === undefined && !isOwn) untranslated.add(column);
      return text === undefined ? `${column}:` : /[:：?？؟]$/.test(text) ? text : `${text}:`;
    };
    const filling = (column: string) =>
      !isOwn && column.toLowerCase() === languageColumn?.toLowerCase()
        ? languageNameIn(language, language)
        : answer(column, row.cell(column));
    const lines = () => row.traits.map(([column, cell]) => `${question(column)} ${answer(column, cell)}`);
    const system =
      template === undefined ? [wordingOf(models).persona, ...lines()].join("\n") : fill(template, filling).trim();
    return { system, untranslated: [...untranslated] };
  };
}
