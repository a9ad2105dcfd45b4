// The editor without a browser or a database: its real screens, used by the labels that a researcher reads.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { StudyDocument } from "../../src/editor/document.js";
import { distinctErrors, placeErrors } from "../../src/editor/errors.js";
import { Layout } from "../../src/editor/layout.js";
import { Names } from "../../src/editor/references/names.js";
import { reviewDraft } from "../../src/editor/review.js";
import { shownScreen, submit } from "../../src/editor/submit.js";
import { eachWidget } from "../../src/editor/widgets/widget.js";
import { scratchFolder } from "../support/scratch.js";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

export const fullLabel = ({ label, about }) => (about ? `${label} ${about}`.replace(" :", ":") : label);
const textOf = (file) => (typeof file === "string" ? file : stringify(file));

export class Editing {
  at = "basics";
  /** What the last change would lose, or lost if it was confirmed. */
  losses: string[] = [];
  /** Whether the question about losses is answered with yes. */
  agrees = true;
  spent = new Set<string>();
  published = new Set<string>();
  private steps: { text: string; map?: string; setAside: object }[];
  private open: any;

  constructor(
    study: object | string,
    map?: object,
    readonly folder = scratchFolder(),
  ) {
    this.steps = [{ text: textOf(study), map: map && textOf(map), setAside: {} }];
  }

  private get step() {
    return this.steps.at(-1)!;
  }
  private get opened() {
    if (!this.open) {
      const [study, map] = [this.step.text, this.step.map].map((text) => text && new StudyDocument(text));
      this.open = { study, map, names: new Names(new Layout(study.data)) };
    }
    return this.open;
  }
  get text() {
    return this.step.text;
  }
  get mapText() {
    return this.step.map;
  }
  get study() {
    return this.opened.study.data;
  }
  get map() {
    return this.opened.map?.data;
  }
  get names(): Names {
    return this.opened.names;
  }

  review() {
    return reviewDraft(this.study, join(this.folder, "study.yaml"));
  }

  async errors() {
    return (await this.review()).errors.map(({ path, message }) => `${path.join(".")}: ${message}`);
  }

  /** Writes a picture that differs from every other one, and returns its name. */
  picture(name: string) {
    writeFileSync(join(this.folder, name), Buffer.concat([PNG, Buffer.from(name)]));
    return name;
  }

  /** Opens a screen by its address, or a page or question by its id. */
  go(where: string) {
    const { pages, questions, sections } = this.names.layout;
    this.at = [...questions, ...pages, ...sections].find(({ id }) => id === where)?.place.name ?? where;
    return this;
  }

  widgets(errors = []): any[] {
    const screen = shownScreen(this.names, this.at)!;
    placeErrors(this.names.layout, screen.widgets, distinctErrors(errors), (at) =>
      [this.at, screen.within].includes(at),
    );
    return eachWidget(screen.widgets).map(([widget]) => widget);
  }

  find(label: string | RegExp) {
    const all = this.widgets().filter((widget) => widget.name && widget.label && widget.kind !== "link");
    const found = all.find((widget) =>
      typeof label === "string" ? fullLabel(widget) === label : label.test(fullLabel(widget)),
    );
    if (!found) throw new Error(`No ${label} among: ${all.map(fullLabel).join(" / ")}`);
    return found;
  }

  /** A pick list's value is given by its option's words, and a flag's as true or false. */
  private valueFor(field, value) {
    if (field.kind === "flag") return value ? "on" : "";
    if (field.kind !== "pick") return String(value);
    const option = field.options.find(({ label }) => (value instanceof RegExp ? value.test(label) : label === value));
    if (!option) throw new Error(`No ${value} among: ${field.options.map(({ label }) => label).join(" / ")}`);
    return option.value;
  }

  set(label: string | RegExp, value) {
    const field = this.find(label);
    return this.send({ changed: [[field.name, this.valueFor(field, value)]] });
  }

  press(label: string | RegExp, fields = {}) {
    const sent = Object.entries(fields).map(([name, value]) => [
      this.find(name).name,
      this.valueFor(this.find(name), value),
    ]);
    return this.send({ button: this.find(label).name }, Object.fromEntries(sent));
  }

  /** Ticks these questions or pages, and applies an action of the menu. */
  bulk(ticked: string[], action: string | RegExp) {
    const isPages = this.widgets().some(({ label }) => label === "With the ticked pages");
    const ticks = ticked.map((name) => [isPages ? `Select ${name}` : `${name}: select`, true]);
    return this.press("Apply", {
      ...Object.fromEntries(ticks),
      [`With the ticked ${isPages ? "pages" : "questions"}`]: action,
    });
  }

  send(submission, sent = {}) {
    const { study, map, names } = this.opened;
    this.open = undefined;
    const data = { study: study.data, map: map?.data, setAside: structuredClone(this.step.setAside) };
    const outcome = submit(data, names, this, this.at, {
      changed: [],
      sent: (name) => sent[name] ?? "",
      ...submission,
    });
    this.losses = outcome.losses;
    if (outcome.losses.length > 0 && !this.agrees) return this;
    this.steps.push({ text: study.toString(), map: map?.toString(), setAside: data.setAside });
    this.open = { study, map, names: outcome.names };
    for (const id of outcome.spent) this.spent.add(id);
    this.at = outcome.at;
    return this;
  }

  undo() {
    if (this.steps.length > 1) this.steps.pop();
    this.open = undefined;
    if (!shownScreen(this.names, this.at)) this.at = "pages";
    return this;
  }
}
