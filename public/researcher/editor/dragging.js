// Lets the entries of a list be dragged: within it, to another list of its family, or a question on to a page in the outline.
import Sortable from "../../vendor/sortable.js";
import { sendAction } from "./saving.js";

function pageUnder(event) {
  const { clientX, clientY } = event.changedTouches?.[0] ?? event;
  return document.elementsFromPoint(clientX ?? 0, clientY ?? 0).find((element) => element.dataset?.page)?.dataset.page;
}

function dropped({ item, from, to, oldDraggableIndex, newDraggableIndex, originalEvent }) {
  document.body.removeAttribute("data-dragging");
  const page = from.dataset.family === "questions" && originalEvent && pageUnder(originalEvent);
  const target = page ? { do: "drop-on-page", page } : { do: `${to.dataset.name}|drop`, index: newDraggableIndex };
  if (!page && from === to && oldDraggableIndex === newDraggableIndex) return;
  sendAction(
    () => Object.entries({ ...target, from: item.dataset.name }),
    (control) => control.name.startsWith("select"),
  );
}

// A list gets its behaviour when it is first touched, since updates of the page bring new lists and reuse old ones.
addEventListener(
  "pointerdown",
  ({ target }) => {
    if (!target.matches?.(".handle")) return;
    const { family } = target.closest(".w-list").dataset;
    for (const list of document.querySelectorAll(".w-list")) {
      Sortable.get(list)?.destroy();
      if (list.dataset.family !== family) continue;
      Sortable.create(list, {
        ...{ group: family, handle: ".handle", draggable: ".w-entry", animation: 120, swapThreshold: 0.65 },
        // The browser's own dragging does not say where a drop outside a list happened.
        forceFallback: true,
        onStart: () => document.body.setAttribute("data-dragging", family),
        onEnd: dropped,
      });
    }
  },
  true,
);
