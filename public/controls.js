// Conveniences only: every question can be answered without them, and the server checks each answer.
for (const answer of document.querySelectorAll(".answer")) {
  const range = answer.querySelector("input[type=range]");
  const box = answer.querySelector("input.number");

  /** The slider shows no handle until there is an answer, since a starting position would pull answers towards it. */
  const followBox = () => {
    if (!range) return;
    const number = box.value.trim() === "" ? Number.NaN : Number(box.value.replace(range.dataset.mark, "."));
    const answered = number >= Number(range.min) && number <= Number(range.max);
    range.classList.toggle("untouched", !answered);
    if (answered) range.value = number;
    if (answered) range.removeAttribute("aria-valuetext");
    else range.setAttribute("aria-valuetext", "–");
  };

  if (range) {
    const take = () => {
      box.value = range.value.replace(".", range.dataset.mark);
      box.dispatchEvent(new Event("input", { bubbles: true }));
    };
    range.addEventListener("input", take);
    // A tap on the very spot where the hidden handle rests changes no value.
    range.addEventListener("click", take);
    range.hidden = false;
    followBox();
  }

  answer.addEventListener("input", ({ target }) => {
    const given = target.type === "checkbox" ? target.checked : target.value !== "";
    if (given && target.matches(".specify")) target.previousElementSibling.querySelector("input").checked = true;
    // "None of these" and "Don't know" stand alone. Words that someone typed are never thrown away for them.
    const others = target.matches("[data-alone]") ? "[type=checkbox], select, .number" : "[data-alone]";
    for (const other of given ? answer.querySelectorAll(others) : []) {
      if (other.type !== "checkbox") other.value = "";
      else if (other !== target && other.parentElement !== target.previousElementSibling) other.checked = false;
    }
    followBox();
  });
}
