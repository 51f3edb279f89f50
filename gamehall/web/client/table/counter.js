/** @import { Counter, View } from "../protocol.js" */

import { Text } from "../pieces/piece.js";
import { figure } from "../ui/words.js";
import { html } from "../vendor/preact.js";

/** @type {(view: View, owner: number | null) => Counter[]} */
export const countersOf = (view, owner) =>
  Object.values(view.counters).filter((counter) => counter.owner === owner);

/** @param {{ counter: Counter }} props */
export function CounterView({ counter: { name, value, label, look, icon } }) {
  const title = label || name.replace(/\.\d+$/, "");
  const told = label && look !== "bet";
  return html`<span
    class="counter ${look} ${look === "bet" && !value ? "idle" : ""}"
    data-counter=${name}
  >
    ${look === "plain" ? icon && html`<span aria-hidden="true"><${Text} text=${`{${icon}}`} /></span>` : html`<span class="coin"></span>`}
    <span class=${told ? "title" : "unseen"}><${Text} text=${title} />${" "}</span>
    <span class="value" key=${value}>${figure(value)}</span>
  </span>`;
}
