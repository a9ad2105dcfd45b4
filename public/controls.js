// Optional enhancements for sliders, sums and exclusive options. Every question can be answered without this script.

/** In pixels: a touch that has moved less is not yet classed as a drag or a scroll. */
const LEAST_DRAG = 12;
/** In pixels: how far a finger may stray above or below a slider while it drags the handle to and fro. */
const MOST_STRAY = 32;

/** The times of the last three scroll events since a finger was lifted. */
let scrolls = [];
addEventListener("scroll", ({ timeStamp }) => {
  scrolls = [...scrolls.slice(-2), timeStamp];
});
addEventListener("touchend", () => {
  scrolls = [];
});
/** Whether the page is still scrolling after a swipe. A touch then is meant to stop it, and is no answer. */
const isGliding = (now) => scrolls.length === 3 && now - scrolls[0] < 200;

/** A typed number in ASCII, as the server reads it. Unicode puts each script's digits in a row from 0 to 9. */
const inAscii = (typed) =>
  typed
    .replace(/\p{Cf}/gu, "")
    .replace(/[\u066b\uff0e]/g, ".")
    .replace(/[\u060c\uff0c]/g, ",")
    .replace(/\u066c/g, "'")
    .replace(/\u2212/g, "-")
    .replace(/\p{Nd}/gu, (digit) => {
      let before = 0;
      while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before++;
      return before % 10;
    });

/** Shows a slider and syncs it with the number box that holds the answer. Returns a function that redraws it. */
function startSlider(range, box) {
  /** The touch in progress on the slider, with the answer from before it began. */
  let finger = null;
  let pointerType = null;

  /** A starting position pulls answers towards it, so there is no handle before an answer unless the study sets one. */
  const followBox = () => {
    const typed = inAscii(box.value);
    const number = typed.trim() === "" ? Number.NaN : Number(typed.replace(range.dataset.mark, "."));
    const answered = number >= Number(range.min) && number <= Number(range.max);
    range.classList.toggle("untouched", !answered);
    if (answered || range.dataset.start) range.value = answered ? number : range.dataset.start;
    if (answered) range.removeAttribute("aria-valuetext");
    else range.setAttribute("aria-valuetext", "–");
  };
  const written = () => range.value.replace(".", range.dataset.mark);
  const show = (text) => {
    box.value = text;
    followBox();
  };
  const take = (text) => {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const writtenAt = (x) => {
    const { left, width } = range.getBoundingClientRect();
    const { direction } = getComputedStyle(range);
    // The handle is 1.75rem wide (questions.css), and its middle stops half of that short of each end.
    const handle = 1.75 * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const share = (x - left - handle / 2) / (width - handle);
    // The range input rounds the value to its step and clamps it.
    range.value = Number(range.min) + (direction === "rtl" ? 1 - share : share) * (range.max - range.min);
    return written();
  };

  // Browsers move the handle as soon as a finger lands, even if it then scrolls the page. So those moves are undone
  // during a touch, and only a tap or a sideways drag gives an answer.
  range.addEventListener("input", (event) => {
    event.stopPropagation();
    if (finger) followBox();
    else take(written());
  });
  range.addEventListener("pointerdown", (event) => {
    pointerType = event.pointerType;
  });
  const onTouch = (type, listener) => range.addEventListener(type, listener, { passive: true });
  onTouch("touchstart", ({ timeStamp, targetTouches, changedTouches: [{ clientX, clientY }] }) => {
    finger ??= { x: clientX, y: clientY, before: box.value, doing: "resting" };
    if (targetTouches.length > 1 || isGliding(timeStamp)) giveUp();
  });
  onTouch("touchmove", ({ changedTouches: [{ clientX, clientY }] }) => {
    if (!finger || finger.doing === "scrolling") return;
    const [across, down] = [Math.abs(clientX - finger.x), Math.abs(clientY - finger.y)];
    if (finger.doing === "resting" && Math.hypot(across, down) < LEAST_DRAG) return;
    const sideways = across > 2 * down || (finger.doing === "dragging" && down < MOST_STRAY);
    if (!sideways) return giveUp();
    finger.doing = "dragging";
    show(writtenAt(clientX));
  });
  const giveUp = () => {
    if (!finger) return;
    finger.doing = "scrolling";
    show(finger.before);
  };
  // The browser has taken the touch for scrolling or zooming.
  range.addEventListener("pointercancel", giveUp);
  for (const type of ["touchend", "touchcancel"]) {
    onTouch(type, ({ targetTouches }) => {
      if (type === "touchcancel") giveUp();
      if (targetTouches.length > 0) return;
      if (finger?.doing === "dragging") take(box.value);
      if (finger?.doing === "resting") take(writtenAt(finger.x));
      finger = null;
    });
  }
  // A mouse click exactly on the hidden handle fires no input event, so the answer is taken here.
  range.addEventListener("click", () => {
    if (pointerType === "mouse") take(written());
    pointerType = null;
  });

  range.parentElement.style.setProperty("--points", range.nextElementSibling.children.length);
  range.hidden = false;
  followBox();
  return followBox;
}

/** Shows the running sum of an allocation's boxes. Returns a function that redraws it. */
function startSum(line, boxes) {
  const sum = line.querySelector("strong");
  const { mark } = sum.dataset;
  const amountIn = ({ value, inputMode }) => {
    // Separators of thousands are dropped. The server has the last word on what a number means.
    const ungrouped = (found) => (found === mark && inputMode === "decimal" ? found : "");
    return Number(
      inAscii(value)
        .replace(/[\s']|[.,](?=\d{3}(?!\d))/g, ungrouped)
        .replace(",", "."),
    );
  };
  const redraw = () => {
    const total = boxes.reduce((before, box) => before + amountIn(box), 0);
    sum.textContent = Number.isFinite(total) ? String(Number(total.toPrecision(14))).replace(".", mark) : "?";
  };
  line.hidden = false;
  redraw();
  return redraw;
}

// Some browsers turn the wheel into steps of a slider or a list that has the focus.
for (const control of document.querySelectorAll(".answer :is(input[type=range], select)"))
  control.addEventListener("wheel", () => control.blur(), { passive: true });

for (const answer of document.querySelectorAll(".answer")) {
  const range = answer.querySelector("input[type=range]");
  const redrawSlider = range && startSlider(range, answer.querySelector("input.number"));
  const sum = answer.querySelector(".sum");
  const redrawSum = sum && startSum(sum, [...answer.querySelectorAll("input.number")]);

  answer.addEventListener("input", ({ target }) => {
    const given = target.type === "checkbox" ? target.checked : target.value !== "";
    if (given && target.matches(".specify")) target.previousElementSibling.querySelector("input").checked = true;
    // "None of these" and "Don't know" clear the other answers, but never text that someone typed.
    const others = target.matches("[data-alone]") ? "[type=checkbox], select, .number" : "[data-alone]";
    for (const other of given ? answer.querySelectorAll(others) : []) {
      if (other.type !== "checkbox") other.value = "";
      else if (other !== target && other.parentElement !== target.previousElementSibling) other.checked = false;
    }
    redrawSlider?.();
    redrawSum?.();
  });
}
