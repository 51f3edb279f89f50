// Playing without a pointer.

let byKeyboard = false;
/** @param {KeyboardEvent} event A phone's own keys, which only fill in fields, do not count. */
const pressed = ({ target }) =>
  (byKeyboard ||= !(target instanceof HTMLInputElement && matchMedia("(pointer: coarse)").matches));
addEventListener("keydown", pressed, true);
addEventListener("pointerdown", () => (byKeyboard = false), true);

/**
 * A key handler that moves among an element's buttons, as they lie on the screen.
 * @param {KeyboardEvent} event
 */
export function arrowKeys(event) {
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === document.activeElement);
  if (at < 0 || event.altKey || event.metaKey || event.shiftKey) return;
  /** @param {number} way */
  const beyond = (way) => {
    const here = buttons[at].getBoundingClientRect();
    const distances = buttons.map((button) => {
      const { x, y } = button.getBoundingClientRect();
      const ahead = (y - here.y) * way;
      return ahead > here.height / 2.5 ? ahead + Math.abs(x - here.x) * 1.5 : Infinity;
    });
    const least = Math.min(...distances);
    return least < Infinity ? distances.indexOf(least) : at + way * +!buttons[at].closest(".grid");
  };
  const to = {
    ArrowLeft: () => at - 1,
    ArrowRight: () => at + 1,
    ArrowUp: () => beyond(-1),
    ArrowDown: () => beyond(1),
    Home: () => 0,
    End: () => buttons.length - 1,
  }[event.key];
  if (!to) return;
  event.preventDefault();
  buttons[to()]?.focus();
}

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

export const focusFirstAnswer = () =>
  focusOn(".felt .legal", ".dock input", ".dock .choice", ".dock button:enabled");
