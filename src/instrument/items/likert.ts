import { z } from "zod";
import { id, wording } from "../schema/fields.js";
import type { Scale } from "../variable.js";
import { itemType } from "./item-type.js";

export const likertItem = itemType({
  fields: {
    scale: id.optional().describe("May be left out when the study has one scale."),
    ends: z.tuple([wording, wording]).optional().describe("This item's own words for the two ends of the scale."),
    reverse: z.boolean().default(false),
  },
  resolve(written, { id: item, scales, resolver, path }) {
    const known = Object.keys(scales);
    const id = written.scale ?? (known.length === 1 ? known[0] : undefined) ?? "";
    const shared = known.includes(id) ? scales[id] : undefined;
    if (!shared)
      resolver.error([...path, "scale"], `must name one of the study's scales (${known.join(", ") || "it has none"})`);
    const scale: Scale = { id, min: 0, max: 0, labels: [], ...shared };
    if (written.ends) {
      const [low = "", high = ""] = written.ends.map((end, index) => resolver.required(end, [...path, "ends", index]));
      // Other end labels change the scale's meaning, so give it a new id: tables pool items by scale id.
      Object.assign(scale, { id: `${id}_${item}`, labels: [low, ...scale.labels.slice(1, -1), high] });
    }
    resolver.counted(scale.labels.join(), [...path, "scale"]);
    return { scale, reverse: written.reverse, ...(written.ends && { ownEnds: true }) };
  },
  fingerprint: ({ scale }) => [scale.min, scale.labels, ...(scale.descending ? ["descending"] : [])],
  variables: ({ scale, reverse }) => [{ measure: "rating", scale, reverse }],
});
