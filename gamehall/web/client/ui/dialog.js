import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { state } from "../session/state.js";
import { Clock } from "../table/clock.js";
import { Alerts } from "./alerts.js";
import { IconButton } from "./icons.js";

/**
 * Open for as long as it is drawn. The browser traps focus in it, and closes it on Escape. It
 * lies over everything else, so it shows the alerts and our clock itself.
 * @param {{ title: string, onClose: () => void, children: unknown }} props
 */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const { prompt, answered, deadline, room } = state.sitting ?? {};
  const close = () => dialog.current?.close();
  // Before the effects of its contents, which may need to know their size.
  useLayoutEffect(() => dialog.current?.showModal(), []);
  /** @param {MouseEvent} event */
  const pressed = (event) => event.target === dialog.current && close();
  return html`<dialog ref=${dialog} aria-label=${title} onClose=${onClose} onMouseDown=${pressed}>
    <div class="dialog-head">
      <h2>${title}</h2>
      ${
        prompt &&
        !answered &&
        html`<p class="due">
          <span class="eyebrow">Your turn</span>
          ${deadline && html`<${Clock} deadline=${deadline} seconds=${room?.clock ?? 0} />`}
        </p>`
      }
      <${IconButton} name="close" label="Close" onClick=${close} />
    </div>
    <div class="dialog-body" tabindex="0">${children}</div>
    <${Alerts} />
  </dialog>`;
}

/**
 * Dialogs by title, of which one at most is open.
 * @template {string} Title
 * @param {Record<Title, unknown>} contents
 * @param {NoInfer<Title> | null} [first] One that is open from the start.
 */
export function useDialogs(contents, first = null) {
  const [open, setOpen] = useState(/** @type {Title | null} */ (first));
  return {
    open,
    close: () => setOpen(null),
    /** @param {Title} title */
    button: (title) => ({ label: title, onClick: () => setOpen(title) }),
    shown:
      open && html`<${Dialog} title=${open} onClose=${() => setOpen(null)}>${contents[open]}<//>`,
  };
}
