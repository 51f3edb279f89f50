// A game's rule book, this table's settings, and the proof that the deal was fair.

/** @import { Game, Value } from "../protocol.js" */

import { Prose } from "../ui/prose.js";
import { html } from "../vendor/preact.js";

/** @param {{ game?: Game, settings?: Record<string, Value>, book?: string }} props */
export function RuleBook({ game, settings, book }) {
  if (!game) return null;
  return html`<${Prose} text=${book || game.rule_book} /> ${
      settings &&
      html`<h3>At this table</h3>
        <dl class="facts">
          ${game.options.map(({ name, help, values }) => {
            const value = settings[name];
            const label = values.find((each) => each.value === value)?.label ?? value;
            return html`<div>
              <dt>${help}</dt>
              <dd>${typeof value === "boolean" ? (value ? "Yes" : "No") : label}</dd>
            </div>`;
          })}
        </dl>`
    }`;
}

/** @param {{ hash: string | null, seed: string | null }} props */
export const Fairness = ({ hash, seed }) =>
  hash &&
  html`<h3>A fair deal</h3>
    <p class="soft">
      Every shuffle and roll follows from one secret seed. Its SHA-256 hash is shown from the start
      and the seed at the end, so anyone can check that nothing was changed on the way.
    </p>
    <dl class="digests">
      <dt>Seed hash</dt>
      <dd><code>${hash}</code></dd>
      <dt>Seed</dt>
      <dd>${seed ? html`<code>${seed}</code>` : "Shown when the game ends"}</dd>
    </dl>`;
