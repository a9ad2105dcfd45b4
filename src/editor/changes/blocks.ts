// The pages as the researcher sees them: one list, with a block only where a section has a setting of its own.
import { UserError } from "../../base/user-error.js";
import type { Edit } from "../edit.js";
import type { Layout } from "../layout.js";
import { listOf, type Part, partOf, partsOf, put, textOf } from "../tree.js";
import { pageTitle } from "../words.js";
import { fitIds } from "./rows.js";

/** A page, or a block with what is in it. */
export interface Step {
  part: Part;
  isPage: boolean;
  inner: Step[];
  /** For a page: the section, out of sight, that the file has it in. */
  wrapper?: Part;
}

/** Whether a section's own pages or blocks, and not its rows, are shuffled, sampled or ordered. */
const arranges = (section: Part) =>
  Boolean(section.order || ((section.shuffle || section.sample) && !section.each && !section.pairs));

export function stepsIn(holder: Part): Step[] {
  const pagesOf = (section: Part, wrapper?: Part) =>
    partsOf(section.pages).map((part): Step => ({ part, isPage: true, inner: [], wrapper }));
  return [
    ...pagesOf(holder),
    ...partsOf(holder.sections).flatMap((section) => {
      const pages = pagesOf(section, section);
      const isPlain = Object.keys(section).every((key) => key === "id" || key === "pages") && pages.length > 0;
      return isPlain && (pages.length === 1 || !arranges(holder))
        ? pages
        : { part: section, isPage: false, inner: stepsIn(section) };
    }),
  ];
}

/** A page's number and first words, or what a block does with which pages. */
export function stepTitle({ pages }: Layout, step: Step): string {
  const { part, isPage } = step;
  const numberOf = (page: Part) => pages.findIndex((one) => one.part === page) + 1;
  if (isPage) return `${numberOf(part)}. ${pageTitle(part)}`;
  if (part.conjoint) return "Conjoint";
  const rows = listOf(part.each).length;
  const ways = [
    rows > 0 && `${rows} rows`,
    part.pairs && "pairs",
    part.sample && `${textOf(partOf(part.sample).size)} drawn`,
    part.shuffle && "shuffled",
    part.order && "ordered by level",
    part.showIf && "not for everyone",
  ].filter(Boolean);
  const numbers = [...eachStep(step.inner)].flatMap((inner) => (inner.step.isPage ? numberOf(inner.step.part) : []));
  const range = numbers.length > 1 ? `pages ${numbers[0]} to ${numbers.at(-1)}` : numbers[0] && `page ${numbers[0]}`;
  return `Block: ${[...ways, range].filter(Boolean).join(", ")}`;
}

/** The id by which a section's `order` names a step. */
export const orderId = ({ part, wrapper }: Step) => textOf((wrapper ?? part).id);

export function* eachStep(
  steps: Step[],
  parent: Step | null = null,
): Generator<{ step: Step; siblings: Step[]; parent: Step | null }> {
  for (const step of steps) {
    yield { step, siblings: steps, parent };
    yield* eachStep(step.inner, step);
  }
}

/** Lets `change` rearrange the steps, and then writes them back as sections. */
export function restructure(edit: Edit, change: (steps: Step[]) => void): void {
  const steps = stepsIn(edit.study);
  const blocks = [...eachStep(steps)].map(({ step }) => step).filter(({ part }) => part.order);
  const orders = blocks.flatMap((block) =>
    Object.values(partOf(block.part.order)).map((ids) => ({
      ...{ block, ids: listOf(ids) },
      was: listOf(ids).flatMap((id) => block.inner.find((step) => orderId(step) === id) ?? []),
    })),
  );
  change(steps);
  write(edit, edit.study, steps, new Set());
  if (listOf(edit.study.sections).length === 0)
    throw new UserError("A study needs at least one page. Add another first.");
  for (const { block, ids, was } of orders)
    ids.splice(
      0,
      ids.length,
      ...[...new Set([...was, ...block.inner])].filter((step) => block.inner.includes(step)).map(orderId),
    );
  fitIds(edit);
}

function refillList(holder: Part, key: string, parts: Part[]) {
  const list = listOf(holder[key]);
  list.splice(0, list.length, ...parts);
  put(holder, key, list);
}

const hasPages = (step: Step): boolean => step.isPage || step.part.conjoint !== undefined || step.inner.some(hasPages);

function write(edit: Edit, holder: Part, steps: Step[], used: Set<Part>) {
  steps.splice(0, steps.length, ...steps.filter(hasPages));
  if (holder.conjoint) return;
  const isFlat = holder !== edit.study && steps.every(({ isPage, wrapper }) => isPage && !wrapper);
  delete holder[isFlat ? "sections" : "pages"];
  if (isFlat)
    return refillList(
      holder,
      "pages",
      steps.map(({ part }) => part),
    );

  const sections: Part[] = [];
  const wrapped = new Map<Part, Part[]>();
  for (const [index, step] of steps.entries()) {
    if (!step.isPage) {
      write(edit, step.part, step.inner, used);
      sections.push(step.part);
      continue;
    }
    const last = sections.at(-1);
    const unused = (wrapper: Part | undefined) => (wrapper && !used.has(wrapper) ? wrapper : undefined);
    const joined = last && wrapped.has(last) && !arranges(holder) ? last : undefined;
    const next = arranges(holder) ? undefined : unused(steps[index + 1]?.wrapper);
    step.wrapper = unused(step.wrapper) ?? joined ?? next ?? { id: edit.numberedId("part_") };
    if (step.wrapper !== last) sections.push(step.wrapper);
    used.add(step.wrapper);
    wrapped.set(step.wrapper, [...(wrapped.get(step.wrapper) ?? []), step.part]);
  }
  for (const [wrapper, pages] of wrapped) refillList(wrapper, "pages", pages);
  refillList(holder, "sections", sections);
}

export function findStep(steps: Step[], part: Part) {
  const found = [...eachStep(steps)].find(({ step }) => step.part === part);
  if (!found) throw new UserError("That page is no longer there. Reload the editor.");
  return { ...found, index: found.siblings.indexOf(found.step) };
}

/** Takes a page or block out of its list. */
export function takeStep(steps: Step[], part: Part): Step {
  const { step, siblings, index } = findStep(steps, part);
  siblings.splice(index, 1);
  step.wrapper = undefined;
  return step;
}

/** Puts a new page or block after `part`, or at the end. */
export function insertStep(edit: Edit, part: Part, after?: Part): void {
  restructure(edit, (steps) => {
    const { siblings, index } = after ? findStep(steps, after) : { siblings: steps, index: steps.length };
    siblings.splice(index + 1, 0, { part, isPage: part.conjoint === undefined, inner: [] });
  });
}

/** Makes a block of neighbouring pages or blocks. */
export function enclose(edit: Edit, parts: Part[], settings: Part): Part {
  // A section with no setting is not shown, so a block always has one.
  const block = { id: edit.numberedId("block_"), shuffle: false, ...settings };
  restructure(edit, (steps) => {
    const all = parts.map((part) => findStep(steps, part));
    const found = all.filter(({ parent }) => !all.some(({ step }) => step === parent));
    const { siblings, index } = found[0] ?? { siblings: [], index: 0 };
    if (found.some((other, offset) => other.siblings !== siblings || other.index !== index + offset))
      throw new UserError("A block's pages must follow one another. Move them together first.");
    siblings.splice(index, 0, {
      part: block,
      isPage: false,
      inner: found.map(({ step }) => takeStep(steps, step.part)),
    });
  });
  return block;
}

/** Takes a block away and leaves its pages. */
export function dissolve(edit: Edit, block: Part): void {
  restructure(edit, (steps) => {
    const { step, siblings, index } = findStep(steps, block);
    siblings.splice(index, 1, ...step.inner);
  });
  if (block.each)
    edit.losses.push(`Its table of ${listOf(block.each).length} rows is lost, and each page is asked once.`);
}

export function addPage(edit: Edit, after?: Part): void {
  const page = { id: edit.numberedId("page_") };
  insertStep(edit, page, after);
  edit.show = page;
  edit.focus = [page, ".title"];
}

/** Repeats pages for the rows of a new table, whose first column names the rows. */
export function repeat(edit: Edit, parts: Part[]): void {
  const column = edit.freshId("row", "row");
  edit.show = enclose(edit, parts, { each: [{ [column]: "1" }, { [column]: "2" }] });
}
