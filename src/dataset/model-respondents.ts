import { z } from "zod";
import type { ModelRespondent, Persona } from "../analysis/dataset.js";
import type { Coded, Row } from "../analysis/frame/coded-columns.js";
import { memoized } from "../base/memoized.js";
import { recordOf } from "../base/record.js";
import { remembered } from "../base/remembering.js";
import { sharing } from "../base/sharing.js";
import { countWords } from "../base/words/count-words.js";
import type { Item } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import { questionnaire } from "../instrument/questionnaire.js";
import type { Value } from "../instrument/variable.js";
import { itemsAfterDifference } from "../models/asking/left-out.js";
import { withScreenersPassed } from "../models/asking/screeners.js";
import { WAYS } from "../models/asking/ways.js";
import { answerOf, distributionOf } from "../models/forms/answer-form.js";
import { weightOf } from "../models/persona-columns.js";
import { respondentId } from "../models/replies.js";
import { exposureFor, storedPresentations } from "../models/respondents.js";
import type { SetupAccount } from "../models/spending/accounts.js";
import { readAccount } from "../models/spending/accounts.js";
import { decodeTwin } from "../models/twin.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { outcomesIn } from "../store/samples/cells.js";
import type { Db } from "../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../study/languages/answered.js";
import { promptVariants } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import { answerColumns, type WordCounts } from "./columns.js";
import { missingOf } from "./missing.js";
import { drawnOf } from "./participants.js";
import { codableItems, itemAsShown, partReader } from "./readings.js";
import type { StoredSample } from "./stored-samples.js";

const storedDistribution = z.object({
  probabilities: z.array(z.number()),
  outside: z.number(),
  stated: z.literal(true).optional(),
});
const personaColumns = recordOf(z.union([z.string(), z.number()]));

const NO_DISTRIBUTIONS: ModelRespondent["distributions"] = new Map();

/** A model respondent whose answers are still being read. */
interface Filling {
  edition: Study;
  setup: StoredSetup;
  repeat: number;
  presentation: Presentation;
  answers: Row<Value>;
  distributions: Map<string, z.infer<typeof storedDistribution>>;
  unreadable: Set<string>;
  words: Row<number> | undefined;
  /** The coders of the items that all in its condition are shown alike, by id. */
  coders: Map<string, ItemCoder>;
}

/** Codes the replies to an item as it was shown, on one scale. */
interface ItemCoder {
  item: Item;
  answer(reading: string): Coded<Value>;
  /** Null if the item's explanations are not counted. */
  words: ((count: number) => Coded<number>) | null;
}

/**
 * Gives a function that reads a sample's respondents: one for each persona, condition and repeat with a finished call,
 * in that order. To save further queries, it also gives the sample's account, and adds word counts to `words`.
 */
export function modelRespondentReader(db: Db, study: Study, words: WordCounts) {
  const [columns, partOf, codable] = [answerColumns(study), partReader(), codableItems(study)];
  const sharedCoders = sharing((_: string) => new Map<string, ItemCoder>());
  const personaOf = personaReader(study);

  function coderOf({ edition, setup, presentation, coders }: Filling, id: string): ItemCoder {
    const isShuffled = presentation.options.size > 0 && presentation.options.has(id);
    const known = isShuffled ? undefined : coders.get(id);
    if (known) return known;
    const coder = newCoder(itemAsShown(edition, presentation, id), setup.scale);
    if (!isShuffled) coders.set(id, coder);
    return coder;
  }

  const newCoder = (item: Item, scale: StoredSetup["scale"]): ItemCoder => ({
    item,
    answer: remembered((reading) => columns.coded(Object.entries(answerOf(item, scale, reading) ?? {}))),
    words: codable.has(item.id) ? remembered((count) => words.coded(item, count)) : null,
  });

  function add(filling: Filling, coder: ItemCoder, value: string, distribution: string | null, length: number | null) {
    const { setup, presentation } = filling;
    const { item } = coder;
    filling.answers.fill(coder.answer(value));
    if (length && coder.words) {
      filling.words ??= words.addRow(
        respondentId(setup.id, presentation.condition, filling.repeat),
        presentation.condition,
      );
      filling.words.fill(coder.words(length));
    }
    if (distribution === null) return;
    const variable = questionnaire(study, presentation.condition).variables.get(item.id);
    const stored = storedDistribution.parse(JSON.parse(distribution));
    if (variable)
      filling.distributions.set(item.id, { ...stored, ...distributionOf(item, setup.scale, stored, variable) });
  }

  return async ({ kind, rows }: StoredSample): Promise<{ respondents: ModelRespondent[]; account: SetupAccount }> => {
    const byNumber = new Map(rows.map((row) => [row.number, row]));
    const presentationOf = await storedPresentations(db, study, [...byNumber.keys()]);
    const respondents: ModelRespondent[] = [];
    let setup = rows[0];
    let open = new Map<string, Filling[]>();

    function close() {
      const persona = kind === "repeats" ? undefined : personaOf(setup);
      // `flatMap` skips the array holes left by repeats that have no answers.
      for (const filled of study.conditions.flatMap(({ id }) => open.get(id) ?? []))
        respondents.push(respondentOf(study, filled, persona));
      open = new Map();
    }

    function start(condition: string, repeat: number): Filling {
      const repeats = open.get(condition) ?? [];
      open.set(condition, repeats);
      const [presentation, answers] = [presentationOf(setup.number, condition, repeat), columns.addRow(condition)];
      const edition = editionAnswered(study, setup.version);
      const filling = {
        edition,
        setup,
        repeat,
        presentation,
        answers,
        distributions: new Map(),
        unreadable: new Set<string>(),
        words: undefined,
        coders: sharedCoders(`${edition.version} ${setup.scale} ${condition}`),
      };
      repeats[repeat - 1] = filling;
      return filling;
    }

    function addAll(cells: Awaited<ReturnType<typeof outcomesIn>>) {
      for (let next = 0; next < cells.ended.length; next++) {
        const place = cells.ended[next] as number;
        const number = cells.setup[place] as number;
        if (number !== setup.number) {
          close();
          setup = byNumber.get(number) ?? setup;
        }
        const condition = cells.condition[place] as string;
        const repeat = cells.repeat[place] as number;
        const filling = open.get(condition)?.[repeat - 1] ?? start(condition, repeat);
        const coder = coderOf(filling, cells.item[place] as string);
        const value = cells.value[place] ?? null;
        const part = cells.part[place] ?? null;
        const reading = part === null || value === null ? undefined : partOf(value, part);
        if (value !== null && part === null)
          add(filling, coder, value, cells.rest[place]?.distribution ?? null, cells.words[place] ?? null);
        else if (reading?.value == null) filling.unreadable.add(coder.item.id);
        else add(filling, coder, reading.value, reading.distribution, countWords(reading.explanation));
      }
    }

    const account = await readAccount(db, rows, async (db, range) => {
      const cells = await outcomesIn(db, range);
      addAll(cells);
      return cells;
    });
    close();
    return { respondents, account };
  };
}

/** The models that played one row of a persona file share its columns. */
function personaReader(study: Study) {
  const described = sharing((json: string) => {
    const columns = personaColumns.parse(JSON.parse(json));
    const weight = weightOf(study, columns);
    return { columns, ...(weight !== undefined && { weight }) };
  });
  return ({ id, role, persona, twin_of }: StoredSetup): Persona =>
    twin_of === null
      ? { id: role, setup: id, ...described(persona ?? "{}") }
      : { id: role, setup: id, columns: {}, twinOf: twin_of };
}

const variantsOf = memoized((study: Study) => promptVariants(study.definition.models));

function isLeftOut(study: Study, { asking, images, variant: name }: StoredSetup, item: string): boolean {
  const variant = variantsOf(study).find(({ id }) => id === name);
  return !!variant && itemsAfterDifference(study, { asking, variant, images: images === 1 }).has(item);
}

function respondentOf(study: Study, filled: Filling, persona?: Persona): ModelRespondent {
  const { edition, setup, repeat, presentation, answers, distributions, unreadable } = filled;
  const { condition } = presentation;
  let exposure: ReturnType<typeof exposureFor> | undefined;
  const unanswered = ({ id, check }: Item) => {
    // An attention check, or an item answered with probabilities, does not count as missing.
    if (check || distributions.has(id)) return null;
    exposure ??= exposureFor(edition, setup.asking, presentation, answers, unreadable, decodeTwin(setup));
    return exposure(id) === "not_asked" || isLeftOut(edition, setup, id) ? "not_shown" : "not_reached";
  };
  const missing = missingOf(withScreenersPassed(edition), { presentation, answers, unreadable, unanswered });
  return {
    id: respondentId(setup.id, condition, repeat),
    condition,
    repeat,
    answers,
    distributions: distributions.size > 0 ? distributions : NO_DISTRIBUTIONS,
    // Page order matters only if the model was not asked each item separately.
    ...(WAYS[setup.asking].inTurns && { pageOrder: presentation.pages }),
    ...drawnOf(presentation),
    ...(missing && { missing }),
    ...versionAndLanguage(study, setup.version),
    ...(persona && { persona }),
  };
}
