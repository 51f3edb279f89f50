import { Text } from "../pieces/piece.js";
import { state } from "../session/state.js";
import { html } from "../vendor/preact.js";
import { capitalised } from "./words.js";

/** Words that lie over any page: a refusal, a notice, or that the connection is down. */
export function Alerts() {
  const { link, toast, route } = state;
  const offline = link === "offline" && route.page !== "replay";
  return html`<div class="alerts" role="alert">
    ${offline && html`<p class="toast offline">You are offline. Reconnecting…</p>`}
    ${
      toast &&
      html`<p class="toast ${toast.notice ? "notice" : ""}" key=${toast.text}>
        ${toast.notice ? toast.text : html`<${Text} text=${capitalised(toast.text)} />`}
      </p>`
    }
  </div>`;
}
