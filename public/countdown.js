// The clocks of timed pages. The server keeps the real time, and without this script the page states it in words.
{
  /** Screen readers are told of a limit when this many seconds are left, and not at every tick. */
  const WARNINGS = [60, 10];
  const form = document.querySelector("form[data-questions]");

  const clockText = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

  /**
   * Calls `onTick` with the whole seconds left, now and whenever they change, down to 0. Each tick reads the time anew,
   * since a browser delays timers in a hidden tab. Returns a function that stops it.
   */
  const countDown = (seconds, onTick) => {
    const end = Date.now() + 1000 * seconds;
    let timer;
    const tick = () => {
      const left = Math.max(0, end - Date.now());
      if (left > 0) timer = setTimeout(tick, left % 1000 || 1000);
      onTick(Math.ceil(left / 1000));
    };
    tick();
    return () => clearTimeout(timer);
  };

  const limit = document.querySelector("[data-seconds-allowed]");
  if (limit) {
    const seconds = Number(limit.dataset.secondsAllowed);
    const [clock, status] = [limit.querySelector("strong"), limit.querySelector("[role=status]")];
    // A warning straight after the page's own sentence would only interrupt it.
    let warnings = WARNINGS.filter((at) => 1.5 * at <= seconds);
    clock.textContent = clockText(Math.ceil(seconds));
    limit.hidden = false;
    // The time starts once the pictures are there, so that a slow connection does not shorten the look at them.
    addEventListener("load", () => {
      const stop = countDown(seconds, (left) => {
        clock.textContent = clockText(left);
        if (left === 0) return form.requestSubmit();
        if (!warnings.some((at) => left <= at)) return;
        warnings = warnings.filter((at) => at < left);
        status.textContent = status.dataset.words.replaceAll("{seconds}", left);
        clock.classList.toggle("ending", warnings.length === 0);
      });
      form.addEventListener("submit", stop);
    });
  }

  const wait = document.querySelector("[data-seconds-to-wait]");
  if (wait) {
    const [clock, status] = [wait.querySelector(".clock"), wait.querySelector("[role=status]")];
    const onward = form.querySelector("button[type=submit]");
    // Unlike a disabled button, this one can be reached by keyboard, where it says why it does nothing yet.
    onward.setAttribute("aria-describedby", status.id);
    if ("binding" in wait.dataset) onward.setAttribute("aria-disabled", "true");
    onward.addEventListener("click", (event) => {
      if (onward.hasAttribute("aria-disabled")) event.preventDefault();
    });
    countDown(Number(wait.dataset.secondsToWait), (left) => {
      clock.querySelector("strong").textContent = clockText(left);
      clock.hidden = left === 0;
      if (left > 0) return;
      status.textContent = status.dataset.words;
      onward.removeAttribute("aria-disabled");
    });
  }
}
