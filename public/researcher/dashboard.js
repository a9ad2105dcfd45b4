// Optional enhancements for the dashboard: live counts, copy buttons, and uploads that keep the chosen file.
import { betweenPresses, patch } from "./updates.js";

let paused = false;

function showScriptedButtons(within) {
  for (const button of within.querySelectorAll("[data-pause], [data-add-model]")) button.hidden = false;
  for (const button of within.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
}

async function fetchPage(url, options) {
  const response = await fetch(url, options);
  // A redirect means that the session has ended, so reload to show the sign-in page.
  if (response.redirected) location.reload();
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Whether the user has opened details or selected text, which a refresh would discard. */
const inUse = () => document.querySelector("[data-live] details[open]") || !getSelection().isCollapsed;

async function keepFresh() {
  const shown = new Map();
  for (let live = document.querySelector("[data-every]"); live; live = document.querySelector("[data-every]")) {
    await new Promise((wake) => setTimeout(wake, live.dataset.every * 1000));
    if (paused || document.hidden || inUse()) continue;
    const page = await fetchPage(location.href).catch(() => null);
    await betweenPresses();
    document.querySelector("#stale").hidden = Boolean(page?.querySelector("#live"));
    if (!page || paused || inUse()) continue;
    for (const fresh of page.querySelectorAll("[data-live]")) {
      if (shown.get(fresh.id) === fresh.outerHTML) continue;
      shown.set(fresh.id, fresh.outerHTML);
      showScriptedButtons(fresh);
      patch(document.getElementById(fresh.id), fresh);
    }
  }
}

/** Submits without reloading, so that the browser keeps the chosen file for the step after the check. */
async function submitInPlace(form, submitter) {
  const body = new FormData(form, submitter);
  const outcome = form.querySelector("#outcome");
  const buttons = [...form.querySelectorAll("button")];
  for (const button of buttons) button.disabled = true;
  const page = await fetchPage(form.action, { method: "POST", body }).catch(() => null);
  for (const button of buttons) button.disabled = false;
  const fresh = page?.querySelector("#outcome");
  if (fresh) outcome.replaceChildren(...fresh.childNodes);
  else {
    const textContent =
      page?.querySelector("#error p")?.textContent ?? "The file could not be sent. If it has changed, choose it again.";
    outcome.querySelector("[role=alert]")?.remove();
    outcome.prepend(
      Object.assign(document.createElement("p"), { className: "notice danger", role: "alert", textContent }),
    );
  }
  outcome.focus();
}

function addModel() {
  const last = [...document.querySelectorAll(".model")].at(-1);
  const row = last.cloneNode(true);
  for (const input of row.querySelectorAll("input")) input.value = "";
  row.querySelector("select").value = last.querySelector("select").value;
  last.after(row);
  row.querySelector("input").focus();
}

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-add-model]")) addModel();
  if (target.matches("[data-pause]")) {
    paused = !paused;
    target.textContent = paused ? "Resume live updates" : "Pause live updates";
  }
  if (target.matches("[data-copy]")) {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = "Copied";
  }
});

const DOUBLE_CLICK_MS = 1000;
let lastSent = -Infinity;

// A server recognises a form that it gets twice, but the two may reach different servers.
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-once]")) return;
  if (event.timeStamp - lastSent < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent = event.timeStamp;
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-keep-file]")) return;
  event.preventDefault();
  submitInPlace(event.target, event.submitter);
});

const menu = document.querySelector(".menu");
const current = menu?.querySelector("[aria-current]");
if (current) menu.scrollLeft = current.offsetLeft - (menu.clientWidth - current.clientWidth) / 2;
showScriptedButtons(document);
keepFresh();
