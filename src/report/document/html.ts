import { fileURLToPath } from "node:url";
import ejs from "ejs";
import { count } from "../../analysis/prose/numbers.js";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { Document, PlanBlock } from "./blocks.js";
import { contentsOf, isExhibit, labeller } from "./numbering.js";
import { PAGE_POINTS, panelsOf } from "./panels.js";
import { spansOf } from "./spans.js";

const TEMPLATE = fileURLToPath(new URL("../../../views/report/page.ejs", import.meta.url));

/** Addresses by the id of a document. */
export type Links = Partial<Record<Document["id"], string>>;

/** Divides a list before each element that starts a group. */
function divided<T>(list: T[], starts: (element: T) => boolean): T[][] {
  const groups: T[][] = [];
  for (const element of list) {
    if (starts(element) || groups.length === 0) groups.push([]);
    groups.at(-1)?.push(element);
  }
  return groups;
}

function viewOf(document: Document<PlanBlock>, links: Links) {
  const label = labeller(document);
  const anchorOf = (block: PlanBlock) => {
    if (!isExhibit(block)) return block.kind === "heading" ? block.id : undefined;
    // A table of the report may have the id of one in the supplement, and one page may hold both.
    if (block.kind === "table" && document.id !== "supplement") return label(block).toLowerCase().replace(" ", "-");
    return `${block.kind}-${(block.kind === "table" ? block.table : block.figure).id}`;
  };
  return {
    ...{ id: document.id, title: document.title, label, anchorOf },
    links: Object.entries(links).filter(([id]) => id !== document.id),
    sections: divided(document.blocks, (block) => block.kind === "heading" && block.level === 1),
    contents: divided(contentsOf(document), ({ block }) => block.kind === "heading"),
  };
}

/** One page that needs no script and no other file. Of several documents, it shows the one that the URL points into. */
export async function htmlOf(documents: [Document<PlanBlock>, ...Document[]], links: Links = {}): Promise<string> {
  const [{ title, warning }] = documents;
  const page = {
    title: warning ? `${warning}: ${title}` : title,
    documents: documents.map((document) => viewOf(document, links)),
    ...{ spansOf, panelsOf, divided, count, PAGE_POINTS },
  };
  return withoutControls(await ejs.renderFile(TEMPLATE, page, { cache: true }));
}
