// The editor in the browser: it saves as one types, and sends buttons, uploads and drops. The server decides the rest.
import "./dragging.js";
import { currentValue, isTyped, look, named, refreshView, revealOpen, screen } from "./page.js";
import { hasUnsaved, markChanged, saveFields, sendAction } from "./saving.js";

const PAUSE_MS = 600;

let timer;
/** The name of the text that was last in use, into which the Insert menu writes. */
let lastText = "";

const isSaved = (control) => control.form === screen() && !control.matches("[data-unsaved], [type=file]");
const readByButtons = () => [...screen().querySelectorAll("[data-unsaved]")];

document.addEventListener("input", ({ target }) => {
  if (!isSaved(target)) return;
  markChanged(target.name);
  clearTimeout(timer);
  const isBeingTyped = (control) => control === document.activeElement && control.matches("[data-when-done]");
  timer = setTimeout(() => saveFields((control) => !isBeingTyped(control)), PAUSE_MS);
});

function upload(input, name) {
  const [file] = input.files;
  input.value = "";
  if (file) sendAction(() => [[name, file]]);
}

function insert(menu) {
  const [text, chosen] = [named(lastText), menu.value];
  menu.value = "";
  if (chosen === "picture") return document.querySelector("#insert-picture").click();
  text.setRangeText(chosen, text.selectionStart, text.selectionEnd, "end");
  text.focus();
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

function lookAt(slot, row) {
  if (slot === look.slot && row === look.row) return;
  Object.assign(look, { slot, row });
  refreshView();
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "insert") insert(target);
  else if (target.id === "insert-picture") upload(target, lastText);
  else if (target.type === "file") upload(target, target.name);
  else if (target.name === "look") lookAt(target.value, look.row);
  else if (target.name === "select-all")
    for (const box of screen().querySelectorAll("[name^='select|']")) box.checked = target.checked;
  else if (isSaved(target)) saveFields();
});

document.addEventListener("focusin", ({ target }) => {
  const { slot, row, takesPlaceholders } = target.dataset ?? {};
  if (slot !== undefined) lookAt(slot || look.slot, row || look.row);
  if (target.form === screen() && target.matches("textarea, [type=text]"))
    lastText = takesPlaceholders === undefined ? "" : target.name;
});

// The menu works only while there is a text to write into, which every update of the page may change.
function enableInsert() {
  const [menu, text] = [document.querySelector("#insert"), named(lastText)];
  if (menu && menu.disabled !== !text) menu.disabled = !text;
}
document.addEventListener("focusin", enableInsert);
new MutationObserver(enableInsert).observe(document.querySelector("#status-bar"), {
  subtree: true,
  childList: true,
  attributes: true,
});

function press(name) {
  const isItsOwn = (control) => control.name.startsWith(`${name}|`) || control.name.startsWith("select");
  const entries = () => [
    ["do", name],
    ...readByButtons()
      .filter((control) => isItsOwn(control) && currentValue(control))
      .map((control) => [control.name, currentValue(control)]),
  ];
  sendAction(entries, isItsOwn);
}

let isLeaving = false;
document.addEventListener("click", async (event) => {
  const button = event.target.closest("#editor-page button[name]");
  // The second click of a double click would meet the Delete of whatever has moved up.
  if (button) return (event.detail < 2 || button.matches(".icon, [name$=do]")) && press(button.name);
  const link = event.target.closest("a[href]");
  if (link?.id === "to-mend") {
    event.preventDefault();
    return document.querySelector("#screen .error, #elsewhere .notice")?.scrollIntoView({ block: "center" });
  }
  if (!link || link.hash || event.ctrlKey || event.metaKey || !hasUnsaved()) return;
  event.preventDefault();
  const { href } = link;
  isLeaving = await saveFields();
  if (isLeaving) location.assign(href);
  // A download leaves the page open, so later changes must be guarded again.
  if (link.hasAttribute("download")) isLeaving = false;
});

// Enter in a one-line field does what its button does, or else saves it.
document.addEventListener("keydown", ({ target, key }) => {
  if (key !== "Enter" || !target.matches("#screen [type=text][data-unsaved]")) return;
  const siblings = readByButtons().filter(({ name }) => name.startsWith(target.name.replace(/[^|]*$/, "")));
  if (siblings.length === 1) press(target.name.replace(/\|[^|]*$/, ""));
});
document.addEventListener("submit", (event) => event.target === screen() && event.preventDefault());

addEventListener("beforeunload", (event) => {
  const isPasted = readByButtons().some((control) => control.matches("textarea") && isTyped(control));
  if ((!isLeaving && hasUnsaved()) || isPasted) event.preventDefault();
});

revealOpen();
