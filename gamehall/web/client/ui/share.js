import { html, useRef, useState } from "../vendor/preact.js";
import { Icon } from "./icons.js";

/** @param {{ label: string, text: string }} props On a phone, a link is shared instead. */
export function Copyable({ label, text }) {
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState("");
  const link = text.startsWith("http");
  const shares = link && "share" in navigator && matchMedia("(pointer: coarse)").matches;
  const select = () => field.current?.select();
  async function copy() {
    select();
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Only the old way works on a page without TLS, such as one on a home network.
      if (document.execCommand("copy")) setCopied(text);
    }
  }
  // Sharing is rejected when the player closes the sheet.
  const share = () => navigator.share({ url: text }).catch(() => {});
  return html`<div class="line">
    <label class="field"
      >${label}<input ref=${field} readonly value=${text} onFocus=${select}
    /></label>
    <button class="button" aria-live="polite" onClick=${shares ? share : copy}>
      ${link && html`<${Icon} name="link" />`}${shares ? "Share" : copied === text ? "Copied" : "Copy"}
    </button>
  </div>`;
}
