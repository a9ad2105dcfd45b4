// Shows a ranking as a list to drag or move by buttons. Its drop-downs, hidden, still hold the answer and are sent.
import Sortable from "./vendor/sortable.js";

/** In milliseconds: how long a finger must rest on a row to pick it up. A quicker one scrolls the page. */
const HOLD = 350;
/** In pixels: how far a resting finger may move. */
const TREMBLE = 8;
/** In milliseconds: a finger that lands this soon after the page has moved is stopping it, and picks nothing up. */
const GLIDE = 100;

let scrolledAt = Number.NEGATIVE_INFINITY;
addEventListener("scroll", ({ timeStamp }) => {
  scrolledAt = timeStamp;
});

function startRanking(ranking) {
  const answer = ranking.closest(".answer");
  const places = answer.querySelector(".places");
  const [list, keep, kept, clear, status] = ["ol", ".keep", ".kept", ".clear", "[role=status]"].map((selector) =>
    ranking.querySelector(selector),
  );
  const presented = [...list.children];
  const selects = new Map([...places.querySelectorAll("select")].map((select) => [select.name, select]));
  const fieldOf = (row) => selects.get(row.dataset.field);

  const redraw = () => {
    const answered = new Set(presented.map((row) => fieldOf(row).value).filter(Boolean)).size === presented.length;
    const rows = answered ? [...presented].sort((a, b) => fieldOf(a).value - fieldOf(b).value) : presented;
    // Moving a row takes the focus from its buttons, so an order that is already shown is left alone.
    if (rows.some((row, index) => row !== list.children[index])) list.append(...rows);
    for (const [index, row] of rows.entries()) {
      row.querySelector(".rank").textContent = answered ? index + 1 : "–";
      for (const button of row.querySelectorAll("[data-step]"))
        button.setAttribute("aria-disabled", !rows[index + Number(button.dataset.step)]);
    }
    ranking.classList.toggle("answered", answered);
    keep.hidden = answered;
    kept.hidden = !answered;
    if (clear) clear.hidden = !answered;
  };

  const store = (placeOf) => {
    for (const [index, row] of [...list.children].entries()) fieldOf(row).value = placeOf(index);
    fieldOf(presented[0]).dispatchEvent(new Event("input", { bubbles: true }));
  };
  const takeOrder = () => store((index) => index + 1);
  const moved = (row) => {
    takeOrder();
    const values = { option: row.dataset.option, place: fieldOf(row).value };
    status.textContent = status.dataset.words.replace(/\{(option|place)\}/g, (_, name) => values[name]);
  };
  const step = (row, by) => {
    const neighbour = by < 0 ? row.previousElementSibling : row.nextElementSibling;
    if (!neighbour) return;
    row[by < 0 ? "after" : "before"](neighbour);
    moved(row);
    row.scrollIntoView({ block: "nearest" });
  };

  list.addEventListener("click", ({ target }) => {
    if (target.dataset.step) step(target.closest("li"), Number(target.dataset.step));
  });
  list.addEventListener("keydown", (event) => {
    const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!by || event.target === list) return;
    event.preventDefault();
    step(event.target.closest("li"), by);
  });
  keep.addEventListener("click", () => {
    takeOrder();
    kept.focus();
  });
  clear?.addEventListener("click", () => {
    store(() => "");
    status.textContent = "";
    keep.focus();
  });

  // On a busy phone the hold can end before a swipe's first move is handled. The touches' own times tell the two apart.
  let finger = null;
  let swiped = false;
  const onTouch = (type, listener) => list.addEventListener(type, listener, { passive: true });
  onTouch("pointerdown", () => {
    swiped = false;
  });
  onTouch("touchstart", ({ timeStamp, changedTouches: [{ clientX, clientY }] }) => {
    finger = { timeStamp, x: clientX, y: clientY };
  });
  onTouch("touchmove", ({ timeStamp, changedTouches: [{ clientX, clientY }] }) => {
    swiped ||= timeStamp - finger.timeStamp < HOLD && Math.hypot(clientX - finger.x, clientY - finger.y) > TREMBLE;
  });
  Sortable.create(list, {
    animation: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 120,
    // The browser's own dragging differs between devices, and on some starts before the hold is over.
    forceFallback: true,
    fallbackTolerance: 4,
    delay: HOLD,
    delayOnTouchOnly: true,
    touchStartThreshold: TREMBLE,
    filter: ({ type, pointerType, timeStamp, target }) =>
      target.matches("button") ||
      ((type === "touchstart" || pointerType === "touch") && timeStamp - scrolledAt < GLIDE),
    preventOnFilter: false,
    onEnd({ item, oldIndex, newIndex, originalEvent }) {
      // A row that is put back gives no answer, and nor does a touch that the browser took over for scrolling.
      if (oldIndex === newIndex || swiped || originalEvent?.type.endsWith("cancel")) redraw();
      else moved(item);
    },
  });

  // "Don't know" empties the drop-downs, and a reload may fill them in.
  answer.addEventListener("input", redraw);
  addEventListener("pageshow", redraw);

  // The link from the summary of errors must lead to something that is shown.
  const target = fieldOf(presented[0]);
  Object.assign(list, { id: target.id, tabIndex: -1 });
  target.removeAttribute("id");
  answer.querySelector(".hint").textContent = ranking.dataset.hint;
  places.hidden = true;
  ranking.hidden = false;
  redraw();
}

for (const ranking of document.querySelectorAll(".ranking")) startRanking(ranking);
