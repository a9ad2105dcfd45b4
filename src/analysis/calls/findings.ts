import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { MOSTLY_READABLE } from "../prose/doubts.js";
import { percent } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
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
    const name = setupNamer(results.dataset.setups);
    const rows = mostReal(withNumbers(callRows(results, "calls"), "readable_share"));
    if (rows.length === 0) return "";

    const shares = rangeOf(
      rows.map((row) => row.readable_share),
      percent,
    );
    const poor = rows.filter(({ readable_share }) => readable_share < MOSTLY_READABLE);
    const noted = setups.filter(({ caveats }) => caveats.length > 0).length;
    const mixed = setups.filter(({ hosts, reportedModels }) => hosts.length > 1 || reportedModels.length > 1);
    const isRetried = setups.some(({ ratedByAttempt }) => ratedByAttempt.slice(1).some(Boolean));
    const call = setups.some(({ calls }) => calls.pending > 0) ? "finished call" : "call";
    return paragraph(
      rows.every((row) => row.readable_share === 1)
        ? `Every ${call} to a model gave a readable answer${isRetried ? " in the end" : ""}.`
        : `The share of ${call}s that gave a readable answer was ${shares}${rows.length > 1 ? (shares.includes(" to ") ? ", depending on the setup" : " in each setup") : ""}.`,
      isRetried && "Some answers took more than one attempt.",
      poor.length > 0 &&
        `Treat with care the results of ${listOf(
          poor.map((row) => `${name(row)} (${percent(row.readable_share)} readable)`),
          3,
        )}.`,
      noted > 0 && `The methods have notes on how ${counted(noted, "setup was", "setups were")} run.`,
      mixed.length > 0 && `Several hosts or model versions answered for ${listOf(mixed.map(name), 3)}.`,
      apart > 0 && `The findings leave out ${counted(apart, "simulated setup")}.`,
    );
  },
};
