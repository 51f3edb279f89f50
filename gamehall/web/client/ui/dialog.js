import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { IconButton } from "./icons.js";

/**
 * Open for as long as it is drawn. The browser traps focus in it, and closes it on Escape.
 * @param {{ title: string, onClose: () => void, children: unknown }} props
 */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const close = () => dialog.current?.close();
  // Before the effects of its contents, which may need to know their size.
  useLayoutEffect(() => dialog.current?.showModal(), []);
  /** @param {MouseEvent} event */
  const pressed = (event) => event.target === dialog.current && close();
  return html`<dialog ref=${dialog} aria-label=${title} onClose=${onClose} onMouseDown=${pressed}>
    <div class="dialog-head">
      <h2>${title}</h2>
      <${IconButton} name="close" label="Close" onClick=${close} />
    </div>
    <div class="dialog-body" tabindex="0">${children}</div>
  </dialog>`;
}

/**
 * Dialogs by title, of which one at most is open.
 * @template {string} Title
 * @param {Record<Title, unknown>} contents
 */
export function useDialogs(contents) {
  const [open, setOpen] = useState(/** @type {Title | null} */ (null));
  return {
    open,
    /** @param {Title} title */
    button: (title) => ({ label: title, onClick: () => setOpen(title) }),
    shown:
      open && html`<${Dialog} title=${open} onClose=${() => setOpen(null)}>${contents[open]}<//>`,
  };
}
