import type { Item } from "../../instrument/item.js";
import type { Value } from "../../instrument/variable.js";

const WORDS = new Map(
  Object.entries({
    started: "Unfinished",
    complete: "Finished",
    full: "Full",
    rated: "Answered",
    attention: "Attention check",
    manipulation: "Manipulation check",
    straight_lining: "Straight-lining",
    resumed: "Came back by panel ID",
    researcher: "Your decision",
  }),
);

/** A stored status, flag or state as a researcher reads it. */
export function wordFor(id: string): string {
  return WORDS.get(id) ?? id.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
}

export function duration(seconds: number | null): string {
  if (seconds === null) return "–";
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** In UTC, as in the exports. */
export function moment(time: string | null): string {
  return time === null ? "–" : `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** A rating with its label, or an option by its label. */
export function answerInWords(item: Item, value: Value | null | undefined): string {
  if (value === null || value === undefined) return "–";
  if (item.type === "choice") return item.options.find(({ id }) => id === value)?.label ?? String(value);
  const label = item.type === "likert" && item.scale.labels[Number(value) - item.scale.min];
  return label ? `${value} · ${label}` : String(value);
}

/** What tells one model's setups apart. */
export function setupInWords(setup: {
  role: string;
  variant: string;
  temperature: number;
  images: number | boolean;
  asking?: string;
}): string {
  const { role, variant, temperature, images, asking = "item" } = setup;
  const way = asking === "item" ? "" : ` · by ${asking}`;
  return `role ${role} · ${variant} · temperature ${temperature}${images ? " · with pictures" : ""}${way}`;
}
