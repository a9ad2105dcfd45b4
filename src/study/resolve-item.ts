import { allowedValue, type Format, type Item, type Source } from "./item.js";
import type { Definition } from "./schema/definition.js";
import { ID_PATTERN, ID_RULE, type Wording } from "./schema/fields.js";
import type { ItemDefinition } from "./schema/instrument.js";
import type { Resolver } from "./wording.js";
import type { Path } from "./yaml-file.js";

const SOURCES: Source[] = ["published", "adapted", "original"];

export function resolveItem(item: ItemDefinition, scales: Definition["scales"], resolver: Resolver, path: Path): Item {
  const format = resolveFormat(item, scales, resolver, path);
  const pass = (item.check?.pass ?? []).map((wording, index) => {
    const at = [...path, "check", "pass", index];
    const answer = resolver.text(wording, at);
    return String(allowedValue(format, answer) ?? resolver.fault(at, `"${answer}" is not an answer to this item`));
  });
  return {
    ...format,
    id: resolveId(item.id, resolver, [...path, "id"]),
    text: resolver.prose(item.text, [...path, "text"]) ?? resolver.fault([...path, "text"], "is empty"),
    source: resolveSource(item.source, resolver, [...path, "source"]),
    required: item.required,
    explain: item.explain,
    facets: resolver.all(item.facets, [...path, "facets"]),
    check: item.check ? { kind: item.check.kind, pass } : null,
  };
}

export function resolveId(template: string, resolver: Resolver, path: Path): string {
  const id = resolver.text(template, path);
  if (!ID_PATTERN.test(id)) resolver.fault(path, `"${id}" ${ID_RULE}`);
  return id;
}

export function resolveSource(wording: Wording, resolver: Resolver, path: Path): Source {
  const text = resolver.text(wording, path);
  const source = SOURCES.find((known) => known === text);
  if (!source) resolver.fault(path, `"${text}" is not one of ${SOURCES.join(", ")}`);
  return source ?? "original";
}

function resolveFormat(item: ItemDefinition, scales: Definition["scales"], resolver: Resolver, path: Path): Format {
  switch (item.type) {
    case "likert": {
      const known = Object.keys(scales);
      const id = item.scale ?? (known.length === 1 ? known[0] : undefined) ?? "";
      const scale = known.includes(id) ? scales[id] : undefined;
      if (!scale)
        resolver.fault(
          [...path, "scale"],
          `must name one of the study's scales (${known.join(", ") || "it has none"})`,
        );
      resolver.counted(scale?.labels.join() ?? "", [...path, "scale"]);
      return { type: "likert", scale: { id, min: 0, max: 0, labels: [], ...scale }, reverse: item.reverse };
    }
    case "choice": {
      const ids = new Set<string>();
      const options = item.options.map(({ id, label }, index) => {
        const at = [...path, "options", index];
        if (ids.has(id)) resolver.fault(at, `the id ${id} is used twice`);
        ids.add(id);
        return { id, label: resolver.prose(label, [...at, "label"]) ?? resolver.fault([...at, "label"], "is empty") };
      });
      return { type: "choice", options };
    }
    case "number":
      if ((item.min ?? -Infinity) > (item.max ?? Infinity)) resolver.fault([...path, "max"], "must not be below min");
      return { type: "number", min: item.min ?? null, max: item.max ?? null, integer: item.integer };
    case "text":
      return { type: "text", maxLength: item.maxLength };
  }
}
