// The study's languages, and how far each is translated.
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { knownTag, listedName } from "../../base/words/languages.js";
import { translationsOf } from "../../study/languages/editions.js";
import { languageTag } from "../../study/schema/languages.js";
import type { Edit } from "../edit.js";
import type { Layout } from "../layout.js";
import type { Names } from "../references/names.js";
import type { Review } from "../review.js";
import { isPart, listOf, renameKey, textOf } from "../tree.js";
import { box, button, type Field, input, link, note, type Option, pick, row, type Widget } from "../widgets/widget.js";
import type { Screen } from "./screen.js";
import { standing, translationAddress } from "./translation.js";

/** Offered by name besides the languages that have a code of two letters. Any other is added by its code. */
const FURTHER = `ceb ckb fil yue de-AT de-CH en-GB en-US es-419 es-ES es-MX es-US fr-BE fr-CA fr-CH it-CH nl-BE pt-BR pt-PT
  sr-Latn zh-Hans zh-Hant`;

let named: Option[] | undefined;

function namedLanguages(): Option[] {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  named ??= [...letters.flatMap((first) => letters.map((second) => first + second)), ...FURTHER.split(/\s+/)]
    .filter((tag) => knownTag(tag) === tag)
    .map((value) => ({ value, label: listedName(value) }))
    .sort((one, other) => one.label.localeCompare(other.label, "en"));
  return named;
}

/** The study file's own language, and then the others. */
export function languagesIn({ study }: Layout): [string, ...string[]] {
  const [own = textOf(study.language) || "en", ...others] = listOf(study.languages).map(textOf);
  return [own, ...others];
}

/** The population's groups, if they are languages. */
function groupsOf({ root }: Layout) {
  const groups = root.at("population").at("groups");
  return root.at("population").at("by").text === "language" && isPart(groups.value) ? groups : undefined;
}

function requireNew(layout: Layout, tag: string) {
  if (!languageTag.safeParse(tag).success)
    throw new UserError(`“${tag}” is no language's code. A code looks like de, pt-BR or zh-Hant.`);
  if (languagesIn(layout).some((known) => known.toLowerCase() === tag.toLowerCase()))
    throw new UserError(`The study has ${listedName(tag)} already.`);
}

function ownLanguageField(layout: Layout): Field {
  const [own, ...others] = languagesIn(layout);
  const set = (tag: string) => {
    requireNew(layout, tag);
    layout.root.at("language").set(tag);
    if (layout.study.languages !== undefined) layout.root.at("languages").set([tag, ...others]);
    const groups = groupsOf(layout);
    if (groups) renameKey(groups.part, own, tag);
  };
  return pick("language", "The study is written in", own, namedLanguages(), set, { path: ["language"] });
}

function add(layout: Layout, tag: string, edit: Edit) {
  requireNew(layout, tag);
  const all = languagesIn(layout);
  // This keeps the study's own language when its last further one is removed again.
  if (all[0] !== "en") layout.root.at("language").set(all[0]);
  layout.root.at("languages").set([...all, tag]);
  edit.show = translationAddress(tag);
}

function languageCard(layout: Layout, tag: string, index: number, review: Review | undefined): Widget {
  const name = listedName(tag);
  const remove = (edit: Edit) => {
    const left = languagesIn(layout).filter((_, at) => at !== index);
    if (left[0] !== "en") layout.root.at("language").set(left[0]);
    layout.root.at("languages").set(left.length > 1 ? left : undefined);
    const edited = review?.sheets.rows.filter(({ language }) => language === tag).length;
    if (edited) edit.losses.push(`${name} has ${counted(edited, "translation")} that only this draft holds.`);
    review?.sheets.forget(tag);
    const group = groupsOf(layout)?.at(tag);
    if (group?.value) edit.losses.push(`The population loses its percentages for ${name}.`);
    group?.set(undefined);
    edit.remarks.push(`${name} is removed. If it has a sheet in the study's folder, that stays.`);
  };
  const translation = review?.study && translationsOf(review.study).find(({ language }) => language === tag);
  return box(
    "card",
    [
      box("head", [
        note(name, "strong"),
        box("tools", [
          link(translationAddress(tag), "Translate", `into ${name}`),
          button(`languages.${index}|delete`, "Remove", remove, { about: name, style: "link" }),
        ]),
      ]),
      translation && standing(translation),
    ],
    { path: ["languages", index] },
  );
}

export function languagesScreen({ layout }: Names, review?: Review): Screen {
  const all = languagesIn(layout);
  const options = namedLanguages().filter(({ value }) => !all.includes(value));
  const byCode = [
    input("line", "add-code|code", "Its code", { example: "gsw", isNarrow: true }),
    button("add-code", "Add this language", (edit, sent) => {
      const typed = sent("add-code|code").trim();
      add(layout, knownTag(typed) ?? typed, edit);
    }),
  ];
  const isMalformed = layout.study.languages !== undefined && listOf(layout.study.languages).length < 2;
  const widgets = [
    ownLanguageField(layout),
    all.slice(1).map((tag, index) => languageCard(layout, tag, index + 1, review)),
    isMalformed && row(button("languages|delete", "Have one language only", () => delete layout.study.languages)),
    pick("add-language", "Add a language", "", options, (tag, edit) => tag && add(layout, tag, edit)),
    box("fold", [row(...byCode)], { name: "add-code|more", title: "A language that is not in the list" }),
  ];
  return {
    title: "Languages",
    within: "languages",
    lead: "People choose among the languages that are fully translated, and models can be asked in each of them.",
    widgets: [box("stack", widgets, { path: ["languages"] })],
  };
}
