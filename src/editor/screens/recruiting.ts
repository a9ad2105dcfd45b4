// Where participants come from, who may take part, and who is flagged.
import type { Names } from "../references/names.js";
import { type Place, textOf } from "../tree.js";
import { textField } from "../widgets/fields.js";
import { deleteButton, idField } from "../widgets/lists.js";
import { startTest, testAdder, testFields } from "../widgets/rule.js";
import { moreSettings, otherSettings, setting } from "../widgets/settings.js";
import { box, type Field, note, pick, row, type Widget } from "../widgets/widget.js";
import type { Screen } from "./screen.js";

const PANELS = [
  { value: "prolific", label: "Prolific" },
  { value: "sona", label: "SONA" },
  { value: "code", label: "MTurk or CloudResearch (a code for each finisher)" },
  { value: "link", label: "Another panel, or an open link" },
];
const PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete?cc=";

/** The link of one exit. Prolific's can be given as its code alone. */
function exitField(panel: Place, kind: string, more: Partial<Field>): Field {
  const [exit, isProlific] = [panel.at("exits").at(kind), panel.part.type === "prolific"];
  const set = (typed: string) => {
    const link = typed.trim();
    exit.at("url").set((isProlific && /^[A-Za-z\d]+$/.test(link) ? PROLIFIC_EXIT + link : link) || undefined);
    if (Object.keys(exit.part).length === 0) exit.set(undefined);
  };
  return textField(exit.at("url"), {
    name: `${panel.name}|${kind}`,
    savesWhenDone: true,
    example: isProlific ? `${PROLIFIC_EXIT}…` : "",
    set,
    ...more,
  });
}

function panelCard(names: Names, panel: Place): Widget {
  const type = textOf(panel.part.type);
  const title = PANELS.find(({ value }) => value === type)?.label ?? type;
  const secret = textField(panel.at("exits").at("complete").at("urlEnv"), {
    ...{ name: `${panel.name}|complete`, label: "Setting that holds SONA's completion address", savesWhenDone: true },
    hint: "That address grants credit to whoever has it, so it goes into the server's file .env, under this name.",
  });
  const hint =
    type === "prolific"
      ? "Paste it from your study on Prolific. Its code alone will do."
      : "Where finishers go. Leave it empty if they only need a code.";
  const main =
    type === "sona" ? secret : exitField(panel, "complete", { label: "Completion link", about: `of ${title}`, hint });
  const screens =
    names.layout.pages.some(({ part }) => part.screenOutIf) ||
    names.layout.root.at("fielding").at("eligibility").entries.length > 0;
  const screened =
    screens &&
    type !== "sona" &&
    exitField(panel, "screenedOut", { label: "Link for people who are screened out (optional)", about: `of ${title}` });
  return box(
    "card",
    [
      box("head", [note(title, "strong"), box("tools", [deleteButton(panel, title)])]),
      main,
      screened,
      moreSettings(names, panel, ["id", "type"], [idField(panel)], "Other exits and settings"),
    ],
    { path: panel.path },
  );
}

export function eligibilityFields(names: Names): Widget {
  const list = names.layout.root.at("fielding").at("eligibility");
  const subjects = names.list(["item"]).filter(({ question }) => question?.sections.length === 0);
  const options = { subjects, allows: (test: string) => test === "oneOf" || test === "range" };
  const tests = list.entries.map((test, index) =>
    testFields(names, test, options, `requirement ${index + 1}`, () => test.set(undefined)),
  );
  const add = testAdder(list.name, "Add a requirement…", "", options, (subject) =>
    list.list().push(startTest(names, subject, options)),
  );
  const hint = note(
    "Whoever fails one of these is screened out before they get a condition. They test the questions under “About the participant”. A later page can screen people out too.",
  );
  return box("set", [hint, tests, subjects.length > 0 && add], { title: "Who may take part", path: list.path });
}

export const backField = (names: Names) =>
  setting(names, names.layout.root.at("fielding").at("back"), {
    hint: "Answers that then no longer apply are dropped. Nobody can go back to or from a page with a time limit.",
  });

export function recruitingScreen(names: Names): Screen {
  const fielding = names.layout.root.at("fielding");
  const panels = fielding.at("panels");
  const add = pick("add-panel", "Add a recruitment site", "", PANELS, (type, edit) => {
    const exits = type === "sona" && { exits: { complete: { urlEnv: "SONA_URL" } } };
    if (type) panels.list().push({ id: edit.freshId(type, "panel"), type, ...exits });
  });
  const none = panels.entries.length === 0 && note("With none, anyone who has the study's link can take part.");
  const quality = fielding.at("quality");
  return {
    title: "Recruiting",
    widgets: [
      box(
        "stack",
        [
          setting(names, fielding.at("target")),
          backField(names),
          box("set", [panels.entries.map((panel) => panelCard(names, panel)), none, row(add)], {
            title: "Where people come from",
            path: panels.path,
          }),
          eligibilityFields(names),
          box(
            "set",
            [
              note("Failed checks are flagged even without a rule. A rule can also leave those people out."),
              otherSettings(names, quality, []),
            ],
            { title: "Quality rules", path: quality.path },
          ),
          moreSettings(
            names,
            fielding,
            ["target", "back", "panels", "eligibility", "quality", "strata"],
            [setting(names, fielding.at("strata"))],
          ),
        ],
        { path: fielding.path },
      ),
    ],
  };
}
