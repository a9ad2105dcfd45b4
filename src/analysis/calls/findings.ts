import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { MOSTLY_READABLE } from "../prose/doubts.js";
import { count, percent } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import { mostReal, withNumbers } from "../results.js";
import { callRows } from "./tables.js";

export const replyFinding: Finding = {
  topic: "Replies",
  part: "participants",
  table: "calls",
  say(results) {
    const setups = mostReal(results.dataset.setups);
    const apart = results.dataset.setups.length - setups.length;
    const name = setupNamer(setups);
    const rows = mostReal(withNumbers(callRows(results, "calls"), "planned", "pending", "rated", "readable_share"));
    const finished = rows.reduce((total, { planned, pending }) => total + planned - pending, 0);
    if (finished === 0) return "";
    const rated = rows.reduce((total, row) => total + row.rated, 0);
    const poor = rows.filter(({ readable_share }) => readable_share < MOSTLY_READABLE);
    const noted = setups.filter(({ caveats }) => caveats.length > 0).length;
    const mixed = setups.filter(({ hosts, reportedModels }) => hosts.length > 1 || reportedModels.length > 1);
    return paragraph(
      `An answer could be read from ${count(rated)} of ${counted(finished, "finished call")}.`,
      poor.length > 0 &&
        `Treat with care the results of ${listOf(
          poor.map((row) => `${name(row)} with ${percent(row.readable_share)} readable`),
          3,
        )}.`,
      noted > 0 && `The methods have notes on how ${counted(noted, "setup was", "setups were")} run.`,
      mixed.length > 0 && `Several hosts or model versions answered for ${listOf(mixed.map(name), 3)}.`,
      apart > 0 && `The findings leave out ${counted(apart, "simulated setup")}.`,
    );
  },
};
