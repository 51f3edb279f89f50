// Playing without a pointer.

let byKeyboard = false;
/** @param {KeyboardEvent} event A phone's own keys, which only fill in fields, do not count. */
const pressed = ({ target }) =>
  (byKeyboard ||= !(target instanceof HTMLInputElement && matchMedia("(pointer: coarse)").matches));
addEventListener("keydown", pressed, true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

/**
 * A key handler that moves among an element's buttons.
 * @param {number} columns Zero if they are in one line.
 * @returns {(event: KeyboardEvent) => void}
 */
export const arrowKeys = (columns) => (event) => {
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === document.activeElement);
  const to = {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at - (columns || 1),
    ArrowDown: at + (columns || 1),
    Home: 0,
    End: buttons.length - 1,
  }[event.key];
  if (to === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  buttons[to]?.focus();
};

/**
 * Put a keyboard's user on the first of these to be found, unless they are busy elsewhere.
 * @param {string[]} selectors
 */
export function focusOn(...selectors) {
  const focus = document.activeElement;
  if (!byKeyboard || !(focus === document.body || focus?.closest(".felt"))) return;
  const first = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  if (first instanceof HTMLElement) first.focus();
}

export const focusFirstAnswer = () => focusOn(".felt .legal", ".dock .choice", ".dock button");
