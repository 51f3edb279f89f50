// Keeps a press from making a move that was not meant.

/** What a finger needs, less a little for rounding. */
const FINGER = 43;
/** A press this soon after an answer, and this near to it, is the second half of a double one. */
const DOUBLE = { time: 400, distance: 30 };

const promptId = () => document.querySelector(".prompt")?.getAttribute("data-prompt");

let began = { prompt: promptId(), time: 0, x: 0, y: 0, touch: false, doubled: false };

/** @param {PointerEvent} event */
function begin({ timeStamp: time, x, y, pointerType }) {
  const prompt = promptId();
  const near = Math.hypot(x - began.x, y - began.y) < DOUBLE.distance;
  const doubled = near && time - began.time < DOUBLE.time && prompt !== began.prompt;
  began = { prompt, time, x, y, touch: pointerType === "touch", doubled };
}

/** @param {MouseEvent} event A key's click has no `detail`. */
function click(event) {
  if (event.detail && onFelt(event) && (began.doubled || promptChanged())) ignore(event);
}

/** @param {KeyboardEvent} event */
function key(event) {
  const typing = event.target instanceof HTMLInputElement && event.key === " ";
  if (event.repeat && ["Enter", " "].includes(event.key) && !typing && onFelt(event)) ignore(event);
}

/** @param {Event} event */
const onFelt = ({ target }) => target instanceof Element && target.closest("[data-plan]");

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", begin, true);
addEventListener("click", click, true);
addEventListener("keydown", key, true);

/** Whether the press that is now ending began before the prompt did. */
export const promptChanged = () => promptId() !== began.prompt;

/**
 * Whether this is a finger's press on something that is, or shows a strip, narrower than it.
 * @param {MouseEvent} event
 */
export function unsure(event) {
  const pressed = /** @type {HTMLElement} */ (event.currentTarget);
  const here = pressed.getBoundingClientRect();
  const gaps = [pressed.previousElementSibling, pressed.nextElementSibling].map((other) => {
    const there = other?.matches(".fan .piece") && other.getBoundingClientRect();
    return there ? Math.hypot(there.x - here.x, there.y - here.y) : Infinity;
  });
  return event.detail > 0 && began.touch && Math.min(here.width, here.height, ...gaps) < FINGER;
}
