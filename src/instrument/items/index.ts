import { choice } from "./choice.js";
import { likert } from "./likert.js";
import { multiple } from "./multiple.js";
import { number } from "./number.js";
import { ranking } from "./ranking.js";
import { slider } from "./slider.js";
import { text } from "./text.js";

/** Every item type, under the name that a study file gives as `type`. */
export const ITEM_TYPES = { likert, choice, multiple, ranking, slider, number, text };

export type ItemTypeName = keyof typeof ITEM_TYPES;
