import { Document, isMap, isScalar, visit } from "yaml";

const ONE_LINE = 100;

/** Writes YAML under a comment, with short lists and maps on one line, as a person would write them. */
export function yamlOf(value: object, heading: string) {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_, node, path) {
      const simple =
        !isMap(node) ||
        node.items.every(({ key }) => !isScalar(key) || !["groups", "pages", "items"].includes(String(key.value)));
      const text = JSON.stringify(node);
      if (path.length < 2 || !simple || text.length > ONE_LINE || text.includes("\\n")) return;
      node.flow = true;
      return visit.SKIP;
    },
  });
  document.commentBefore = heading.replace(/^(?=.)/gm, " ");
  return document.toString({ lineWidth: 120, blockQuote: "literal" });
}
