// A YAML file as plain data. Whatever is done to the data is written back with the file's comments and layout.
import { isDeepStrictEqual } from "node:util";
import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Pair,
  parseDocument,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { isHolder, isPart, type Key, type Part, Place, partOf, put, valueAt } from "./tree.js";

const LAYOUT = { lineWidth: 120, blockQuote: true, flowCollectionPadding: true, verifyAliasOrder: false } as const;
/** Long lists stay last in their mapping, so that a page's own settings stand together. */
const LAST = new Set(["groups", "items", "pages", "sections"]);
/** The blank lines and comments after a top-level setting. They belong to the next one, or to the file's end. */
const TAIL = /(?<=\n)(?:(?:#.*)?\r?\n)*(?:#.*)?$/;

const isMerge = ({ key }: Pair) => isScalar(key) && typeof key.value === "symbol";
const keyOf = ({ key }: Pair) => String(isScalar(key) ? key.value : key);

export class StudyDocument {
  /** Edit this in place. A mapping or list keeps its comments wherever it is moved. */
  readonly data: Part;
  private readonly document: Document;
  private readonly nodes = new WeakMap<object, Node>();
  /** The values of the mappings that `<<` merges in. */
  private readonly merged = new WeakMap<object, unknown>();
  /** The values of the anchors (`&name`) so far, in a pass through the file. */
  private anchors = new Map<string, unknown>();
  private hasLostAlias = false;
  private head = "";
  /** Each top-level setting's text and value as last written. Null if the file is not laid out in such blocks. */
  private readonly blocks: Map<string, { text: string; json: string }> | null;

  /** `source` must be valid YAML within the limits, as loading checks. */
  constructor(source: string) {
    this.document = parseDocument(source, { merge: true, uniqueKeys: false, logLevel: "error" });
    this.data = partOf(this.read(this.document.contents));
    const { contents } = this.document;
    const pairs = isMap(contents) && !contents.flow ? contents.items : [];
    const starts = pairs.map(({ key }) => (isScalar(key) ? (key.range?.[0] ?? -1) : -1));
    const isLinedUp = starts.every((start) => start === 0 || source[start - 1] === "\n");
    this.head = source.slice(0, starts[0]);
    const blocks = pairs.map((pair, index) => {
      const text = source.slice(starts[index], starts[index + 1]);
      return [keyOf(pair), { text, json: JSON.stringify(this.data[keyOf(pair)]) }] as const;
    });
    this.blocks = pairs.length > 0 && isLinedUp && !pairs.some(isMerge) ? new Map(blocks) : null;
  }

  get(path: Key[]): unknown {
    return valueAt(this.data, path);
  }

  /** Setting `undefined` deletes the key, and any mapping that this leaves empty. */
  set(path: Key[], value: unknown): void {
    const place = new Place(this.data, path);
    place.set(value);
    if (path.length > 1 && isDeepStrictEqual(place.parent.value, {})) this.set(place.parent.path, undefined);
  }

  /** The edited file. Top-level settings that did not change keep their text exactly. */
  toString(): string {
    this.anchors = new Map();
    const { blocks, data, document } = this;
    if (!blocks || !isMap(document.contents)) {
      document.contents = this.write(data, document.contents);
      return document.toString(LAYOUT);
    }
    const pairs = new Map(document.contents.items.map((pair) => [keyOf(pair), pair]));
    const texts = [...new Set([...blocks.keys(), ...Object.keys(data)])].map((key) => {
      const [value, block] = [valueAt(data, [key]), blocks.get(key)];
      const tail = block?.text.match(TAIL)?.[0] ?? "";
      if (value === undefined) return tail;
      const pair = pairs.get(key) ?? new Pair(document.createNode(key));
      if (!pairs.has(key)) (document.contents as YAMLMap).items.push(pair);
      this.hasLostAlias = false;
      pair.value = this.write(value, pair.value);
      const json = JSON.stringify(value);
      if (block?.json === json && !this.hasLostAlias) return block.text;
      const alone = new Document(new YAMLMap(), { merge: true });
      alone.contents = Object.assign(new YAMLMap(), { items: [new Pair(document.createNode(key), pair.value)] });
      const text = alone.toString(LAYOUT) + tail;
      blocks.set(key, { text, json });
      return text;
    });
    return this.head + texts.map((text) => text.replace(/[^\n]$/, "$&\n")).join("");
  }

  /** Every use of an alias (`*name`) becomes a copy, so that an edit affects one place. */
  private read(node: unknown): unknown {
    if (isAlias(node)) return structuredClone(this.anchors.get(node.source));
    let value: unknown = isScalar(node) ? node.value : null;
    if (isSeq(node)) value = node.items.map((item) => this.read(item));
    if (isMap(node)) {
      const part: Part = {};
      for (const pair of node.items) {
        const inner = this.read(pair.value);
        if (!isMerge(pair)) put(part, keyOf(pair), inner);
        else {
          this.merged.set(pair, inner);
          for (const [key, entry] of mergedEntries(inner))
            if (!Object.hasOwn(part, key)) put(part, key, structuredClone(entry));
        }
      }
      value = part;
    }
    if (isNode(node) && node.anchor) this.anchors.set(node.anchor, value);
    if (isNode(node) && isHolder(value)) this.nodes.set(value, node);
    return value;
  }

  /** The node for `value`. `old` stood at its place, and lends it its comments. */
  private write(value: unknown, old: unknown): Node {
    if (isAlias(old)) {
      if (this.anchors.has(old.source) && isDeepStrictEqual(this.anchors.get(old.source), value)) return old;
      this.hasLostAlias = true;
    }
    const node = isHolder(value) ? this.writeCollection(value) : this.writeScalar(value, old);
    if (node.anchor) this.anchors.set(node.anchor, value);
    return node;
  }

  private writeScalar(value: unknown, old: unknown): Node {
    if (isScalar(old) && Object.is(old.value, value)) return old;
    const node = this.document.createNode(value);
    // A block literal, since a plain text of several lines could be read as a mapping if it starts with "?".
    if (String(value).includes("\n")) Object.assign(node, { type: "BLOCK_LITERAL" });
    const { comment, commentBefore, spaceBefore } = isScalar(old) ? old : node;
    return Object.assign(node, { comment, commentBefore, spaceBefore });
  }

  private writeCollection(value: Part | unknown[]): Node {
    const known = this.nodes.get(value);
    const node = isMap(known) || isSeq(known) ? known : Array.isArray(value) ? new YAMLSeq() : new YAMLMap();
    const wasEmpty = node.items.length === 0;
    this.nodes.set(value, node);
    if (isSeq(node) && Array.isArray(value)) node.items = value.map((entry, at) => this.write(entry, node.items[at]));
    else if (isMap(node) && isPart(value)) node.items = this.writePairs(value, node.items);
    const entries = Object.values(value);
    if (wasEmpty && entries.length > 0) node.flow = !entries.some(isHolder) && JSON.stringify(value).length < 80;
    return node;
  }

  private writePairs(part: Part, old: Pair[]): Pair[] {
    // A new key in the place of one that has gone is that one renamed, and keeps its comments.
    const [keys, had] = [Object.keys(part), new Set(old.map(keyOf))];
    for (const [index, pair] of keys.length === old.length ? old.entries() : []) {
      const key = keys[index] ?? "";
      if (isScalar(pair.key) && !isMerge(pair) && !had.has(key) && !Object.hasOwn(part, keyOf(pair)))
        pair.key.value = key;
    }
    const pairs = old.filter((pair) => {
      if (!isMerge(pair)) {
        const value = valueAt(part, [keyOf(pair)]);
        if (value !== undefined) pair.value = this.write(value, pair.value);
        return value !== undefined;
      }
      const source = this.merged.get(pair);
      if (mergedEntries(source).some(([key]) => !Object.hasOwn(part, key))) return false;
      pair.value = this.write(source, pair.value);
      return true;
    });
    const written = new Set(pairs.map(keyOf));
    const inherited = new Map(
      pairs
        .filter(isMerge)
        .flatMap((pair) => mergedEntries(this.merged.get(pair)))
        .reverse(),
    );
    let before: string | undefined;
    for (const [key, value] of Object.entries(part)) {
      const isMerged = inherited.has(key) && isDeepStrictEqual(inherited.get(key), value);
      if (value !== undefined && !written.has(key) && !isMerged) {
        const after = before === undefined ? 0 : pairs.findIndex((pair) => keyOf(pair) === before) + 1;
        const isLong = !LAST.has(key) && before !== undefined && LAST.has(before);
        pairs.splice(after - Number(isLong), 0, new Pair(this.document.createNode(key), this.writeAlone(value)));
        written.add(key);
      }
      if (written.has(key)) before = key;
    }
    return pairs;
  }

  /** For a value that is written out of the file's order, and so can rely on no anchor and offer none. */
  private writeAlone(value: unknown): Node {
    const { anchors } = this;
    this.anchors = new Map();
    const node = this.write(value, undefined);
    for (const name of this.anchors.keys()) anchors.delete(name);
    this.anchors = anchors;
    return node;
  }
}

/** What `<<` brings into a mapping. Of several sources, the first wins. */
const mergedEntries = (source: unknown) => [source].flat().flatMap((part) => Object.entries(partOf(part)));
