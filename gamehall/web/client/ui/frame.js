// What pages share: the bar across the top, and a colour for each game.

import { prefer, state } from "../session/state.js";
import { html, useState } from "../vendor/preact.js";
import { Dialog } from "./dialog.js";
import { Icon, IconButton } from "./icons.js";
import { Nav } from "./nav.js";

const FELTS = 5;

/**
 * The class of the cloth that a game is played on, which follows from its name.
 * @param {string} game
 */
export const feltOf = (game) =>
  `felt-${[...game].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0) % FELTS}`;

/** @typedef {{ href: string, label: string }} Back Where the bar's arrow leads. */
const LOBBY = { href: "#", label: "Leave for the lobby" };

/** @param {{ title?: string, detail?: unknown, back?: Back, settings?: unknown, children?: unknown }} props The lobby has no title. */
export function Bar({ title, detail, back = LOBBY, settings, children }) {
  const [open, setOpen] = useState(false);
  return html`<header class="bar">
    ${
      title
        ? html`<a class="round" href=${back.href} aria-label=${back.label} title=${back.label}
              ><${Icon} name="back"
            /></a>
            <h1>${title}</h1>`
        : html`<a class="brand" href="#"
            ><svg viewBox="-13 -13 26 26" aria-hidden="true"><use href="#suit-S" /></svg
            ><span>${state.hall.title}</span></a
          >`
    }
    <span class="detail">${detail}</span>
    ${children} ${!title && html`<${Nav} />`}
    <${IconButton} name="settings" label="Settings" onClick=${() => setOpen(true)} />
    ${
      open &&
      html`<${Dialog} title="Settings" onClose=${() => setOpen(false)}>
        <${Preference} name="muted" label="Mute sounds" />
        <${Preference} name="fourColours" label="Four-colour deck" />
        ${settings}
      <//>`
    }
  </header>`;
}

/** @param {{ name: "muted" | "fourColours", label: string }} props */
export function Preference({ name, label }) {
  const on = state.preferences[name];
  return html`<label class="field switch">
    ${label}<input
      type="checkbox"
      role="switch"
      checked=${on}
      onChange=${() => prefer({ [name]: !on })}
    />
  </label>`;
}

/**
 * A page with only a few words in the middle.
 * @param {{ children: unknown }} props
 */
export const Centred = ({ children }) =>
  html`<${Bar} />
    <main class="centred"><div class="panel">${children}</div></main>`;

/** @param {{ heading: string, text: string, children?: unknown }} props */
export const DeadEnd = ({ heading, text, children }) =>
  html`<${Centred}>
    <h1>${heading}</h1>
    <p class="soft">${text}</p>
    <div class="actions">${children}<a class="button" href="#">Go to the lobby</a></div>
  <//>`;
