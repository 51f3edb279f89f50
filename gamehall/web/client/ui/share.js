import { html, useRef, useState } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/** @param {{ label: string, link: string }} props */
export function ShareLink({ label, link }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState(false);
  const shares = "share" in navigator && matchMedia("(pointer: coarse)").matches;
  const select = () => field.current?.select();
  async function copy() {
    select();
    try {
      await navigator.clipboard.writeText(link);
      setCopied(true);
    } catch {
      // Only the old way works on a page without TLS, such as one on a home network.
      setCopied(document.execCommand("copy"));
    }
  }
  // Sharing is rejected when the player closes the sheet.
  const share = () => navigator.share({ url: link }).catch(() => {});
  return html`<div class="line">
    <label class="field"
      >${label}<input ref=${field} readonly value=${link} onFocus=${select}
    /></label>
    <button class="button" aria-live="polite" onClick=${shares ? share : copy}>
      <${Icon} name="link" />${shares ? "Share" : copied ? "Copied" : "Copy"}
    </button>
  </div>`;
}
