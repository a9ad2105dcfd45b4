import { allocationItem } from "./allocation.js";
import { choiceItem } from "./choice.js";
import { likertItem } from "./likert.js";
import { multipleItem } from "./multiple.js";
import { numberItem } from "./number.js";
import { rankingItem } from "./ranking.js";
import { sliderItem } from "./slider.js";
import { textItem } from "./text.js";

export const ITEM_TYPES = {
  likert: likertItem,
  choice: choiceItem,
  multiple: multipleItem,
  ranking: rankingItem,
  allocation: allocationItem,
  slider: sliderItem,
  number: numberItem,
  text: textItem,
};

export type ItemTypeName = keyof typeof ITEM_TYPES;
