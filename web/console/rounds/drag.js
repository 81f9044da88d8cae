// Dragging stops. A row names its order, and a target is a row (data-index) or a whole round (data-round).

/** How long a stop is held over a round before that opens, so that it can be dropped at an exact place there. */
const OPEN_AFTER_MS = 700;
const TYPE = "application/x-reparto-stop";

/**
 * @param {HTMLElement} root
 * @param {{open: (driver: string) => unknown, move: (wish: import("./draft.js").Move) => unknown}} actions
 */
export function allowDragging(root, { open, move }) {
  /** @type {HTMLElement | undefined} */
  let lit;
  let opening = 0;

  /** @param {DragEvent} event */
  function targetOf({ target, dataTransfer, clientY }) {
    const element = dataTransfer?.types.includes(TYPE) && target instanceof Element && target.closest("[data-index], [data-round]");
    if (!(element instanceof HTMLElement)) return undefined;
    const { round, index, next } = element.dataset;
    if (round !== undefined) return { element, side: "on", to: { driver_id: round || undefined } };
    const { top, height } = element.getBoundingClientRect();
    const after = clientY > top + height / 2 && next !== index;
    return { element, side: after ? "after" : "before", to: { driver_id: element.parentElement?.dataset.driver, index: Number(after ? next : index) } };
  }

  /** @param {ReturnType<typeof targetOf>} [target] */
  function light(target) {
    if (target?.element !== lit) {
      clearTimeout(opening);
      delete lit?.dataset.drop;
      const driver = target?.side === "on" && target.to.driver_id;
      if (driver) opening = window.setTimeout(open, OPEN_AFTER_MS, driver);
    }
    lit = target?.element;
    if (target) target.element.dataset.drop = target.side;
  }

  root.addEventListener("dragstart", ({ target, dataTransfer }) => {
    if (!(target instanceof HTMLElement && target.dataset.order && dataTransfer)) return;
    dataTransfer.setData(TYPE, JSON.stringify({ order_id: target.dataset.order, kind: target.dataset.kind }));
    dataTransfer.effectAllowed = "move";
  });
  for (const name of /** @type {const} */ (["dragenter", "dragover"])) {
    root.addEventListener(name, (event) => {
      const target = targetOf(event);
      light(target);
      if (target) event.preventDefault();
    });
  }
  root.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget instanceof Node && !root.contains(relatedTarget) && light());
  root.addEventListener("dragend", () => light());
  root.addEventListener("drop", (event) => {
    const target = targetOf(event);
    light();
    if (!target || !event.dataTransfer) return;
    event.preventDefault();
    const { order_id: id, kind } = JSON.parse(event.dataTransfer.getData(TYPE));
    // Dropped on a round, the whole order goes, whichever of its stops was held.
    move({ order_id: id, kind: target.side === "on" ? undefined : kind, ...target.to });
  });
}
