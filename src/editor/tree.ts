// A draft as plain data. It may be invalid in any way, so nothing here assumes a shape.
export type Key = string | number;
/** A mapping of a study file, such as a page or a question. */
export type Part = Record<string, unknown>;
export type Holder = Part | unknown[];

export const isHolder = (value: unknown): value is Holder => value !== null && typeof value === "object";
export const isPart = (value: unknown): value is Part => isHolder(value) && !Array.isArray(value);
export const partOf = (value: unknown): Part => (isPart(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const partsOf = (value: unknown): Part[] => listOf(value).filter(isPart);
export const textOf = (value: unknown): string => (isHolder(value) ? "" : String(value ?? ""));

export function entriesOf(value: unknown): [Key, unknown][] {
  return Array.isArray(value) ? [...value.entries()] : Object.entries(partOf(value));
}

export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  let value = root;
  for (const key of path) value = isHolder(value) && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return value;
}

/** Sets a value, also under a key such as `__proto__`. `undefined` removes the key or the list's entry. */
export function put(holder: Holder, key: Key, value: unknown): void {
  if (value !== undefined)
    Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
}

/** Gives a mapping other entries. It stays the same object, by which its comments and references are found. */
export function refill(part: Part, entries: [string, unknown][]): void {
  for (const key of Object.keys(part)) delete part[key];
  for (const [key, value] of entries) put(part, key, value);
}

export function renameKey(part: Part, from: string, to: string): void {
  refill(
    part,
    Object.entries(part).map(([key, value]) => [key === from ? to : key, value]),
  );
}

/** Calls `visit` for every mapping and list in `root`. */
export function eachHolder(root: unknown, visit: (holder: Holder, path: Key[]) => void, path: Key[] = []): void {
  if (!isHolder(root)) return;
  visit(root, path);
  for (const [key, value] of entriesOf(root)) if (isHolder(value)) eachHolder(value, visit, [...path, key]);
}

export function pathTo(root: unknown, wanted: unknown): Key[] | undefined {
  let found: Key[] | undefined;
  eachHolder(root, (holder, path) => {
    if (holder === wanted) found = path;
  });
  return found;
}

export const startsWith = (path: readonly PropertyKey[], start: readonly Key[]) =>
  start.every((key, depth) => String(path[depth]) === String(key));

/** A position in a draft, which need not hold a value yet. */
export class Place {
  constructor(
    readonly root: Part,
    readonly path: Key[] = [],
    /** Names its field in a form. It is the path, unless the path has a key that an edit can change. */
    readonly name = path.join("."),
  ) {}

  get key(): Key {
    return this.path.at(-1) ?? "";
  }
  get value(): unknown {
    return valueAt(this.root, this.path);
  }
  get part(): Part {
    return partOf(this.value);
  }
  get text(): string {
    return textOf(this.value);
  }
  get parent(): Place {
    return new Place(this.root, this.path.slice(0, -1), this.name.split(".").slice(0, -1).join("."));
  }
  /** The entries of a list or mapping, named by their position. */
  get entries(): Place[] {
    return entriesOf(this.value).map(([key], index) => this.at(key, index));
  }

  at(key: Key, name: Key = key): Place {
    return new Place(this.root, [...this.path, key], this.name ? `${this.name}.${name}` : String(name));
  }

  /** Creates the mappings and lists on the way. `undefined` removes the value. */
  set(value: unknown): void {
    const { parent, key } = this;
    if (value === undefined && this.value === undefined) return;
    if (!isHolder(parent.value)) parent.set(typeof key === "number" ? [] : {});
    put(parent.value as Holder, key, value);
  }

  /** The list at this place, created if there is none. */
  list(): unknown[] {
    if (!Array.isArray(this.value)) this.set([]);
    return listOf(this.value);
  }
}
