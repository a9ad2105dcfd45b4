import ejs from "ejs";
import { decimalMark } from "../../base/written-number.js";
import { type FieldProblem, nonAnswerValue } from "../../humans/pages/form.js";
import { type Item, nonAnswerId } from "../../instrument/item.js";
import { withUnit } from "../../instrument/items/allocation.js";
import type { ItemOption } from "../../instrument/items/item-type.js";
import { MAX_SPECIFIED_LENGTH, specifiedId } from "../../instrument/items/options.js";
import { MAX_ONE_LINE } from "../../instrument/items/text.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { renderView } from "../views.js";
import { languageOf } from "./language.js";

export interface Entered {
  form: URLSearchParams;
  problems: FieldProblem[];
}

/** What a question needs in order to line up with the other rows of its grid. */
export interface GridRow {
  /** The labels of the columns after the answers, such as "Don't know". A row need not have them all. */
  waysOut: string[];
  /** The row names its own two ends. */
  bipolar: boolean;
}

type Button = Partial<ItemOption> & { field: string; value: string; label: string; point?: string };

interface Typed {
  hint?: string;
  maxLength?: number;
  number?: { min: number | null; integer: boolean };
  /** A slider above the number box. Only the box is submitted, since even an untouched slider has a value. */
  slider?: {
    min: number;
    max: number;
    step: number;
    start?: number;
    points: { point: number; label: string }[];
    layout: string | null;
  };
}

const MAX_NUMBER_LENGTH = 30;

export type Controls = ReturnType<typeof controlsFor>;

/** Renderers of one question's HTML, with its error and opt-outs such as "Don't know". */
export function controlsFor(
  study: Study,
  item: Pick<Item, "id" | "text" | "required" | "nonAnswers">,
  entered?: Entered,
  row?: GridRow,
) {
  const { id, text, required, nonAnswers = [] } = item;
  const { say, tag } = languageOf(study);
  const prose = proseOf(study);
  const sent = (field: string) => entered?.form.getAll(field) ?? [];
  const problem = entered?.problems.find(({ field }) => field === id);
  const inline = prose.isInline(text);
  /** The id that the page's error summary links to. */
  const target = `field-${id}`;

  const described = (hint?: string) => ({
    "aria-labelledby": !inline && `text-${id}`,
    "aria-describedby": [hint && `hint-${id}`, problem && `problem-${id}`].filter(Boolean).join(" ") || false,
  });
  const buttonView = (type: string, { field, value, label, point, exclusive, specify, id: option = "" }: Button) => ({
    input: { type, name: field, value, checked: sent(field).includes(value), "data-alone": exclusive },
    written: label,
    label: prose.inline(label),
    point,
    box: specify && {
      name: specifiedId(item, { id: option }),
      value: sent(specifiedId(item, { id: option }))[0] ?? "",
      maxlength: MAX_SPECIFIED_LENGTH,
      placeholder: say("specify"),
      "aria-label": `${prose.words(label)}: ${say("specify")}`,
    },
  });
  // Opt-outs such as "Don't know" are checkboxes: a lone radio button cannot be cleared without a script.
  const nonAnswerButtons = nonAnswers.map(({ id: value, label }) =>
    buttonView("checkbox", { field: nonAnswerId(item), value, label, exclusive: true }),
  );
  const render = (view: string, hint: string | undefined, data: object) => {
    const asking = renderView("participant/controls/asking", {
      ...{ id, inline, hint, grouped: view !== "typed", text: inline ? prose.inline(text) : prose.blocks(text) },
      optional: !required && say("optional"),
      problem: problem && problemInWords(study, problem),
    });
    const renderButtons = (own: { written: string }[]) => {
      const buttons = row?.waysOut.map((label) => own.find(({ written }) => written === label)) ?? own;
      return renderView("participant/controls/non-answers", { buttons, attributes });
    };
    return renderView(`participant/controls/${view}`, {
      asking,
      target,
      attributes,
      renderButtons,
      nonAnswerButtons,
      bipolar: row?.bipolar,
      ...data,
    });
  };

  return {
    say,

    radios(buttons: Button[], layout = "list") {
      const sharingTheGroup = nonAnswers.map((option) => {
        const view = buttonView("radio", { field: id, value: nonAnswerValue(option), label: option.label });
        view.input.checked ||= sent(nonAnswerId(item)).includes(option.id);
        return view;
      });
      const skip = required ? [] : [buttonView("radio", { field: id, value: "", label: say("noAnswer") })];
      return render("buttons", undefined, {
        group: {
          role: "radiogroup",
          "aria-required": required && "true",
          "aria-invalid": problem && "true",
          ...described(),
        },
        buttons: buttons.map((button) => buttonView("radio", button)),
        nonAnswerButtons: [...sharingTheGroup, ...skip],
        layout,
      });
    },

    checkboxes: (buttons: Button[], hint?: string) =>
      render("buttons", hint, {
        group: described(hint),
        buttons: buttons.map((button) => buttonView("checkbox", button)),
        layout: "list",
      }),

    /**
     * A ranking, as a drop-down per row. All start empty, so an untouched list is not mistaken for a ranking. A script
     * puts a list to drag in their place.
     */
    places: (rows: { field: string; label: string }[], hint: string): string =>
      render("places", hint, {
        say,
        required,
        group: described(hint),
        rows: rows.map(({ field, label }) => ({
          field,
          label: prose.inline(label),
          option: prose.words(label),
          place: Number(sent(field)[0]),
        })),
      }),

    /** A box for each row's amount. A script adds the running sum. */
    amounts(rows: { field: string; label: string }[], { total, integer, unit }: Item<"allocation">): string {
      const mark = decimalMark(tag);
      const whole = withUnit(String(total).replace(".", mark), unit && prose.words(unit));
      const hint = say("allocate", { total: whole });
      const box = {
        class: "number",
        dir: "ltr",
        inputmode: inputModeOf({ min: 0, integer }),
        maxlength: MAX_NUMBER_LENGTH,
      };
      return render("amounts", hint, {
        group: described(hint),
        rows: rows.map(({ field, label }) => ({
          label: prose.inline(label),
          input: { ...box, name: field, value: sent(field)[0] ?? "", "aria-invalid": problem && "true" },
        })),
        unit: unit && prose.inline(unit),
        sum: { label: say("runningTotal"), mark, whole },
      });
    },

    typed({ hint, maxLength = MAX_NUMBER_LENGTH, number, slider }: Typed): string {
      const field = {
        ...{ id: target, name: id, maxlength: maxLength, required: required && nonAnswers.length === 0 },
        ...{ "aria-invalid": problem && "true", ...described(hint) },
        ...(number && { class: "number", dir: "ltr", inputmode: inputModeOf(number) }),
      };
      return render("typed", hint, {
        field,
        value: sent(id)[0] ?? "",
        multiline: maxLength > MAX_ONE_LINE,
        slider: slider && {
          input: {
            ...{
              min: slider.min,
              max: slider.max,
              step: slider.step,
              "data-mark": decimalMark(tag),
              "data-start": slider.start,
            },
            ...{ "aria-labelledby": `text-${id}`, "aria-describedby": `ends-${id}` },
          },
          endsId: `ends-${id}`,
          points: slider.points.map(({ point, label }) => ({
            point: String(point).replace(".", decimalMark(tag)),
            label: prose.inline(label),
          })),
          layout: slider.layout,
        },
      });
    },
  };
}

/** Uses the full keyboard if negative numbers are allowed, since a phone's number pad has no minus sign. */
function inputModeOf({ min, integer }: NonNullable<Typed["number"]>) {
  return (min ?? -1) < 0 ? "text" : integer ? "numeric" : "decimal";
}

export function problemInWords(study: Study, { message, values = {}, wording }: FieldProblem): string {
  const { say, tag } = languageOf(study);
  const { words } = proseOf(study);
  if (wording) return words(wording);
  const written = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "number" ? String(value).replace(".", decimalMark(tag)) : value,
  ]);
  return say(message, { ...Object.fromEntries(written), option: words(String(values.option ?? "")) });
}

/** Renders escaped HTML attributes, each after a space. `true` gives the bare name, and `false` nothing. */
function attributes(values: Record<string, string | number | boolean | undefined>) {
  return Object.entries(values)
    .filter(([, value]) => value !== false && value !== undefined)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${ejs.escapeXML(String(value))}"`))
    .join("");
}
