import { get } from "../session/member.js";
import { tell } from "../session/state.js";
import { html } from "../vendor/preact.js";

/**
 * A link that saves a file. The browser's own request would go without our key.
 * @param {{ href: string, download: string, children: unknown }} props And a link's attributes.
 */
export function Download({ children, ...link }) {
  /** @param {MouseEvent} event */
  async function save(event) {
    event.preventDefault();
    try {
      const href = URL.createObjectURL(await (await get(link.href)).blob());
      Object.assign(document.createElement("a"), { href, download: link.download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (/** @type {any} */ { reason = "the download broke off" }) {
      tell(reason);
    }
  }
  return html`<a ...${link} onClick=${save}>${children}</a>`;
}
