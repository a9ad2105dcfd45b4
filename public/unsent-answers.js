// Keeps what was entered on a page, in this tab only, until the page is saved. The survey also works without it.
const DRAFT = "twinpanel-unsent";
const form = document.querySelector("form[data-questions]");

if (form) {
  // Reloading or going back then asks for the current page, and never sends a refused form again.
  history.replaceState(null, "", location.pathname);
  const page = form.getAttribute("action");
  const fields = [...form.querySelectorAll("input[name]:not([type=hidden]), textarea, select")];

  // If Enter is blocked from submitting the page (by a disabled first button), it moves to the next question.
  form.addEventListener("keydown", (event) => {
    const { key, target, isComposing } = event;
    if (key !== "Enter" || isComposing || !target.matches("input[name]") || !form.querySelector("button:disabled"))
      return;
    event.preventDefault();
    const next = fields.slice(fields.indexOf(target)).find(({ name }) => name !== target.name);
    // A ranking's fields are hidden behind its list.
    const list = next?.closest(".places[hidden]")?.nextElementSibling;
    (list?.querySelector("button") ?? next ?? form.querySelector("button[type=submit]")).focus();
  });

  /** Fills in the page's draft. False if there is none. */
  const restore = () => {
    const draft = JSON.parse(sessionStorage.getItem(DRAFT));
    if (draft?.page !== page) return false;
    const entered = new URLSearchParams(draft.answers);
    for (const field of fields) {
      if (field.matches("[type=radio], [type=checkbox]"))
        field.checked = entered.getAll(field.name).includes(field.value);
      else field.value = entered.get(field.name) ?? "";
    }
    return true;
  };
  // After Back, the browser may put its own record of the form over this one while the page loads.
  if (restore()) addEventListener("pageshow", restore, { once: true });
  else sessionStorage.removeItem(DRAFT);

  const keep = () => sessionStorage.setItem(DRAFT, JSON.stringify({ page, answers: [...new FormData(form)] }));
  form.addEventListener("input", keep);
  form.addEventListener("submit", keep);
} else if (document.querySelector("[data-ended]")) sessionStorage.removeItem(DRAFT);
