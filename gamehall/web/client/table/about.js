// A game's rule book, this table's settings, and the proof that the deal was fair.

/** @import { Game, Value } from "../protocol.js" */

import { Prose } from "../ui/prose.js";
import { Copyable } from "../ui/share.js";
import { counted } from "../ui/words.js";
import { html } from "../vendor/preact.js";

/** @param {{ game?: Game, settings?: Record<string, Value>, book?: string, clock?: number, days?: number | null }} props */
export function RuleBook({ game, settings, book, clock, days }) {
  if (!game) return null;
  return html`<${Prose} text=${book || game.rule_book} /> ${
      settings &&
      html`<h3>At this table</h3>
        <${Terms} game=${game} settings=${settings} clock=${clock} days=${days} />`
    }`;
}

/**
 * A table's options and its clock.
 * @param {{ game?: Game, settings: Record<string, Value>, clock?: number, days?: number | null }} props
 */
export function Terms({ game, settings, clock, days }) {
  const terms = (game?.options ?? []).map(({ name, help, values, default: usual }) => {
    const value = settings[name];
    const label = values.find((each) => each.value === value)?.label ?? value;
    const said = typeof value === "boolean" ? (value ? "Yes" : "No") : label;
    return { help, said, usual: value === usual };
  });
  if (clock !== undefined)
    terms.unshift({
      help: "Time for a move",
      said: days ? counted(days, "day") : clock ? `${clock} seconds` : "No clock",
      usual: false,
    });
  /** @param {boolean} usual */
  const facts = (usual) =>
    html`<dl class="facts">
      ${terms
        .filter((term) => term.usual === usual)
        .map(
          ({ help, said }) =>
            html`<div>
              <dt>${help}</dt>
              <dd>${said}</dd>
            </div>`,
        )}
    </dl>`;
  return html`<div class="terms">
    ${facts(false)}
    ${
      terms.some(({ usual }) => usual) &&
      html`<details>
        <summary>Options left as usual</summary>
        ${facts(true)}
      </details>`
    }
  </div>`;
}

/** @param {{ hash: string | null, seed: string | null }} props */
export const Fairness = ({ hash, seed }) =>
  hash &&
  html`<h3>A fair deal</h3>
    <p class="soft">
      Every shuffle and roll follows from one secret seed. Its SHA-256 hash is shown from the start
      and the seed at the end. To check that nothing was changed on the way, copy the hash during
      the game, download the game from its replay, and run${" "}
      <code>gamehall verify game.json --hash HASH</code>.
    </p>
    <${Copyable} label="Seed hash" text=${hash} />
    ${seed && html`<${Copyable} label="Seed" text=${seed} />`}`;
