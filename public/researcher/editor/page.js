// Brings the editor's page up to date with one that the server sent, without losing what is being typed.
import { patch } from "../updates.js";

export const screen = () => document.querySelector("#screen");
export const named = (name) => document.querySelector(`#editor-page [name="${CSS.escape(name)}"]`);
export const currentValue = (control) => (control.type === "checkbox" ? (control.checked ? "on" : "") : control.value);

/** The level or condition, and the row, that the live view shows. */
export const look = { slot: "", row: "" };

export const addressOf = (at = screen().dataset.at) =>
  `${screen().getAttribute("action")}?${new URLSearchParams({ at, ...look })}`;

function setValue(control, value) {
  if (control.type === "checkbox") control.checked = value === "on";
  else if (control.type !== "file" && control.value !== value) control.value = value;
}

/** The value that the server wrote into the page. */
function servedValue(control) {
  if (control.type === "checkbox") return control.defaultChecked ? "on" : "";
  if (!control.options) return control.defaultValue;
  return (control.querySelector("[selected]") ?? control.options[0])?.value ?? "";
}

export const isTyped = (control) => currentValue(control) !== servedValue(control);

/** Shows `page`. A control for which `isKept` holds keeps its value, and every other gets the server's. */
export function showPage(page, isKept) {
  const [old, fresh] = [screen(), page.querySelector("#screen")];
  const isSameScreen = old.dataset.at === fresh.dataset.at;
  const kept = [...old.elements]
    .filter((control) => control.name && isSameScreen && isKept(control))
    .map((control) => [control.name, currentValue(control)]);
  const { name, selectionStart, selectionEnd } = document.activeElement;
  for (const { id, open } of old.querySelectorAll("details[open]"))
    page.getElementById(id)?.toggleAttribute("open", open);

  patch(document.querySelector("#editor-page"), page.querySelector("#editor-page"));
  for (const control of document.querySelectorAll("#editor-page :is(input, textarea, select)"))
    if (!kept.some(([keptName]) => keptName === control.name)) setValue(control, servedValue(control));
  for (const [keptName, value] of kept) if (named(keptName)) setValue(named(keptName), value);
  document.title = page.title;
  history.replaceState(null, "", `?${new URLSearchParams({ at: screen().dataset.at })}`);

  const wanted = named(screen().dataset.focus) ?? (isSameScreen && name ? named(name) : null);
  if (!isSameScreen) revealOpen();
  if (!wanted || wanted === document.activeElement) return;
  // An arrow that has reached the end of its list is disabled, so the other one takes the focus.
  (wanted.disabled ? wanted.parentElement.querySelector("button:enabled") : wanted)?.focus();
  if (screen().dataset.focus) wanted.select?.();
  else if (selectionStart != null) wanted.setSelectionRange?.(selectionStart, selectionEnd);
}

/** Scrolls to the question or score that is open, or else to the top. */
export function revealOpen() {
  const open = screen().querySelector("[data-open]");
  if (open) open.scrollIntoView({ block: open.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
  else scrollTo(0, 0);
  const current = document.querySelector(".outline [aria-current]");
  const list = current?.closest("ul");
  if (list) list.scrollLeft = current.offsetLeft - (list.clientWidth - current.clientWidth) / 2;
}

export async function fetchPage(url, options) {
  const response = await fetch(url, options).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text().catch(() => "")) ?? "", "text/html");
  return { status: response?.status ?? 0, page, isEditor: page.querySelector("#screen") !== null };
}

export async function refreshView() {
  const address = addressOf();
  const { page } = await fetchPage(address);
  const [present, fresh] = [document, page].map((one) => one.querySelector("#view"));
  if (!present || !fresh || address !== addressOf()) return;
  patch(present, fresh);
  for (const select of present.querySelectorAll("select")) setValue(select, servedValue(select));
}
