// Sends each change to the server, one at a time and in order, and tries again until it is stored.
import { betweenPresses } from "../updates.js";
import { addressOf, currentValue, fetchPage, isTyped, named, screen, showPage } from "./page.js";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 15_000;

/** The names of the fields whose value has changed since it was last sent. */
const unsent = new Set();
let queue = Promise.resolve();
let waiting = 0;
let problem = "";
/** Set once the server has refused this page for good, as when another tab changed the draft. */
let isOutdated = false;

export const hasUnsaved = () => waiting > 0 || unsent.size > 0;

function showStatus() {
  const status = document.querySelector("#status");
  status.toggleAttribute("data-failed", problem !== "");
  if (problem) status.textContent = `Not saved. ${problem}`;
  else if (hasUnsaved()) status.textContent = waiting > 0 ? "Saving…" : "Not saved yet";
}

/** The answer to a change, once there is one. The same `request` tells the server that it may have had it before. */
async function deliver(entries) {
  const request = String(Math.random());
  for (let pause = FIRST_RETRY_MS; !isOutdated; pause = Math.min(pause * 2, LONGEST_RETRY_MS)) {
    const body = new FormData();
    for (const name of ["_csrf", "shown"]) body.set(name, named(name).value);
    for (const [name, value] of [["request", request], ...entries]) body.set(name, value);
    const answer = await fetchPage(addressOf(), { method: "POST", body });
    const said = answer.page.querySelector("#error p")?.textContent;
    problem = "";
    if (answer.isEditor) return answer;
    if (answer.status === 413) return { refusal: said };
    isOutdated = answer.status === 409;
    const isSignedOut = answer.page.querySelector("[type=password]") !== null || answer.status === 403;
    const why = isSignedOut ? "You are signed out. Sign in in another tab." : (said ?? "The server does not answer.");
    problem = isOutdated ? said : `${why} Leave this page open: it keeps trying.`;
    showStatus();
    await new Promise((wake) => setTimeout(wake, pause));
    // A new sign-in brings a new token.
    const token = isSignedOut && (await fetchPage(addressOf())).page.querySelector("#screen [name=_csrf]");
    if (token) named("_csrf").value = token.value;
  }
  return null;
}

/** Shows what would be lost, and resolves to whether the researcher agrees. */
function agrees(page) {
  const dialog = document.querySelector("#question");
  dialog.querySelector("#losses").replaceWith(page.querySelector("#losses"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
  );
}

/** `isUsedUp` says which of the fields that only buttons read are emptied if the change succeeds. */
async function send(entries, isUsedUp = () => false) {
  let answer = await deliver(entries);
  let isDone = answer?.status === 200;
  if (answer?.page?.querySelector("#losses li")) {
    isDone = await agrees(answer.page);
    if (isDone) answer = await deliver([...entries, ["confirmed", "yes"]]);
  }
  screen().inert = false;
  if (answer?.refusal)
    Object.assign(document.querySelector("#refusal"), { textContent: answer.refusal, hidden: false });
  if (!answer?.page) return answer !== null;
  // Clicking a link or button blurs a field and starts a save. Wait, so that the update does not swallow the click.
  await betweenPresses();
  showPage(answer.page, (control) => {
    if (control.matches("[data-unsaved]")) return isTyped(control) && !(isDone && isUsedUp(control));
    // The server trims a text, but whoever is typing it needs their last space.
    return (
      unsent.has(control.name) ||
      (isDone && control === document.activeElement && control.matches("textarea, [type=text]:not([data-when-done])"))
    );
  });
  return true;
}

function inTurn(work) {
  waiting++;
  showStatus();
  queue = queue.then(work).finally(() => {
    waiting--;
    showStatus();
  });
  const done = queue;
  queue = queue.catch(() => {});
  return done;
}

export function markChanged(name) {
  // Any change of the page is slow to draw if it has hundreds of questions, so further keys make none.
  if (unsent.has(name)) return;
  unsent.add(name);
  showStatus();
}

async function sendFields(isReady) {
  for (const name of [...unsent]) {
    const control = named(name);
    if (control && !isReady(control)) continue;
    unsent.delete(name);
    if (control && !(await send([[name, currentValue(control)]]))) unsent.add(name);
  }
}

/** Saves the changed fields, or only those that are ready. Resolves to whether nothing is left unsaved. */
export async function saveFields(isReady = () => true) {
  await (unsent.size > 0 ? inTurn(() => sendFields(isReady)) : queue);
  return unsent.size === 0;
}

/** Sends a button or an upload. The screen takes no input meanwhile, since its fields may change places. */
export function sendAction(entries, isUsedUp) {
  const [{ name }, { at }] = [document.activeElement, screen().dataset];
  screen().inert = !isOutdated;
  return inTurn(async () => {
    await sendFields(() => true);
    screen().inert = !isOutdated;
    await send(entries(), isUsedUp);
    if (name && document.activeElement === document.body && at === screen().dataset.at) named(name)?.focus();
  });
}
